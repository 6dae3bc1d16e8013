"""Excel: a document a row, from every sheet, a row in memory at a time."""

import re
import tempfile
import warnings
from array import array
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain, islice
from typing import IO, Any

from lxml import etree

from spacy_factuality.io.extras import needing_extra
from spacy_factuality.readers.cells import plain_value
from spacy_factuality.readers.header import Row, find_header
from spacy_factuality.readers.office import reporting_damage
from spacy_factuality.readers.records import Document, Failure, Found, Notice, Settings
from spacy_factuality.readers.tables import SAMPLE_ROWS, read_rows
from spacy_factuality.text.errors import FactualityError

with needing_extra("reports", "Reading Excel"):
    from openpyxl.cell.read_only import ReadOnlyCell
    from openpyxl.reader.excel import ExcelReader
    from openpyxl.utils.escape import unescape
    from openpyxl.worksheet._reader import WorkSheetParser
    from openpyxl.xml.constants import SHARED_STRINGS


class _StringsOnDisk:
    """All of a workbook's text is in one list, which openpyxl would hold in memory."""

    def __init__(self, scratch: IO[bytes]) -> None:
        self._scratch = scratch
        self._ends = array("L", [0])

    def load(self, source: IO[bytes]) -> None:
        for _, item in etree.iterparse(source, tag="{*}si", resolve_entities=False):
            runs = chain(item.iterfind("{*}t"), item.iterfind("{*}r/{*}t"))
            content = "".join(run.text or "" for run in runs).encode()
            self._ends.append(self._ends[-1] + self._scratch.write(content))
            item.getparent().remove(item)

    def __getitem__(self, index: int) -> str:
        start = self._scratch.seek(self._ends[index])
        return self._scratch.read(self._ends[index + 1] - start).decode()


class _Reader(ExcelReader):
    def read_strings(self) -> None:
        if part := self.package.find(SHARED_STRINGS):
            with self.archive.open(part.PartName[1:]) as source:
                self.shared_strings.load(source)


def read_excel(file: IO[bytes], name: str, settings: Settings) -> Iterator[Found]:
    """A sheet with no column of text is a failure only if no sheet has one."""
    with tempfile.TemporaryFile() as scratch:
        # Its warnings are about styles and extensions.
        with reporting_damage(), warnings.catch_warnings(action="ignore"):
            reader = _Reader(file, read_only=True, data_only=True, keep_links=False)
            reader.shared_strings = _StringsOnDisk(scratch)
            reader.read()
        unread, has_text = [], False
        with closing(reader.wb) as book:
            for sheet in book.worksheets:
                for found in _read_sheet(sheet, name, len(book.worksheets) > 1, settings):
                    has_text = has_text or isinstance(found, Document)
                    if isinstance(found, Failure):
                        unread.append(found)
                    else:
                        yield found
    for each in unread:
        yield Notice(each.file, None, f"Left out. {each.cause}") if has_text else each


def _read_sheet(sheet: Any, name: str, is_one_of_many: bool, settings: Settings) -> Iterator[Found]:
    place = f"{name}, sheet {sheet.title!r}" if is_one_of_many else name
    uncomputed: list[int] = []
    rows = _rows(sheet, uncomputed, as_shown=settings.as_report)
    sample = list(islice(rows, SAMPLE_ROWS))
    try:
        header = find_header(sample, settings) if sample else None
    except FactualityError as error:
        yield Failure(place, None, str(error))
        return
    # A sheet does not store a row's last cells if they are empty.
    width = max((len(row.cells) for row in sample), default=0)
    padded = (Row(n, [*cells, *[None] * (width - len(cells))]) for n, cells in chain(sample, rows))
    for found in read_rows(padded, sample, header, place, settings) if header else ():
        if is_one_of_many and isinstance(found, Document):
            found = replace(found, fields={"sheet": sheet.title} | found.fields_beside({"sheet"}))
        yield found
    if uncomputed:
        cause = "Formulas have no saved value. Open the file in a spreadsheet, and save it again."
        yield Notice(place, uncomputed[0], cause)


def _shown(cell: dict[str, Any], sheet: Any) -> Any:
    """A share is stored as 0.43 and shown as 43%."""
    if type(value := cell["value"]) not in (int, float):
        return value
    is_share = "%" in re.sub(r'".*?"|\\.', "", ReadOnlyCell(sheet, **cell).number_format)
    return f"{value * 100:.12g}%" if is_share else value if value % 1 == 0 else f"{value:.12g}"


def _rows(sheet: Any, uncomputed: list[int], *, as_shown: bool) -> Iterator[Row]:
    """Filled rows, and an empty one for each gap. `uncomputed` gets the first with a bare formula.

    openpyxl's own `iter_rows` keeps a trace of every row, and trusts the size that a sheet states.
    """
    book, last = sheet.parent, 0
    formats = book._date_formats, book._timedelta_formats
    parser = WorkSheetParser(None, sheet._shared_strings, True, book.epoch, *formats)
    with reporting_damage(), sheet._get_source() as source:
        for _, element in etree.iterparse(source, tag="{*}row", resolve_entities=False):
            number, found = parser.parse_row(element)
            values = {
                cell["column"]: _shown(cell, sheet) if as_shown else cell["value"]
                for cell in found
                if cell["value"] is not None
            }
            formulas = () if uncomputed else element.iterfind("{*}c[{*}f]")
            if any(cell.get("t") != "str" and not cell.findtext("{*}v") for cell in formulas):
                uncomputed.append(number)
            parser.row_dimensions.clear()
            element.getparent().remove(element)
            if values:
                if number > last + 1:
                    yield Row(number - 1, [])
                cells = map(values.get, range(1, max(values) + 1))
                yield Row(
                    number, [unescape(v) if isinstance(v, str) else plain_value(v) for v in cells]
                )
                last = number
