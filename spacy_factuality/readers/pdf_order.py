"""The order in which a page's blocks of lines are read."""

from collections.abc import Callable
from statistics import median

from spacy_factuality.readers.pdf_lines import Line

_MAX_CUTS = 50
_WIDE_BAND = 36  # in points

_Block = list[Line]


def in_reading_order(blocks: list[_Block], cuts: int = _MAX_CUTS) -> list[_Block]:
    """Cuts the page at a gutter, unless a band of white across it is much wider."""
    if len(blocks) < 2 or not cuts:
        return blocks
    (gutter, columns), (band, rows) = _cut(blocks, _across), _cut(blocks, _down)
    if not columns:
        parts = _sections(blocks)
    elif band < max(2 * gutter, _WIDE_BAND):
        parts = _cut_at_heading(columns) or columns
    else:
        parts = rows
    if len(parts) < 2:
        return blocks
    return [block for part in parts for block in in_reading_order(part, cuts - 1)]


def _across(block: _Block) -> tuple[float, float]:
    return min(line.left for line in block), max(line.right for line in block)


def _down(block: _Block) -> tuple[float, float]:
    return block[0].top, block[-1].bottom


def _sections(blocks: list[_Block]) -> list[list[_Block]]:
    """From the top, each as deep as a gutter runs, so that chance white cuts no columns."""
    slices: list[list[_Block]] = []
    reach = float("-inf")
    for block in sorted(blocks, key=_down):
        if block[0].top > reach:
            slices.append([])
        slices[-1].append(block)
        reach = max(reach, block[-1].bottom)
    sections = slices[:1]
    for each in slices[1:]:
        if _cut(sections[-1] + each, _across)[1]:
            sections[-1] += each
        else:
            sections.append(each)
    return sections


def _cut_at_heading(columns: list[list[_Block]]) -> list[list[_Block]]:
    """A heading that has nothing beside it stands over both columns, however short it is."""
    blocks = [block for column in columns for block in column]
    size = median(line.size for block in blocks for line in block)
    left_end, right_end = (max(block[0].top for block in column) for column in columns)
    body_end = max((block[0].top for block in blocks if block[0].size <= 1.1 * size), default=0)
    for heading in sorted(columns[0], key=lambda block: block[0].top):
        top, bottom = heading[0].top, heading[-1].bottom
        if heading[0].size > 1.1 * size and (top < min(left_end, right_end) or top > body_end):
            above = [block for block in blocks if block[-1].bottom <= top + 1]
            below = [block for block in blocks if block[0].top >= bottom - 1]
            if len(above) + len(below) + 1 == len(blocks):
                return [part for part in (above, [heading], below) if part]
    return []


def _cut(
    blocks: list[_Block], extent: Callable[[_Block], tuple[float, float]]
) -> tuple[float, list[list[_Block]]]:
    ordered = sorted(blocks, key=extent)
    widest, at, reach = 0.0, 0, extent(ordered[0])[1]
    for index, (start, end) in enumerate(map(extent, ordered)):
        if start - reach > widest:
            widest, at = start - reach, index
        reach = max(reach, end)
    return widest, [ordered[:at], ordered[at:]] if at else []
