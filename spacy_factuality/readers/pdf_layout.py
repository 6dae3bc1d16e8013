"""From the lines of a PDF's pages to paragraphs, in reading order."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from lexicons.function_words import CLAUSE_OPENERS, DETERMINERS, PREPOSITIONS
from spacy_factuality.readers.blocks import is_call_out
from spacy_factuality.readers.list_marks import ITEM_MARK
from spacy_factuality.readers.pdf_lines import Line, Page, merged
from spacy_factuality.readers.pdf_order import in_reading_order

_MARGIN_SHARE = 0.12
_MIN_REPEATS = 3
_PLACE_TOLERANCE, _MAX_NUMBER_SIZE = 8, 18  # in points
_PAGE_NUMBER = re.compile(r"(?<![\d.,])\d{1,3}(?![\d%]|[.,]\d)")
_FINISHED = re.compile(r"[.!?:][\"'”’)]*$")
_NEVER_LAST = (CLAUSE_OPENERS | DETERMINERS | PREPOSITIONS) - {"all", "more", "up", "down", "out"}
_SENTENCE_OPENERS = ("We", "Our", "The", "This", "These", "In", "At", "As")
_MAX_LEADING = 0.75  # the white between two lines of a paragraph, in line heights
_OPEN_BLOCKS = 30
_LOOK_BACK = 8  # footnotes and captions may lie between the halves of a sentence
_MIN_PROSE_WORDS = 5
_MIN_BARE_ITEMS = 3
_NO_ITEM = re.compile(r"^[^A-Z\d]|^\w{1,2}\)|[.!?] |[,-]$")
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
        for block in in_reading_order(_with_call_outs_joined(_blocks(lines))):
            for at, part in enumerate(_split(block)):
                piece = Piece("\n".join(line.text for line in part), number, part)
                if not at and (start := _unfinished(found, part[0])):
                    start.append(piece)
                else:
                    found.append([piece])
    return found


def bodies_and_margins(pages: Sequence[Page]) -> Iterator[tuple[list[Line], list[Line]]]:
    """For each page, its own lines, and its running heads and page number."""

    def key(page: Page, line: Line) -> tuple[str, int] | None:
        margin = (page.bottom - page.top) * _MARGIN_SHARE
        is_inside = page.top + margin < line.top and line.bottom < page.bottom - margin
        if is_inside or line.grid or (line.size > _MAX_NUMBER_SIZE and is_call_out(line.text)):
            return None
        from_edge = min(line.middle - page.top, page.bottom - line.middle)
        return _PAGE_NUMBER.sub("", line.text).strip(), round(from_edge / _PLACE_TOLERANCE)

    counts = Counter(each for page in pages for each in {key(page, line) for line in page.lines})
    repeats = max(min(_MIN_REPEATS, len(pages)), 2)
    seen: set[str] = set()
    for page in pages:
        kept, running = [], []
        for line in page.lines:
            place = key(page, line)
            is_running = place is not None and (not place[0] or counts[place] >= repeats)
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
        after = sorted(after, key=lambda box: box.top)[:1]
        above = [x for x in above if all(x.size < _CALL_OUT_SCALE * y.size for y in after)][-1:]
        for box in above + after:
            free.remove(box)
            del boxes[box]
        if above or after:  # with no font, it is no heading
            boxes[figure] = [replace(merged([*above, figure, *after]), size=0, weight=0)]
    return list(boxes.values())


def _split(block: _Block) -> Iterator[_Block]:
    """At list items, and after a heading or a paragraph's short last line."""
    left, right = min(line.left for line in block), max(line.right for line in block)
    part = block[:1]
    leading = min((line.top - above.top for above, line in pairwise(block)), default=0)
    bare_items = set(_bare_items(block))
    for above, line in pairwise(block):
        first_word = len(line.text.split()[0]) / len(line.text) * (line.right - line.left)
        is_short = right - above.right > max(first_word + line.height, (right - left) / 4)
        is_short = is_short or above in bare_items or (above.text[-1] == ":" and line in bare_items)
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


def _bare_items(block: _Block) -> Iterator[Line]:
    """Lines in a run that start with a capital and end alike are a list that has no bullets."""
    goes_on = {above for above, line in pairwise(block) if line.text[0].islower()}

    def has_stop(line: Line) -> bool | None:
        return None if line in goes_on or _NO_ITEM.search(line.text) else line.text.endswith(".")

    for have_stops, lines in groupby(block, key=has_stop):
        run = list(lines)
        are_phrases = sum(bool(re.search(r" [a-z]{4}", line.text)) for line in run) > len(run) / 2
        if have_stops is not None and are_phrases and len(run) + have_stops >= _MIN_BARE_ITEMS:
            yield from run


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
