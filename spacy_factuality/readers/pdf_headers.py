"""The headings of a PDF table's columns. A column is the box round its cells."""

from collections.abc import Iterable

from spacy_factuality.readers.blocks import is_figure, is_year
from spacy_factuality.readers.pdf_lines import Line, merged

# In line heights. A group's heading may lie between the header and the first figures.
_MAX_FIRST_GAP, _MAX_GAP = 4.5, 1.3
_MAX_LINES = 6


def bands(lines: Iterable[Line]) -> list[list[Line]]:
    """Lines that are level with one another, from the top and then from the left."""
    found: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.middle):
        if found and line.middle - found[-1][0].middle < min(line.height, found[-1][0].height) / 3:
            found[-1].append(line)
        else:
            found.append([line])
    return [sorted(band, key=lambda line: line.left) for band in found]


def nearest_column(line: Line, columns: list[Line]) -> int:
    return max(range(len(columns)), key=lambda at: line.shared_width(columns[at]))


def header_of(first_row: Line, columns: list[Line], pieces: list[Line]) -> list[Line]:
    """The lines above the values, up to a gap or a caption, and the corner's beside them."""
    above = [each for each in pieces if each.middle < first_row.top]
    header: list[Line] = []
    edge, reach = first_row.top, _MAX_FIRST_GAP
    start = max(columns[1].left - 2 * first_row.height, columns[0].right)
    for band in bands(x for x in above if x.right > start)[: -_MAX_LINES - 1 : -1]:
        own = [each for each in band if each.left > columns[0].right]
        is_far = edge - merged(band).bottom > reach * first_row.height
        is_caption = len(own) == 1 < len(header) and len(own[0].text.split()) > 2
        is_caption = is_caption and all(is_year(each.text) for each in header)
        if is_far or is_caption or not own or any(is_figure(each.text) for each in own):
            break
        header += own
        edge, reach = merged(own).top, _MAX_GAP
    if not header:
        return []
    box = merged(header)
    return header + [x for x in above if x.left <= columns[0].right and x.is_level(box)]


def column_headings(header: list[Line], columns: list[Line]) -> list[str]:
    """Each column's own heading, after those that span it."""
    corner = [line for line in header if line.left <= columns[0].right]
    values = columns[1:]
    headings = [""] * len(values)
    for band in reversed(bands(line for line in header if line not in corner)):
        headings = [
            f"{upper} {lower}".strip()
            for upper, lower in zip(_spread(band, values, headings), headings, strict=True)
        ]
    return [" ".join(line.text for band in bands(corner) for line in band), *headings]


def _spread(band: list[Line], columns: list[Line], below: list[str]) -> list[str]:
    """What one line of the header says over each column."""
    texts = [line.text for line in band]
    if len(band) == len(columns):
        return texts
    spans = any(sum(line.shared_width(each) > 0 for each in columns) != 1 for line in band)
    # Where the headings below repeat, each run of them has one above it, however that is aligned.
    for start in range(min(len(columns) - len(band), 3)):
        width = (len(columns) - start) // len(band)
        runs = [below[start + at * width :][:width] for at in range(len(band))]
        is_repeated = width > 1 and all(runs[0]) and runs[0] in runs[1:]
        is_even = not spans or len(columns) == start + width * len(band)
        if is_repeated and is_even and len(set(texts)) == len(texts) > 1:
            spread = [""] * start + [text for text in texts for _ in range(width)]
            return spread + [""] * (len(columns) - len(spread))
    if spans and any(below) and len(band) < len(columns):
        return [max(band, key=column.shared_width).text for column in columns]
    spread = [""] * len(columns)
    for line in band:
        at = nearest_column(line, columns)
        spread[at] = f"{spread[at]} {line.text}".strip()
    return spread
