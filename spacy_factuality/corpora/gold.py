"""The public factuality data sets, in the JSONL format of Jiang & de Marneffe 2021."""

import json
from pathlib import Path
from typing import NamedTuple

from spacy_factuality.corpora.example import EVENT, OUTPUTS, Example
from spacy_factuality.errors import FactualityError
from spacy_factuality.scales import MAX_SCORE
from spacy_factuality.sentences import split_sentences

# Only in these does an unmarked word mean "no event".
MARK_ALL_EVENTS = ("uds-ih2", "uw", "meantime")


class GoldRow(NamedTuple):
    words: list[str]
    scores: dict[int, float]
    # Targets that are a whole clause. Their label covers the clause's own negation ("they weren't
    # thrilled" is +2.9), so no single word can carry it.
    left_out: int


def read_gold(data: Path, dataset: str, split: str) -> list[GoldRow]:
    path = data / dataset / f"{split}.jsonl"
    if not path.is_file():
        raise FactualityError(f"{path} is missing. Fetch it: factuality download --data {data}")
    rows = []
    for number, line in enumerate(path.read_bytes().splitlines(), 1):
        try:
            if line.strip():
                rows.append(_parse_row(line))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            cause = f"no {error} field" if isinstance(error, KeyError) else error
            raise FactualityError(
                f"{path}, line {number}: {cause}. A line needs `text`, and `targets` that each "
                "have `span1` and `label`."
            ) from error
    return rows


def _parse_row(line: bytes) -> GoldRow:
    row = json.loads(line)
    words = row["text"].split()
    scores = {}
    for target in row["targets"]:
        (start, end), label = target["span1"], float(target["label"])
        if not abs(label) <= MAX_SCORE:
            raise ValueError(f"the label {label} is outside [-3, 3]")
        # A few released rows of RP point past the end.
        if end - start == 1 and 0 <= start < len(words):
            scores[start] = label
    return GoldRow(words, scores, len(row["targets"]) - len(scores))


def row_example(row: GoldRow, dataset: str) -> Example:
    example = Example.unlabelled(row.words)
    if dataset in MARK_ALL_EVENTS:
        example.targets[:, EVENT] = [index in row.scores for index in range(len(row.words))]
    example.targets[list(row.scores), OUTPUTS.index(dataset)] = list(row.scores.values())
    return example


def gold_examples(data: Path, dataset: str) -> list[Example]:
    """The labelled training sentences, cut as the component would cut them."""
    rows = (row_example(row, dataset) for row in read_gold(data, dataset, "train"))
    parts = (row.crop(part) for row in rows for part in split_sentences(row.words))
    return [part for part in parts if part.is_labelled()]
