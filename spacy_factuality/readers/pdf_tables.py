"""Finds a page's tables by their figures, which stand in rows and columns. Rules are not needed."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from spacy_factuality.readers.blocks import UNIT, is_figure, is_year
from spacy_factuality.readers.pdf_headers import bands, column_headings, header_of, nearest_column
from spacy_factuality.readers.pdf_layout import breaks_off
from spacy_factuality.readers.pdf_lines import Line, merged

_MAX_PIECES = 3_000  # on a page; the time grows with their square
_MAX_ROW_GAP = 6  # in line heights, as group headings and wrapped names lie between figures
_MIN_NAMED_SHARE = 0.7
_MAX_NAME_WORDS = 25
_MAX_CELL_WORDS = 4  # in the median line of a further column; more may be prose beside the table
_WORD_OR_YEAR = re.compile(r"[^\W\d]{2}|\d{4}|[A-Z]\d|^%$")
_RUNNING_TEXT = re.compile(r"^[a-z]+,?(?: \S+){3}|[a-z]{3}\. [A-Z]|(?:\b[a-z] ){3}")


def with_tables(lines: list[Line]) -> list[Line]:
    """One line, with a `grid`, takes the place of each table's own."""
    pieces = [part for line in lines for part in line.parts or [line]]
    if len(pieces) > _MAX_PIECES:
        return lines
    free, tables = dict.fromkeys(pieces), []
    # From the right, or a table would take its neighbour's row names for a column of its own.
    for figures in sorted(_clusters(pieces), key=lambda figures: -merged(figures).right):
        if all(each in free for each in figures) and (found := _table(figures, list(free))):
            table, used = found
            tables.append(table)
            for piece in used:
                free.pop(piece, None)
    kept: list[Line] = []
    for line in lines:
        rest = [part for part in line.parts or [line] if part in free]
        kept += [line] if rest and len(rest) == len(line.parts) else rest
    return kept + tables


def _clusters(pieces: list[Line]) -> Iterator[list[Line]]:
    """Figures that touch one another sideways or downwards. A year under a figure starts anew."""
    groups = {each: [each] for each in pieces if is_figure(each.text) or is_year(each.text)}
    for cell in groups:
        reach = cell.bottom + _MAX_ROW_GAP * cell.height
        near = [each for each in pieces if cell.top < each.bottom and each.top < reach]
        right = (each for each in near if each.left > cell.left and each.is_level(cell))
        below = (each for each in near if each.top > cell.middle and each.shared_width(cell) > 0)
        beside = min(right, key=lambda each: each.left, default=cell)
        under = min(below, key=lambda each: each.top, default=cell)
        between = (x for x in near if cell.right < x.left and x.right < beside.left)
        if is_year(cell.text) and any(x not in groups for x in between):
            beside = cell  # the names of another table's rows
        starts_table = is_year(under.text) and not is_year(cell.text)
        for other in (beside, cell if starts_table else under):
            is_alike = abs(other.size - cell.size) <= cell.size / 3
            if is_alike and other in groups and groups[other] is not groups[cell]:
                small, large = sorted([groups[cell], groups[other]], key=len)
                large += small
                groups.update(dict.fromkeys(small, large))
    for group in {id(group): group for group in groups.values()}.values():
        figures = [each for each in group if is_figure(each.text)]
        if len(figures) > 1 or (len(figures := group) > 1 and len(bands(group)) == len(group)):
            yield figures  # or a column of deadlines


def _table(figures: list[Line], pieces: list[Line]) -> tuple[Line, list[Line]] | None:
    rows = [merged(row) for row in bands(figures)]
    columns = _columns(figures)
    if (
        not columns
        or _is_axis(rows)
        or not (names := _column_beside(merged(figures), rows, pieces, -1))
    ):
        return None
    value_count = len(columns)
    columns.insert(0, names)
    while further := _column_beside(columns[0], rows, pieces, -1, is_further=True):
        columns.insert(0, further)
    named = len(columns) - value_count
    while further := _column_beside(columns[-1], rows, pieces, 1, is_further=True):
        columns.append(further)
    box, height = merged(columns), rows[0].height
    box.right += height  # a heading may be wider than its figures
    inside = [each for each in pieces if each.shared_width(box) > (each.right - each.left) / 3]
    # A footnote's mark may be drawn apart from its word.
    inside = [each for each in inside if len(each.text) > 2 or each.size > 0.8 * rows[0].size]
    header = header_of(rows[0], columns, inside)
    headings = column_headings(header, columns)
    has_header = 2 * sum(map(_is_name, headings[named : named + value_count])) >= value_count
    is_dated = any(is_year(line.text) for line in header)
    if (len(rows) < 2 and not is_dated) or (not has_header and (header or value_count < 2)):
        return None
    top = merged(header).bottom if header else rows[0].top - height
    body = [each for each in inside if top < each.middle < rows[-1].bottom + 3 * height]
    cells = _cells(body, rows, columns)
    row_names = (" ".join(x.text for cell in cells[row][:named] for x in cell) for row in rows)
    row_names = (name for name in row_names if is_dated or not name.endswith("."))
    if sum(map(_is_name, row_names)) < _MIN_NAMED_SHARE * len(rows):
        return None
    grid = [tuple(headings)] * has_header
    for row in sorted(cells, key=lambda row: row.middle):
        texts = [" ".join(line.text for line in cell) for cell in cells[row]]
        if name := cells[row][0]:
            texts[0] = " " * round((name[0].left - box.left) * 2 / height) + texts[0]
        grid.append(tuple(texts))
    used = header + [line for row in cells.values() for cell in row for line in cell]
    return replace(merged(used), text="", size=0, grid=tuple(grid)), used


