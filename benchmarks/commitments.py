"""How well `commitments` finds a report's promises and their deadlines, beside two baselines.

Usage: python -m benchmarks.commitments [--split dev|test] [--data DIR] [--errors]

Each report is read whole, as the command reads it, and a labelled sentence counts as listed if a
listed passage holds its key. A deadline is right only if its sentence is listed too.
"""

import argparse
import csv
import gzip
import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from spacy_factuality.claims.commitments.finder import FindEvents, find_commitments
from spacy_factuality.claims.commitments.records import KINDS
from spacy_factuality.claims.events import EventFinder
from spacy_factuality.claims.reading.report import read_report, report_inputs
from spacy_factuality.claims.records import Passage
from spacy_factuality.claims.reporter import find_reporter

TEST_LABELS = Path(__file__).parent / "data" / "commitments-test.tsv"
DEV_LABELS = TEST_LABELS.with_name("commitments-dev.tsv")
SENTENCES, FILINGS, WRITTEN = "environmental-claims", "filings-", "written"
_KEYWORDS = re.compile(
    r"\b(?:will|aim|plan|intend|commit|pledge|target|goal|ambition)(?:s|t?ed|[tn]?ing|ments?)?\b",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")

Listed = dict[Passage, int | None]  # with the deadline
Method = Callable[[Sequence[Passage], FindEvents], Listed]


class Example(NamedTuple):
    file: str
    page: str
    key: str
    commitment: str
    deadline: str
    batch: str = ""

    @property
    def source(self) -> str:
        names = {SENTENCES: "sentences", WRITTEN: "written"}
        name = names.get(self.file, "filings" if self.file.startswith(FILINGS) else "the four PDFs")
        return f"{self.batch} {name}".strip()


class Outcome(NamedTuple):
    example: Example
    is_listed: bool
    deadline: int | None

    @property
    def has_right_deadline(self) -> bool:
        return str(self.deadline or "") == self.example.deadline


def by_command(passages: Sequence[Passage], find_events: FindEvents) -> Listed:
    reporter = find_reporter([passage.text for passage in passages])
    found = find_commitments(passages, reporter, find_events)
    return {each.passage: each.deadline for each in found}


def by_kind(passages: Sequence[Passage], find_events: FindEvents) -> Listed:
    """Any future or intended event that has no source."""
    events = find_events([passage.text for passage in passages])
    return {
        passage: _latest_year(passage)
        for passage, own in zip(passages, events, strict=True)
        if any(event.kind in KINDS and not event.source for event in own)
    }


def by_keyword(passages: Sequence[Passage], find_events: FindEvents) -> Listed:
    return {each: _latest_year(each) for each in passages if _KEYWORDS.search(each.text)}


METHODS: dict[str, Method] = {
    "commitments": by_command,
    "kind alone": by_kind,
    "keywords": by_keyword,
}


def _found_once(passages: Sequence[Passage], find_events: FindEvents) -> FindEvents:
    texts = [passage.text for passage in passages]
    events = dict(zip(texts, find_events(texts), strict=True))
    return lambda asked: [events[text] for text in asked]


def _latest_year(passage: Passage) -> int | None:
    return max(map(int, _YEAR.findall(passage.text)), default=None)


def read_examples(path: Path) -> list[Example]:
    with path.open(encoding="utf-8") as file:
        lines = (line for line in file if not line.startswith("#"))
        rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
        return [Example(**row) for row in rows]


@cache
def _texts(path: Path) -> list[str]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as file:
        return [json.loads(line)["text"] for line in file]


def _text_of(example: Example, data: Path) -> str | None:
    """None for a PDF."""
    if example.file == WRITTEN:
        return example.key
    if example.file == SENTENCES:
        return _texts(data / "reports" / f"{SENTENCES}.jsonl")[int(example.page)]
    if example.file.startswith(FILINGS):
        return _texts(data / "prose" / "filings.jsonl.gz")[int(example.file.removeprefix(FILINGS))]
    return None


def _passages(path: Path) -> list[Passage]:
    return read_report(report_inputs([path]).read(path), path.name)


def reports(
    examples: Sequence[Example], data: Path
) -> Iterator[tuple[list[Passage], list[Example]]]:
    """Each report's passages, and its examples with their keys as words."""
    groups = defaultdict(list)
    for example in examples:
        groups[example.file, _text_of(example, data)].append(example)
    with tempfile.TemporaryDirectory() as folder:
        for (file, text), own in groups.items():
            if text is None:
                yield _passages(data / "reports" / file), own
                continue
            (path := Path(folder, "report.txt")).write_text(text, "utf-8")
            yield _passages(path), [each._replace(key=_words_of(each, text)) for each in own]


def _words_of(example: Example, text: str) -> str:
    """Empty where the whole text is meant, so that any of its passages counts."""
    span = re.fullmatch(r"(\d+):(\d+)", example.key)
    return text[int(span[1]) : int(span[2])] if span else ""


def dev_examples(data: Path) -> list[Example]:
    return read_examples(data / "reports/commitments.tsv") + read_examples(DEV_LABELS)


def holders(example: Example, passages: Sequence[Passage]) -> list[Passage]:
    """A sentence may start on the page before the one that holds its key."""

    def letters(text: str) -> str:
        return re.sub(r"\W", "", text).casefold()

    key = letters(example.key)
    found = [passage for passage in passages if key in letters(passage.text)]
    if not example.file.endswith(".pdf"):
        return found
    page = int(example.page)
    return [p for p in found if p.page == page] or [p for p in found if p.page == page - 1]


def summary(outcomes: Sequence[Outcome]) -> str:
    true = [each for each in outcomes if each.example.commitment == "y"]
    hits = [each for each in true if each.is_listed]
    listed = sum(each.is_listed for each in outcomes)
    dated = [each for each in hits if each.example.deadline]
    undated = [each for each in hits if not each.example.deadline]
    right = sum(each.has_right_deadline for each in dated)
    columns = [
        f"{len(true)}/{len(outcomes)}",
        f"{len(hits) / max(listed, 1):.2f}",
        f"{len(hits) / max(len(true), 1):.2f}",
        f"{2 * len(hits) / max(listed + len(true), 1):.3f}",
        f"{right}/{len(dated)}",
        f"{right}/{sum(bool(each.example.deadline) for each in true)}",
        f"{sum(each.has_right_deadline for each in undated)}/{len(undated)}",
    ]
    return " | ".join(columns)


def print_table(outcomes: Mapping[str, Sequence[Outcome]]) -> None:
    """For each source, each batch of sources, and all."""
    print(
        "Source | Method | Commitments | Precision | Recall | F1 | Right year, of those listed"
        " | Right year, of all | Rightly no year"
    )
    groups = defaultdict(list)
    for method, own in outcomes.items():
        for each in own:
            for title in {each.example.source, f"{each.example.batch} all".strip(), "all"}:
                groups[title, method].append(each)
    for (title, method), chosen in sorted(groups.items()):
        print(f"{title} | {method} | {summary(chosen)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="dev")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--errors", action="store_true", help="show the command's errors")
    options = parser.parse_args()
    labelled = read_examples(TEST_LABELS) if options.split == "test" else dev_examples(options.data)
    find_events, lost = EventFinder(), 0
    outcomes: dict[str, list[Outcome]] = defaultdict(list)
    for passages, examples in reports(labelled, options.data):
        held = [holders(example, passages) for example in examples]
        lost += held.count([])
        found_events = _found_once(passages, find_events)
        for name, method in METHODS.items():
            listed = method(passages, found_events)
            for example, own in zip(examples, held, strict=True):
                years = [listed[passage] for passage in own if passage in listed]
                outcomes[name].append(Outcome(example, bool(years), years[0] if years else None))
    print(f"Keys in no passage, which count as not listed: {lost}\n")
    print_table(outcomes)
    for each in outcomes["commitments"] if options.errors else ():
        is_right = each.is_listed == (each.example.commitment == "y")
        if not is_right or (each.is_listed and not each.has_right_deadline):
            print(each)


if __name__ == "__main__":
    main()
