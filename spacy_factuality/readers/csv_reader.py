"""CSV and TSV: a document a row.

`csv.Sniffer` will not do: a title above the header, or the commas of prose, mislead it.
"""

import csv
import io
import re
from collections.abc import Iterator
from statistics import fmean, multimode
from typing import NamedTuple

from spacy_factuality.io.files import suffix_of
from spacy_factuality.readers.blocks import is_year
from spacy_factuality.readers.header import SURE, Header, Row, find_header, is_statement
from spacy_factuality.readers.lines import FILLER, Lines
from spacy_factuality.readers.records import MAX_ROW_CHARACTERS, Failure, Found, Notice, Settings
from spacy_factuality.readers.tables import read_rows

_ONE_COLUMN = "\x1f"  # a separator that no text holds
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)
_PUNCTUATION = re.compile(r"[,;] |(?<=\d),(?=\d)")
_LEADING_ID = re.compile(r"[^\s,;]*\d[,;] ")
_SENTENCE_END = re.compile(r'[.!?]"?\s*$')
_MIN_REGULARITY = 0.6


class Layout(NamedTuple):
    separator: str
    width: int
    sample: list[Row]
    header: Header
    regularity: float  # the share of rows that are as wide as the table

    def is_unmistakable(self) -> bool:
        """Whether this is a table even though the file's name does not say so."""
        row, evidence = self.header
        outside = [r for r in self.sample if len(r.cells) == 1 or (row and r.line < row.line)]
        has_prose = any(is_statement(c) and c[-1] in ".!" for r in outside for c in r.filled)
        is_regular = self.width > 1 and self.regularity >= _MIN_REGULARITY
        return is_regular and evidence >= SURE and not has_prose


def find_layout(lines: list[str], file: str, settings: Settings) -> Layout:
    """In doubt a line is one cell, which loses no word."""
    if lines and (hint := _EXCEL_HINT.fullmatch(lines[0])):
        return _layout(lines, hint[1], file, settings)
    whole = _layout(lines, _ONE_COLUMN, file, settings)
    order = ",;\t|" if suffix_of(file) == ".csv" else "\t;,|"
    layouts = [
        _layout(lines, each, file, settings) for each in order if any(each in x for x in lines)
    ]
    split = max(
        (layout for layout in layouts if _is_split(layout, lines, settings)),
        key=lambda layout: (layout.header.evidence, layout.regularity, layout.width),
        default=whole,
    )
    is_named = whole.header.evidence > 0 and settings.header is None
    return whole if is_named and not split.header.evidence else split


def read_table(lines: Lines, layout: Layout, file: str, settings: Settings) -> Iterator[Found]:
    def rows() -> Iterator[Row | Failure | Notice]:
        for row in _rows(lines, layout.separator, layout.width, file):
            if isinstance(row, Row) and any(row.texts[layout.width :]):
                cause = f"This row has {len(row.cells)} cells and the header has {layout.width}."
                fix = f"Put quotes round a cell with {layout.separator!r}."
                yield Failure(file, row.line, f"{cause} {fix}")
            else:
                yield row

    sample = [row._replace(cells=row.cells[: layout.width]) for row in layout.sample]
    if layout.header.row:  # a title may be wider than the table
        sample = [*layout.sample[: layout.sample.index(layout.header.row)], *sample]
    return read_rows(rows(), sample, layout.header, file, settings)


def _layout(lines: list[str], separator: str, file: str, settings: Settings) -> Layout:
    width = max(
        multimode([line.count(separator) + 1 for line in lines if separator in line] or [1])
    )
    found = _rows(Lines(io.StringIO("".join(lines), newline="")), separator, width, file)
    sample = [row for row in found if isinstance(row, Row)]
    header = find_header(sample, settings)
    start = header.row.line if header.row else 0
    table = [row for row in sample if row.line >= start and row.filled]
    widths = [len(row.cells) for row in table]
    width = widths[0] if header.row else max(multimode(widths or [1]))
    # Some programs pad a header with empty cells, and some the rows.
    least = (
        max((at for at, text in enumerate(table[0].texts, 1) if text), default=1) if table else 1
    )
    fits = [least <= len(row.cells) and not any(row.texts[width:]) for row in table]
    return Layout(separator, width, sample, header, fmean(fits or [0]))