def _is_axis(rows: list[Line]) -> bool:
    """A chart's ticks fall in equal steps."""
    texts = [row.text.rstrip("%").replace(",", "") for row in rows]
    ticks = [float(text) for text in texts if re.fullmatch(r"-?\d+(?:\.\d+)?", text)]
    steps = [round(upper - lower, 6) for upper, lower in pairwise(ticks)]
    return (
        len(ticks) >= len(rows) - 1 > 2
        and steps.count(steps[0]) > max(len(steps) - 2, 2)
        and steps[0] > 0
    )


def _is_name(text: str) -> bool:
    """And not a chart's stray letters, or a stretch of the prose beside it."""
    is_short = len(text.split()) <= _MAX_NAME_WORDS
    return is_short and bool(_WORD_OR_YEAR.search(text)) and not _RUNNING_TEXT.search(text)


def _columns(figures: list[Line]) -> list[Line]:
    """Empty where the figures do not line up, as in a chart."""
    stacks: list[list[Line]] = []
    edge = float("-inf")
    for figure in sorted(figures, key=lambda each: each.left):
        if figure.left >= edge + figure.height / 4:
            stacks.append([])
        stacks[-1].append(figure)
        edge = max(edge, figure.right)
    is_full = len(figures) >= 0.45 * len(stacks) * len(bands(figures))
    return [merged(stack) for stack in stacks] if is_full else []


def _column_beside(
    edge: Line, rows: list[Line], pieces: list[Line], side: int, *, is_further: bool = False
) -> Line | None:
    """The box round the next column of words, to the left (-1) or right (1), if rows have one."""

    def gap(piece: Line) -> float:
        return piece.left - edge.right if side > 0 else edge.left - piece.right

    def is_in(piece: Line, row: Line) -> bool:
        if side > 0:
            return abs(piece.middle - row.middle) < row.height / 4
        return piece.shared_height(row) > row.height / 4

    beside = [each for each in pieces if each.shared_width(edge) < (each.right - each.left) / 2]
    beside = [each for each in beside if (each.left - edge.left) * side > 0]
    nearest = (min((x for x in beside if is_in(x, row)), key=gap, default=None) for row in rows)
    cells = [cell for cell in nearest if cell and not is_figure(cell.text)]
    if cells:  # where a row has none, the nearest belongs to something else
        usual = sorted(cells, key=gap)[(len(cells) - 1) // 2]
        cells = [each for each in cells if each.shared_width(usual) > -2 * usual.height]
    if len(cells) < _MIN_NAMED_SHARE * len(rows):
        return None
    is_wordy = median(len(cell.text.split()) for cell in cells) > _MAX_CELL_WORDS
    is_past_units = side < 0 and 4 * len(UNIT.findall(edge.text)) >= len(edge.text.split())
    if is_further and (is_wordy or not all(map(_is_name, (x.text for x in cells)))):
        return merged(cells) if is_past_units else None
    return merged(cells)


def _cells(body: list[Line], rows: list[Line], columns: list[Line]) -> dict[Line, list[list[Line]]]:
    """Each row's lines by column. Words in no row of figures are a group's heading, and a row."""
    cells: dict[Line, list[list[Line]]] = {row: [[] for _ in columns] for row in rows}
    pitch = min((b.top - a.top for a, b in pairwise(rows)), default=1.5 * rows[0].height)
    stacks: list[list[Line]] = [[] for _ in columns]
    for line in sorted(body, key=lambda line: (round(line.middle / 3), line.left)):
        is_name = line.left < columns[0].right
        stacks[0 if is_name else nearest_column(line, columns)].append(line)
    for at, stack in enumerate(stacks):
        for cell in _wrapped(stack, rows, pitch):
            box = merged(cell)
            row = max(cells, key=box.shared_height)
            if row.shared_height(box) <= 0:
                if box.top > rows[-1].middle:
                    continue
                cells[row := box] = [[] for _ in columns]
            cells[row][at] += cell
    return cells


def _wrapped(stack: Sequence[Line], rows: list[Line], pitch: float) -> Iterator[list[Line]]:
    """A column's lines, cell by cell."""
    cell: list[Line] = []
    for line in stack:
        if cell and not line.is_level(above := cell[-1]):
            runs_on = line.text[0].islower() or line.text[0] == "(" or breaks_off(above.text)
            is_tight = line.top - above.top < min(0.9 * pitch, 1.5 * line.size)
            is_alike = (line.size, line.weight) == (above.size, above.weight)
            box = merged([*cell, line])
            has_one_row = sum(box.top < row.middle < box.bottom for row in rows) < 2
            is_near = line.top - above.bottom < line.height
            if not (has_one_row and is_alike and is_near and (runs_on or is_tight)):
                yield cell
                cell = []
        cell.append(line)
    if cell:
        yield cell
