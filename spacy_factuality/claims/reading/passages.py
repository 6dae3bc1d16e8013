"""From a report's blocks to the sentences, list items and rows that can be evidence."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from spacy_factuality.claims.reading.lists import (
    FINISHED,
    Lists,
    heads_list,
    split_mark,
)
from spacy_factuality.claims.reading.rows import RowReader
from spacy_factuality.claims.reading.typography import Mender
from spacy_factuality.claims.records import Passage
from spacy_factuality.component.segments import Reader
from spacy_factuality.component.tokenizing import ForgetfulTokenizer
from spacy_factuality.readers.blocks import UNIT, Block, is_call_out, is_figure, is_year

_MAX_SENTENCE_WORDS = 150  # a longer one is a table, or has lost its punctuation
_MAX_HEADING_WORDS, _MAX_CAPTION_WORDS = 8, 20
_GUESSED_RANK = 0.01  # under every heading that the file marks as one
_WORD = re.compile(r"[^\W\d]{2}")  # a chart leaves figures and single letters
_READ, _TOKENIZE = Reader(), ForgetfulTokenizer()
_Placed = tuple[Block, int | None]


def passages_of(blocks: Sequence[_Placed]) -> list[Passage]:
    """Each block comes with its page."""
    blocks = list(_with_call_outs_joined(blocks))
    mend = Mender(block.text for block, _ in blocks)
    read_rows, lists = RowReader(), Lists()
    outline = _Outline([block.rank for block, _ in blocks])
    passages: list[Passage] = []
    caption = ""
    for at, (block, page) in enumerate(blocks):
        if block.grid:
            grid = tuple(tuple(_indent(cell) + mend(cell) for cell in row) for row in block.grid)
            rows = read_rows(grid, outline.heading(), caption)
            passages += [row._replace(page=page) for row in rows]
            lists.start_section([])
            caption = ""
            continue
        mark, text = split_mark(block.text)
        text, rank, caption = mend(text), block.rank, ""
        if not _WORD.search(text) and not is_year(text):
            continue
        following = blocks[at + 1][0].text if at + 1 < len(blocks) else ""
        if following and not (rank or mark or block.column) and _could_be_heading(text):
            # A PDF shows its headings by their type, and its charts leave many short lines.
            is_likely = page is None or heads_list(text, following)
            rank = _GUESSED_RANK * (is_likely and not lists.takes_as_item(text))
        if rank:
            above = outline.open(text, rank, page)
            passages += [Passage(text, page, above)] * bool(_WORD.search(text))
            lists.start_section(outline.nearest())
        elif sentences := list(_sentences(text)):
            sentences = lists.led_in(mark, sentences, column := mend(block.column))
            if _could_be_caption(text) and not mark:
                caption = text.rstrip(":.")
            passages += [Passage(each, page, outline.heading(column)) for each in sentences]
    return passages


class _Outline:
    """The headings that are in force. The title is no parent, nor is one from an earlier page."""

    def __init__(self, ranks: list[float]) -> None:
        self._title_rank = max(ranks) if ranks and ranks.count(max(ranks)) == 1 else 0
        self._open: list[tuple[str, float, int | None]] = []

    def open(self, text: str, rank: float, page: int | None) -> str:
        """Gives what the new heading itself stands under."""
        self._open = [x for x in self._open if rank < x[1] != self._title_rank and x[2] == page]
        above = self.heading()
        self._open.append((text, rank, page))
        return above

    def nearest(self) -> list[str]:
        return [text for text, *_ in self._open[-2:]]

    def heading(self, column: str = "") -> str:
        """The nearest, after its column's heading or its parent if that is short."""
        *parent, own = [text.rstrip(":") for text in self.nearest()] or [""]
        parent = [column] if column else [x for x in parent if len(x.split()) <= _MAX_HEADING_WORDS]
        return " – ".join(filter(None, dict.fromkeys([*parent, own])))


def _with_call_outs_joined(blocks: Iterable[_Placed]) -> Iterator[_Placed]:
    """A lone figure, and the short caption after it. A PDF's are joined by their places."""
    figure = ""
    for (block, page), (after, _) in pairwise([*blocks, (Block(), None)]):
        is_caption = 0 < len(after.text.split()) <= _MAX_CAPTION_WORDS and not after.rank
        if figure:
            yield block._replace(text=f"{figure} {block.text}"), page
            figure = ""
        elif page is None and is_caption and is_call_out(block.text) and is_figure(block.text):
            figure = block.text
        else:
            yield block, page


def _could_be_caption(text: str) -> bool:
    if FINISHED.search(text):  # "Figures are in millions of euros."
        return len(text.split()) <= _MAX_HEADING_WORDS and bool(UNIT.search(text))
    return len(text.split()) <= _MAX_CAPTION_WORDS and not is_call_out(text.split()[0])


def _indent(cell: str) -> str:
    return " " * (len(cell) - len(cell.lstrip()))


def _could_be_heading(text: str) -> bool:
    is_short = len(text.split()) <= _MAX_HEADING_WORDS
    is_short = is_short and "|" not in text  # which parts the headings of columns
    return is_short and not text[0].islower() and (text[-1].isalnum() or text[-1] == ")")


def _sentences(text: str) -> Iterator[str]:
    reading = _READ(_TOKENIZE(text))
    for _, _, own in reading.segments:
        for at in range(0, len(own), _MAX_SENTENCE_WORDS):
            start, end = reading.span(own[at : at + _MAX_SENTENCE_WORDS])
            if _WORD.search(text, start, end):
                yield text[start:end]
