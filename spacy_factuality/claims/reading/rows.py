"""From a table's grid to a passage for each row, with every value under its headings."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, zip_longest
from typing import NamedTuple

from spacy_factuality.claims.records import Cell, Passage
from spacy_factuality.readers.blocks import UNIT, Grid, is_figure, is_year

_MAX_HEADER_ROWS, _MAX_UNIT_WORDS = 4, 6
_UNIT_COLUMN = re.compile(r"(?:units?|uom)(?: of measure(?:ment)?)?|measure", re.IGNORECASE)
_BRACKETS = re.compile(r"\(((?:[^()]|\([^()]*\))+)\)|\[([^\[\]]+)\]")
_NOTE_MARK = re.compile(r"(?<=[\w)%]) ?[*†‡#^]+$|(?<=\d) ?(?:\([a-z\d]\)|\[\w\])$")
_NO_UNIT = re.compile(r"\W?[1-9]|CO[2₂]e? ")  # "100% owned", "CO2 emissions"
_SCALE = re.compile(r"\bin ((?:thousand|[mb]illion)s(?: of \w+)?)")
_MISSING = re.compile("[–—-]?")
_Row = list[str]


class _Table(NamedTuple):
    captions: list[str]
    columns: list[str]
    rows: list[_Row]


class RowReader:
    """A table that has no header goes on from the one before, if that is as wide and near."""

    def __init__(self) -> None:
        self._columns: list[str] = []
        self._heading = ""

    def __call__(self, grid: Grid, heading: str, caption: str) -> Iterator[Passage]:
        if heading != self._heading and "continued" not in heading.lower():
            self._columns, self._heading = [], heading
        for captions, columns, rows in _tables(_tidy(grid)):
            if any(columns) or len(columns) != len(self._columns):
                self._columns = columns
            yield from _passages(_Table([heading, caption, *captions], self._columns, rows))


def _tidy(grid: Grid) -> list[_Row]:
    """Rows of one width, with no empty row or column, and no marks of footnotes."""
    columns = [each for each in zip_longest(*grid, fillvalue="") if any(map(str.strip, each))]
    rows = [
        [_NOTE_MARK.sub("", cell.rstrip()) for cell in row] for row in zip(*columns, strict=True)
    ]
    return [[first, *map(str.strip, rest)] for first, *rest in rows if first or any(rest)]


def _tables(rows: list[_Row]) -> Iterator[_Table]:
    """A sheet may hold several, one under another."""
    has_figures = any(is_figure(cell) for row in rows for cell in row[1:])
    captions: list[str] = []
    header: list[_Row] = []
    body: list[_Row] = []
    for at, row in enumerate(rows):
        values = list(filter(None, row[1:]))
        is_words = bool(values) and not any(map(is_figure, values))
        if is_words and body and has_figures and sum(map(is_year, values)) > 1:
            last_captions = [body.pop()[0]] if not any(body[-1][1:]) else []
            yield _Table(captions, _headings(header, len(row)), body)
            captions, header, body = last_captions, [], []
        goes_on = has_figures and is_words and not body and len(header) < _MAX_HEADER_ROWS
        is_first = not header and not body and at + 1 < len(rows)
        if is_first and not values:
            captions.append(row[0])
        elif (is_first and is_words) or (goes_on and header and _is_subheader(row, header[-1])):
            header.append(row)
        else:
            body.append(row)
    if rows:
        yield _Table(captions, _headings(header, len(rows[0])), body)


def _is_subheader(row: _Row, above: _Row) -> bool:
    spans = len(set(above[1:]) - {""}) < len(set(row[1:])) or len(set(above)) < len(above)
    return not row[0] or row[0] == above[0] or spans or any(map(is_year, row[1:]))


def _headings(header: list[_Row], width: int) -> list[str]:
    """In an upper row, a heading holds for the empty cells after it, as in a merged cell."""
    upper = [[row[0], *accumulate(row[1:], _last_filled)] for row in header[:-1]]
    stacks = zip(*upper, *header[-1:], [""] * width, strict=True)
    return [" ".join(filter(None, dict.fromkeys(stack))).strip() for stack in stacks]


def _last_filled(earlier: str, cell: str) -> str:
    return cell or earlier


def _passages(table: _Table) -> Iterator[Passage]:
    captions, columns, rows = _with_names_first(table)
    if len(filled := [row for row in rows if any(row[1:])]) > 1 and _years_run_down(
        columns, filled
    ):
        years, *rows = map(list, zip(["", *columns[1:]], *filled, strict=True))
        columns = [year.strip() for year in years]
    units_at = next((at for at in range(1, len(columns)) if _holds_units(at, columns, rows)), 0)
    figures_at = (at for at in range(1, len(columns)) if any(is_figure(row[at]) for row in rows))
    first_figure = next(figures_at, 1)
    names_at = [at for at in range(1, first_figure) if at != units_at and not is_year(columns[at])]
    names_at = [at for at in names_at if not all(is_year(row[at]) for row in rows if row[at])]
    values_at = [at for at in range(1, len(columns)) if at != units_at and at not in names_at]
    corner = [columns[0]] * (len(columns[0].split()) > 2 or bool(_unit_in(columns[0])))
    heading = " – ".join(filter(None, dict.fromkeys([*captions, *corner])))
    for groups, row in _with_groups(rows, inherits_name=bool(names_at)):
        own = [row[0].strip(), *(row[at] for at in names_at)]
        label = ", ".join(
            each.rstrip(":,").lstrip("–•- ") for each in dict.fromkeys([*groups, *own]) if each
        )
        cells = tuple(
            Cell(columns[at], row[at]) for at in values_at if not _MISSING.fullmatch(row[at])
        )
        if units_at and row[units_at]:
            label = f"{label} ({row[units_at]})"
        elif not any(map(_unit_in, own)) and not all(UNIT.search(" ".join(c)) for c in cells):
            places = [*reversed(groups), columns[0], *reversed(" – ".join(captions).split(" – "))]
            unit = next(filter(None, map(_unit_in, places)), "")
            label += f" ({unit})" * (unit not in label and any(is_figure(v) for _, v in cells))
        values = "; ".join(f"{column}: {value}" if column else value for column, value in cells)
        if text := ": ".join(filter(None, [label := label.strip(), values])):
            yield Passage(text, None, heading, label * bool(cells), cells)


def _with_names_first(table: _Table) -> _Table:
    """A column of numbers, such as an index, may stand before the rows' names."""
    captions, columns, rows = table
    if rows and all(is_figure(row[0].strip()) for row in rows):
        for at in range(1, len(columns)):
            is_words = all(row[at][:1].isalpha() and not is_figure(row[at]) for row in rows)
            if is_words and not _holds_units(at, columns, rows):
                columns, *rows = ([row[at], *row[:at], *row[at + 1 :]] for row in [columns, *rows])
                break
    return _Table(captions, columns, rows)


