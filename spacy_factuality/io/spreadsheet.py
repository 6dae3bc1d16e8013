"""CSV that a spreadsheet opens rightly, in which no text becomes a formula."""

import codecs
import csv
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import IO, Any

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"[+-]?[\d.,]*\d(?:[eE][+-]?\d+)?%?")


def write_rows(
    columns: Sequence[str], rows: Iterable[Mapping[str, Any]], output: IO[bytes], *, for_excel: bool
) -> None:
    """A header, and each row's values for those columns. One that is None or missing is blank.

    `for_excel` is for a file, and not for a pipe: it adds a byte order mark, without which Excel
    takes UTF-8 for Windows-1252.
    """
    if for_excel:
        output.write(codecs.BOM_UTF8)
    writer = csv.writer(codecs.getwriter("utf-8")(output, "replace"))
    writer.writerow(map(_cell, columns))
    for row in rows:
        writer.writerow(_cell(row.get(column)) for column in columns)


def _cell(value: Any) -> str:
    if value is None:
        return ""
    if not isinstance(value, str):
        return json.dumps(value, ensure_ascii=False)
    return f"'{value}" if _FORMULA.match(value) and not _NUMBER.fullmatch(value) else value
