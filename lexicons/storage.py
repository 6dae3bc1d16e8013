"""Read the packaged lexicon, and read and write lexicon folders."""

import csv
import json
import os
from functools import cache
from importlib.resources import files
from pathlib import Path

from lexicons.lexicon import Lexicon
from lexicons.records import SLOTS, Agreement, Entry, Forms, LexiconError

LEXICON_FILE = "lexicon.json"
# In order of precedence: where two give the same verb and frame, the earlier one holds.
SIGNATURE_FILES = (
    "project_verbs.tsv",
    "project_other_words.tsv",
    "factives.tsv",
    "simple_implicatives.tsv",
    "phrasal_implicatives.tsv",
    "ross_pavlick.tsv",
)


def load(path: str | os.PathLike[str] | None = None) -> Lexicon:
    """The packaged lexicon, or the one in a folder written by `jobs/build_lexicon.py`."""
    if path is None:
        return _packaged()
    file = Path(path).expanduser() / LEXICON_FILE
    try:
        content = file.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        raise LexiconError(
            f"{path} is not a lexicon folder (it has no {LEXICON_FILE}): "
            "give a folder written by jobs/build_lexicon.py"
        ) from None
    except OSError as error:
        raise LexiconError(f"cannot read {file}: {error.strerror}") from error
    try:
        return Lexicon.from_dict(json.loads(content))
    except LexiconError as error:
        raise LexiconError(f"{file}: {error}") from error
    except ValueError as error:
        raise LexiconError(f"{file} is damaged ({error}): build it again") from error


def serialize(lexicon: Lexicon) -> bytes:
    """The content of a lexicon folder's `lexicon.json`."""
    return json.dumps(lexicon.to_dict(), separators=(",", ":")).encode() + b"\n"


def read_table(name: str) -> list[dict[str, str]]:
    """The rows of a packaged data file."""
    return list(csv.DictReader(_read(name).splitlines(), delimiter="\t"))


def _read(name: str) -> str:
    return (files("lexicons") / "data" / name).read_text(encoding="utf-8")


@cache
def _packaged() -> Lexicon:
    forms = read_table("forms.tsv")
    return Lexicon(
        entries=[
            Entry(row["verb"], row["frame"], row["signature"], row["weak"] == "yes", row["source"])
            for name in SIGNATURE_FILES
            for row in read_table(name)
        ],
        forms=map(_forms, forms),
        verbs=[row["base"].split("/")[0] for row in forms if row["embeds_clauses"] == "yes"],
        verb_shares={row["lemma"]: float(row["share"]) for row in read_table("verb_shares.tsv")},
        agreements=map(_agreement, read_table("published_scores.tsv") + read_table("mined.tsv")),
        mining=json.loads(_read("mined.json")),
    )


def _forms(row: dict[str, str]) -> Forms:
    spellings = {slot: row[slot].split("/") for slot in SLOTS}
    variants = [(slot, word) for slot in SLOTS for word in spellings[slot][1:]]
    variants += [("other", word) for word in row["other"].split("/") if word != "-"]
    base, third, past, participle, gerund = (spellings[slot][0] for slot in SLOTS)
    return Forms(base, third, past, participle, gerund, row["source"], tuple(variants))


def _agreement(row: dict[str, str]) -> Agreement:
    verb, source, score = row["verb"], row["source"], float(row["score"])
    if "matches" not in row:
        return Agreement(verb, source, score)
    counts = int(row["matches"]), int(row["agreeing"])
    return Agreement(verb, source, score, *counts, float(row["low"]), float(row["high"]))
