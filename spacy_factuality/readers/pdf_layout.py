"""From the lines of a PDF's pages to paragraphs, in reading order."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from lexicons.function_words import CLAUSE_OPENERS, DETERMINERS, PREPOSITIONS
from spacy_factuality.readers.blocks import is_call_out
from spacy_factuality.readers.list_marks import ITEM_MARK
from spacy_factuality.readers.pdf_lines import Line, Page, merged

_MARGIN_SHARE = 0.12
_MIN_REPEATS = 3
_PAGE_NUMBER = re.compile(r"(?<![\d.,])\d{1,3}(?![\d%]|[.,]\d)")
_FINISHED = re.compile(r"[.!?:][\"'”’)]*$")
_NEVER_LAST = (CLAUSE_OPENERS | DETERMINERS | PREPOSITIONS) - {"all", "more", "up", "down", "out"}
_SENTENCE_OPENERS = ("We", "Our", "The", "This", "These", "In", "At", "As")
_MAX_LEADING = 0.75  # the white between two lines of a paragraph, in line heights
_OPEN_BLOCKS = 30
_LOOK_BACK = 8  # footnotes and captions may lie between the halves of a sentence
_MIN_PROSE_WORDS = 5
_MAX_CUTS = 50
_WIDE_BAND = 36  # in points
_CALL_OUT_SCALE, _MAX_CAPTION_LINES = 1.3, 8

_Block = list[Line]


class Piece(NamedTuple):
    text: str
    page: int
    lines: list[Line]


Paragraph = list[Piece]  # it may run over a column or a page


def paragraphs_of(pages: Sequence[list[Line]]) -> list[Paragraph]:
    found: list[Paragraph] = []
    for number, lines in enumerate(pages, 1):
        for block in _in_reading_order(_with_call_outs_joined(_blocks(lines))):
            for at, part in enumerate(_split(block)):
                piece = Piece("\n".join(line.text for line in part), number, part)
                if not at and (start := _unfinished(found, part[0])):
                    start.append(piece)
                else:
                    found.append([piece])
    return found


def bodies_and_margins(pages: Sequence[Page]) -> Iterator[tuple[list[Line], list[Line]]]:
    """For each page, its own lines, and its running heads and page number."""

    def key(page: Page, line: Line) -> str | None:
        margin = (page.bottom - page.top) * _MARGIN_SHARE
        if line.grid or (page.top + margin < line.top and line.bottom < page.bottom - margin):
            return None
        return _PAGE_NUMBER.sub("", line.text).strip()

    counts = Counter(text for page in pages for text in {key(page, line) for line in page.lines})
    repeats = max(min(_MIN_REPEATS, len(pages)), 2)
    seen: set[str] = set()
    for page in pages:
        kept, running = [], []
        for line in page.lines:
            text = key(page, line)
            is_running = text == "" or (text is not None and counts[text] >= repeats)
            # A whole sentence is worth reading once, wherever it stands.
            if not is_running or (line.text.endswith(".") and line.text not in seen):
                kept.append(line)
            else:
                running.append(line)
            if is_running:
                seen.add(line.text)
        yield kept, running


def _blocks(lines: list[Line]) -> list[_Block]:
    """Stacks each line under the one above it, even where columns are drawn row by row."""
    blocks: list[_Block] = []
    for line in lines:
        above = (block for block in blocks[: -_OPEN_BLOCKS - 1 : -1] if _is_under(line, block[-1]))
        if block := next(above, None):
            block.append(line)
        else:
            blocks.append([line])
    return blocks


def _is_under(line: Line, above: Line) -> bool:
    return (
        -0.5 * line.height < line.top - above.bottom < _MAX_LEADING * line.height
        and line.shared_width(above) > 0
        and _same_size(line, above)
    )


def _same_size(line: Line, other: Line) -> bool:
    is_close = abs(line.height - other.height) <= 0.15 * max(line.height, other.height)
    return is_close and not line.grid and not other.grid


def _with_call_outs_joined(blocks: list[_Block]) -> list[_Block]:
    """A big "386" is read with the small words under or beside it, and those that lead to it."""
    boxes = {merged(block): block for block in blocks}
    figures = [box for box in boxes if is_call_out(box.text)]
    free = [box for box, block in boxes.items() if len(block) <= _MAX_CAPTION_LINES]
    free = [box for box in free if box not in figures and not box.grid]
    for figure in sorted(figures, key=lambda box: box.top):
        near = [box for box in free if box.size * _CALL_OUT_SCALE <= figure.size]
        stacked = [box for box in near if box.shared_width(figure) > 0]
        reach = boxes[figure][0].height
        above = [
            box
            for box in stacked
            if box.top < figure.top < box.bottom + reach / 2 and not _FINISHED.search(box.text)
        ]
        after = [box for box in stacked if figure.middle < box.top < figure.bottom + reach] or [
            box for box in near if box.is_level(figure) and 0 < box.left - figure.right < reach
        ]
        captions = above[-1:] + sorted(after, key=lambda box: box.top)[:1]
        if captions := list(dict.fromkeys(captions)):
            parts = [*above[-1:], figure, *captions[len(above[-1:]) :]]
            for box in captions:
                free.remove(box)
                del boxes[box]
            boxes[figure] = [replace(merged(parts), size=0, weight=0)]  # so it is no heading
    return list(boxes.values())


def _in_reading_order(blocks: list[_Block], cuts: int = _MAX_CUTS) -> list[_Block]:
    """Cuts the page at a gutter, unless a band of white across it is much wider."""
    if len(blocks) < 2 or not cuts:
        return blocks
    gutter, columns = _cut(
        blocks, lambda block: (min(line.left for line in block), max(line.right for line in block))
    )
    band, rows = _cut(blocks, lambda block: (block[0].top, block[-1].bottom))
    halves = columns if columns and band < max(2 * gutter, _WIDE_BAND) else rows
    return [block for half in halves for block in _in_reading_order(half, cuts - 1)] or blocks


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


def _split(block: _Block) -> Iterator[_Block]:
    """At list items, and after a heading or a paragraph's short last line."""
    left, right = min(line.left for line in block), max(line.right for line in block)
    part = block[:1]
    leading = min((line.top - above.top for above, line in pairwise(block)), default=0)
    for above, line in pairwise(block):
        first_word = len(line.text.split()[0]) / len(line.text) * (line.right - line.left)
        is_short = right - above.right > max(first_word + line.height, (right - left) / 4)
        is_heading = above.text.isupper() and not line.text.isupper()
        is_heading = is_heading or (len(part) < 3 and line.text.split()[0] in _SENTENCE_OPENERS)
        is_heading = is_heading or (len(part) < 4 and _is_bolder(part, line))
        is_spaced = line.top - above.top > leading + line.height / 4
        ends_item = ITEM_MARK.match(part[0].text) and _FINISHED.search(above.text)
        leaves_list = ends_item and line.left <= part[0].left + 1
        runs_on = line.text[0].islower() or breaks_off(above.text)
        is_item = ITEM_MARK.match(line.text) and not (
            line.text[0] in "-–" and not ITEM_MARK.match(part[0].text) and above.text[-1] != ":"
        )
        if is_item or ((is_short or is_heading or is_spaced or leaves_list) and not runs_on):
            yield part
            part = []
        part.append(line)
    yield part


def _is_bolder(lines: _Block, other: Line) -> bool:
    return all(line.weight >= other.weight + 100 or line.size > other.size + 0.8 for line in lines)


def breaks_off(text: str) -> bool:
    return text.endswith((",", "-")) or text.split()[-1].lower() in _NEVER_LAST


def _unfinished(found: list[Paragraph], line: Line) -> Paragraph | None:
    """The paragraph that `line` carries on, from another column or page."""
    if ITEM_MARK.match(line.text):
        return None
    for distance, earlier in enumerate(found[: -_LOOK_BACK - 1 : -1]):
        text, _, lines = earlier[-1]
        if _FINISHED.search(text) or text.isupper() or not _same_size(line, lines[-1]):
            continue
        is_prose = len(text.split()) >= _MIN_PROSE_WORDS
        if line.text[0].islower() and (is_prose or not distance):
            return earlier
        if not distance and (breaks_off(text) or (is_prose and line.text[0].isdigit())):
            return earlier
    return None
