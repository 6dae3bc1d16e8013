"""The setting `lexicon`: a user's verbs and scores, which take effect with no training."""

import csv
import re
from pathlib import Path

import lexicons
from lexicons import Entry, Lexicon, LexiconError
from lexicons.overlay import USER, lexicon_of, overlaid
from lexicons.records import FRAMES
from spacy_factuality.io.decoding import NotText, open_text
from spacy_factuality.model.bilstm.encoder import BiLSTMEncoder
from spacy_factuality.model.model import Model
from spacy_factuality.text.errors import FactualityError

_COLUMNS = ("verb", "frame", "signature")
_NOT_IN_A_VERB = re.compile(r"[\0-\x1f*<>&;,]")
_MAX_BYTES = 1_000_000


def read_lexicon(path: Path) -> Lexicon:
    """A folder from `jobs/build_lexicon.py`, or a table of signatures."""
    try:
        if path.is_dir():
            return lexicons.load(path)
        if path.stat().st_size > _MAX_BYTES:
            raise NotText(f"A table of verbs may have up to {_MAX_BYTES:,} bytes.")
        with open_text(path) as file:
            return lexicon_of(_entries(list(file), path))
    except LexiconError as error:
        raise FactualityError(f"{error}.") from error
    except (NotText, csv.Error) as error:
        raise FactualityError(f"{path}: {error}") from error
    except OSError as error:
        raise FactualityError(f"Cannot read the lexicon {path}: {error.strerror}.") from error


def _entries(lines: list[str], path: Path) -> list[Entry]:
    rows = [
        (number, line)
        for number, line in enumerate(lines, 1)
        if line.strip(' \t\r\n,;"') and not line.startswith("#")
    ]
    headers = (at for at, (_, line) in enumerate(rows) if all(x in line.lower() for x in _COLUMNS))
    rows = rows[next(headers, 0) :]  # a title may stand above it
    first, header = rows[0] if rows else (1, "")
    separator = max("\t,;", key=header.count)

    def cells(line: str) -> list[str]:
        return [" ".join(c.lower().split()) for c in next(csv.reader([line], delimiter=separator))]

    names = cells(header)
    if not set(_COLUMNS) <= set(names):
        raise FactualityError(
            f"{path}, line {first}: the header must name {', '.join(_COLUMNS)}, between tabs."
        )
    entries: dict[tuple[str, str], Entry] = {}
    for number, line in rows[1:]:
        row = dict(zip(names, cells(line), strict=False))
        verb, frame, signature = (row.get(name, "") for name in _COLUMNS)
        # A spreadsheet needs the apostrophe to keep "+|-" from being a formula.
        signature = signature.lstrip("'").replace(" ", "").replace("−", "-").replace("–", "-")
        if _NOT_IN_A_VERB.search(verb):
            raise FactualityError(
                f"{path}, line {number}: no text would match {verb!r}. Write the verb in letters."
            )
        try:
            entry = Entry(verb, frame, signature, False, USER)
        except ValueError as error:
            raise FactualityError(
                f"{path}, line {number}: {error}. A signature is such as -|+ or +|o, and a frame "
                f"is one of: {', '.join(FRAMES)}."
            ) from None
        if entries.setdefault((verb, frame), entry) != entry:
            raise FactualityError(
                f"{path}, line {number}: an earlier line gives {verb!r} another signature."
            )
    return list(entries.values())


def lay_over(model: Model, lexicon: Lexicon) -> None:
    """Before the model has read anything. Its files keep its own lexicon."""
    lexical, encoder = model.parts.lexical, model.parts.encoder
    if lexical is None or not lexical.in_use:
        raise FactualityError("This model reads no lexicon. Leave `lexicon` unset.")
    own = set(lexical.lexicon.entries)
    lexical.lexicon = overlaid(lexical.lexicon, lexicon)
    if model.obeys_lexicon and isinstance(encoder, BiLSTMEncoder):
        # What the network remembers of a verb must not outweigh what the user says of it.
        encoder.hides = (set(lexical.lexicon.entries) - own).__contains__