def _is_split(layout: Layout, lines: list[str], settings: Settings) -> bool:
    row, evidence = layout.header
    is_regular = layout.regularity >= _MIN_REGULARITY
    shown = [row] if row else [each for each in layout.sample if each.filled]
    marks = [_separates(lines[each.line - 1], layout.separator) for each in shown]
    is_marked = fmean(marks or [0]) >= _MIN_REGULARITY
    is_named = row is not None and evidence >= SURE
    is_dated = settings.as_report and any(sum(map(is_year, x.texts)) > 1 for x in layout.sample)
    return layout.width > 1 and is_regular + is_marked + (is_named or is_dated) >= 2


def _separates(line: str, separator: str) -> bool:
    """Whether it holds the separator as prose would not."""
    return separator in (line if _LEADING_ID.match(line) else _PUNCTUATION.sub("", line))


def _rows(lines: Lines, separator: str, width: int, file: str) -> Iterator[Row | Failure | Notice]:
    """A stray quote spoils its own line at most, as the lines that it swallows are put back."""
    # The limit is the whole process's, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_CHARACTERS + 1))
    # Many tab-separated files use no quoting, so a cell may well start with a quotation.
    may_be_unquoted = separator == "\t" or suffix_of(file) in (".tsv", ".tab")

    def is_whole_row(line: str) -> bool:
        if width == 1:
            return may_be_unquoted and bool(_SENTENCE_END.search(line))
        return line.count(separator) + 1 == width and _separates(line, separator)

    for line in lines:
        number, plain = lines.number, line.rstrip("\r\n").split(separator)
        if len(line) > MAX_ROW_CHARACTERS:
            cause = f"This row is over {MAX_ROW_CHARACTERS:,} characters. Split it."
            yield Failure(file, number, cause)
            continue
        if number == 1 and _EXCEL_HINT.fullmatch(line):
            continue
        if not line.strip(FILLER):
            yield Row(number, [])
            continue
        cells, taken = _quoted_row(line, lines, separator)
        swallows_rows = bool(taken) and is_whole_row(line) and is_whole_row(taken[-1])
        # A program that quotes leaves more than one pair, or ends its rows unlike its lines.
        source = "".join([line, *taken])
        is_deliberate = source.count('"') > 2 or (
            source.endswith("\r\n") and not line.endswith("\r\n")
        )
        is_stray = not is_deliberate and (
            len(plain) == width != len(cells or ())
            or (swallows_rows and all(is_whole_row(each) for each in taken if each.strip("\r\n")))
        )
        if cells is not None and not (may_be_unquoted and is_stray):
            if swallows_rows:
                cause = f"A quoted cell runs on to line {lines.number}, over what may be rows."
                yield Notice(file, number, f'{cause} If they are, write its " as "".')
            yield Row(number, cells)
            continue
        lines.put_back(taken)
        if may_be_unquoted or width == 1 or (len(plain) == width and line.count('"') % 2 == 0):
            yield Row(number, plain)
        else:
            cause = 'A quoted cell is not closed. Close it, and write " inside it as "".'
            yield Failure(file, number, cause)


def _quoted_row(
    first_line: str, lines: Lines, separator: str
) -> tuple[list[str] | None, list[str]]:
    """The cells, or None if the quotes do not pair up; and the further lines that were taken."""
    taken: list[str] = []

    def row_lines() -> Iterator[str]:
        line, size = first_line, 0
        while (size := size + len(line)) <= MAX_ROW_CHARACTERS:
            yield line
            if not (line := next(lines, "")):
                return
            taken.append(line)

    spaced = separator in ",;|"
    reader = csv.reader(row_lines(), strict=True, delimiter=separator, skipinitialspace=spaced)
    try:
        return next(reader), taken
    except csv.Error:
        return None, taken