def _years_run_down(columns: Sequence[str], rows: list[_Row]) -> bool:
    has_figures = all(any(map(is_figure, row[1:])) for row in rows)
    return has_figures and all(columns[1:]) and all(is_year(row[0].strip()) for row in rows)


def _holds_units(at: int, columns: Sequence[str], rows: list[_Row]) -> bool:
    cells = [row[at] for row in rows if row[at]]
    if _UNIT_COLUMN.fullmatch(columns[at]):
        return not any(map(is_figure, set(cells) - {"-", "–"}))
    return not columns[at] and 2 * sum(_unit_in(cell) == cell for cell in cells) > len(cells)


def _unit_in(text: str) -> str:
    """What stands in brackets, or all of a short text: "(Mt CO2e)", "In thousands of euros"."""
    bracketed = [round_ or square for round_, square in _BRACKETS.findall(text)]
    ending = text.rpartition(", ")[2]
    is_bare = UNIT.search(
        " ".join(ending.split()[: 1 + ending.lower().startswith(("in ", "metric "))])
    )
    found = [*reversed(bracketed), *[ending] * bool(is_bare and not is_figure(ending))]
    found = [each for each in found if not _NO_UNIT.match(each)] + _SCALE.findall(text)
    return next((x for x in found if UNIT.search(x) and len(x.split()) <= _MAX_UNIT_WORDS), "")


def _with_groups(rows: list[_Row], *, inherits_name: bool) -> Iterator[tuple[list[str], _Row]]:
    """A row is under any that is less indented, and under the last that has no values."""
    above: list[tuple[float, str]] = []
    name = ""
    for row, following in zip_longest(rows, rows[1:]):
        name = row[0] or name * inherits_name
        indent: float = len(name) - len(name.lstrip())
        is_group = not any(row[1:]) and following is not None and any(following)
        if is_group and not following[0].startswith(" " * (int(indent) + 1)):
            indent -= 0.5
        above = [each for each in above if each[0] < indent]
        if not is_group or not any(following[1:]):
            yield [group for _, group in above], [name, *row[1:]]
        above.append((indent, name.strip()))
