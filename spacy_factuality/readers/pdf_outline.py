"""Which of a PDF's paragraphs are headings, by how their type differs from the body's."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from spacy_factuality.readers.blocks import Block, is_call_out
from spacy_factuality.readers.list_marks import BULLET, ITEM_MARK
from spacy_factuality.readers.pdf_layout import Piece
from spacy_factuality.readers.pdf_lines import Line

_MAX_HEADING_WORDS = 18
_MIN_BODY_CHARACTERS = 400
_NO_HEADING = re.compile(rf"^(?:{BULLET}|[-–] |[a-z]+\b)|[.;,][\"”’)]*$|^.?$")
_NOTE_NUMBER = re.compile(r"^\d\d? (?=[‘“\"]|FY|[A-Z][a-z])(?=.*\.$)")
_Font = tuple[float, int]


def outlined(pages: Sequence[list[Piece]]) -> Iterator[list[Block]]:
    usual = _body_font(piece for page in pages for piece in page)
    for page in pages:
        prose = [piece for piece in page if len(piece.text.split()) > _MAX_HEADING_WORDS]
        has_body = sum(len(piece.text) for piece in prose) >= _MIN_BODY_CHARACTERS
        size, weight = max(usual[0], _body_font(prose)[0] * has_body), usual[1]
        blocks = {
            piece.lines[0]: Block(
                _text(piece, size), _rank(piece, size, weight), grid=piece.lines[0].grid
            )
            for piece in page
        }
        yield _with_columns(blocks)


def _body_font(pieces: Iterable[Piece]) -> _Font:
    fonts: Counter[_Font] = Counter()
    for line in (line for piece in pieces for line in piece.lines):
        fonts[line.size, line.weight] += len(line.text)
    return max(fonts, key=fonts.__getitem__, default=(0, 0))


def _text(piece: Piece, body_size: float) -> str:
    """A footnote's number would pass for a figure."""
    is_small = 0 < piece.lines[0].size < 0.9 * body_size
    return _NOTE_NUMBER.sub("", piece.text) if is_small else piece.text


def _rank(piece: Piece, body_size: float, body_weight: int) -> float:
    text = piece.text
    if len(text.split()) > _MAX_HEADING_WORDS or _NO_HEADING.search(text) or is_call_out(text):
        return 0
    size = min(line.size for line in piece.lines)
    is_bold = all(line.weight >= body_weight + 100 for line in piece.lines)
    is_capitals = text.isupper() and len(text) > 5
    stands_out = size > 1.15 * body_size or (size > 0.9 * body_size and (is_bold or is_capitals))
    return stands_out * (size + 0.02 * is_bold + 0.01 * is_capitals)


def _with_columns(blocks: dict[Line, Block]) -> list[Block]:
    """Headings side by side over lists head the columns of a table of text.

    That is read section by section, as its subheadings stand in one column and hold for all.
    """
    headings = sorted((line for line in blocks if blocks[line].rank), key=lambda line: line.left)
    for first in headings:
        rank = blocks[first].rank
        heads = [line for line in headings if blocks[line].rank == rank and line.is_level(first)]
        if rank and len(heads) > 1 and first is heads[0]:
            ends = [x.top for x in headings if x.top > first.bottom and blocks[x].rank >= rank]
            blocks = _in_columns(blocks, heads, min(ends, default=float("inf")))
    return [block for block in blocks.values() if block.text or block.grid]


def _in_columns(blocks: dict[Line, Block], heads: list[Line], end: float) -> dict[Line, Block]:
    first = heads[0]
    head_of = {
        line: next((head for head in heads[::-1] if head.left < line.left + head.height), first)
        for line in blocks
        if first.middle < line.top < end and line.right > first.left
    }
    sections = [line for line in head_of if blocks[line].rank]
    items = {line for line in head_of if ITEM_MARK.match(line.text)}
    is_lists = 2 * len(items) > len(head_of) - len(sections)
    if not is_lists or {head_of[line] for line in sections} != {first}:
        return blocks
    tops = sorted(line.top for line in sections)
    table = dict.fromkeys(heads, Block())
    table[first] = Block(" | ".join(blocks[head].text for head in heads))
    for line in sorted(head_of, key=lambda x: (bisect_right(tops, x.middle), head_of[x].left)):
        table[line] = blocks[line]._replace(column=blocks[head_of[line]].text * (line in items))
    before = takewhile(lambda line: line not in table, blocks)
    return {line: blocks[line] for line in before} | table | (blocks | table)
