"""The formats that `annotate` writes."""

import re
from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path

from spacy_factuality.annotate.csv_writer import write_csv
from spacy_factuality.annotate.jsonl_writer import write_jsonl
from spacy_factuality.annotate.page import page
from spacy_factuality.annotate.records import Annotated
from spacy_factuality.annotate.table_writer import write_table
from spacy_factuality.io.decoding import starts_like
from spacy_factuality.io.files import as_text, opened
from spacy_factuality.readers.records import MAX_ROW_CHARACTERS

# How the table, JSONL, CSV and the page start, in a run over a folder.
_OWN_START = re.compile(
    r"event +score +label +context\s"
    r'|\{"text": "(?:[^"\\]|\\.)*+", "file": .*"events": \['
    r"|document,file,.*text,event,start,end,factuality,label,sentence"
    r"|(?s:<!doctype html>.{0,500}<title>Did it happen\?</title>)"
)


class Format(StrEnum):
    table = "table"
    jsonl = "jsonl"
    csv = "csv"
    html = "html"
    docbin = "docbin"


def is_earlier_output(path: Path) -> bool:
    return starts_like(path, _OWN_START, MAX_ROW_CHARACTERS)


def write(results: Iterable[Annotated], form: Format, path: Path | None, *, explain: bool) -> None:
    """To standard output if `path` is None. A file is replaced only once it is whole."""
    with opened(path) as output:
        if form == Format.table:
            write_table(results, as_text(output))
        elif form == Format.jsonl:
            write_jsonl(results, output)
        elif form == Format.csv:
            write_csv(results, output, explain=explain, for_excel=path is not None)
        elif form == Format.html:
            output.writelines(piece.encode() for piece in page(results))
        else:
            # It alone needs spaCy, which is slow to import.
            from spacy_factuality.annotate.docbin_writer import write_docbin

            write_docbin(results, output)
