"""From a report's blocks to the sentences, list items and rows that can be evidence."""

import re
from collections.abc import Iterator, Sequence

from spacy_factuality.claims.reading.lists import FINISHED, Lists, split_mark
from spacy_factuality.claims.reading.rows import RowReader
from spacy_factuality.claims.reading.typography import Mender
from spacy_factuality.claims.records import Passage
from spacy_factuality.component.segments import Reader
from spacy_factuality.component.tokenizing import ForgetfulTokenizer
from spacy_factuality.readers.blocks import Block, is_year

_MAX_SENTENCE_WORDS = 150  # a longer one is a table, or has lost its punctuation
_MAX_HEADING_WORDS, _MAX_CAPTION_WORDS = 8, 20
_GUESSED_RANK = 0.01  # under every heading that the file marks as one
_WORD = re.compile(r"[^\W\d]{2}")  # a chart leaves figures and single letters
_READ = Reader()


def passages_of(blocks: Sequence[tuple[Block, int | None]]) -> list[Passage]:
    """Each block comes with its page."""
    mend = Mender(block.text for block, _ in blocks)
    tokenize, read_rows, lists = ForgetfulTokenizer(), RowReader(), Lists()
    passages: list[Passage] = []
    headings: list[Block] = []
    ranks = [block.rank for block, _ in blocks if block.rank]
    title_rank = max(ranks) if ranks and ranks.count(max(ranks)) == 1 else 0  # it is no parent
    caption = ""
    for at, (block, page) in enumerate(blocks):
        if block.grid:
            grid = tuple(tuple(_indent(cell) + mend(cell) for cell in row) for row in block.grid)
            rows = read_rows(grid, _joined(headings) + f" – {caption}" * bool(caption))
            passages += [
                row._replace(page=page) for row in rows if _WORD.search(row.text + row.heading)
            ]
            lists.start_section([])
            continue
        mark, text = split_mark(block.text)
        text, rank, caption = mend(text), block.rank, ""
        if not _WORD.search(text) and not is_year(text):
            continue
        if page is None and not (rank or mark) and at + 1 < len(blocks):
            rank = _GUESSED_RANK * (_could_be_heading(text) and not lists.takes_as_item(text))
        if rank:
            headings = [each for each in headings if rank < each.rank != title_rank]
            sentences = [text] * bool(_WORD.search(text))
            passages += [Passage(each, page, _joined(headings)) for each in sentences]
            headings.append(Block(text, rank))
            lists.start_section([each.text for each in headings])
        elif sentences := list(_sentences(text, tokenize)):
            if lead_in := lists.lead_in(mark, sentences, column := mend(block.column)):
                sentences[0] = f"{lead_in} {sentences[0]}"
            elif len(text.split()) <= _MAX_CAPTION_WORDS and not FINISHED.search(text):
                caption = text.rstrip(":")
            heading = _joined([Block(column), *headings[-1:]] if column else headings)
            passages += [Passage(sentence, page, heading) for sentence in sentences]
    return passages


def _indent(cell: str) -> str:
    return " " * (len(cell) - len(cell.lstrip()))


def _joined(headings: Sequence[Block]) -> str:
    """The nearest, after its parent if that is short."""
    texts = [heading.text.rstrip(":") for heading in headings[-2:]]
    parent = [text for text in texts[:-1] if len(text.split()) <= _MAX_HEADING_WORDS]
    return " – ".join(dict.fromkeys([*parent, *texts[-1:]]))


def _could_be_heading(text: str) -> bool:
    is_short = len(text.split()) <= _MAX_HEADING_WORDS
    return is_short and not text[0].islower() and (text[-1].isalnum() or text[-1] == ")")


def _sentences(text: str, tokenize: ForgetfulTokenizer) -> Iterator[str]:
    reading = _READ(tokenize(text))
    for _, _, own in reading.segments:
        for at in range(0, len(own), _MAX_SENTENCE_WORDS):
            start, end = reading.span(own[at : at + _MAX_SENTENCE_WORDS])
            if _WORD.search(text, start, end):
                yield text[start:end]
