"""HTML, Markdown or Word as a report: its visible text, with headings and tables kept as such."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from spacy_factuality.readers.blocks import TOP_RANK, UNIT_WITH_POWER, Block, text_of
from spacy_factuality.readers.records import Document, Found
from spacy_factuality.readers.visible_text import VisibleText, paragraphs_in
from spacy_factuality.text.errors import FactualityError

_RANKS = {f"h{level}": TOP_RANK - level for level in range(1, 7)}
_MAX_CELL_WORDS, _MAX_SPAN, _MAX_CELLS = 40, 100, 500_000
_STAND_IN = "\ufdd0"  # no character, by Unicode's word
_NOTE_MARK = re.compile(r"[\[(]?(?:\d\d?(?:, ?\d\d?)*|[a-z*†‡]|\*+)[\])]?")
_INDENT_STYLE = re.compile(r"(?:padding-left|text-indent)\s*:\s*0*\.?[1-9]")


@dataclass
class _Table:
    captions: list[Block] = field(default_factory=list)
    row: int = -1
    width: int = 0  # of the row so far
    cells: dict[tuple[int, int], list[str]] = field(default_factory=dict)
    is_layout: bool = False


class ReportText(VisibleText):
    """Headings and tables are set aside when they end, and a numbered stand-in keeps the place."""

    def __init__(self) -> None:
        super().__init__()
        self._starts: list[tuple[int, Mapping[str, str]]] = []
        self._tables: list[_Table] = []
        self._set_aside: list[list[Block]] = []

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._starts.append((len(self._kept), attributes))
        if self._tables and (tag == "table" or tag in ("h1", "h2")):
            self._tables[-1].is_layout = True
        if tag == "table":
            self._tables.append(_Table())
        elif tag == "tr" and self._tables:
            self._tables[-1].row, self._tables[-1].width = self._tables[-1].row + 1, 0
        super().start(tag, attributes)

    def data(self, text: str) -> None:
        super().data(text.replace(_STAND_IN, ""))

    def end(self, tag: str) -> None:
        super().end(tag)
        start, attributes = self._starts.pop()
        table = self._tables[-1] if self._tables else None
        if tag == "sup":
            self._end_raised(start)
        elif tag == "caption" and table:
            table.captions = [Block(" ".join(self._text(start)))]
        elif tag in _RANKS and (not table or table.is_layout):
            self._stand_in(start, [Block(" ".join(self._text(start)), _RANKS[tag])])
        elif tag in ("td", "th") and table:
            self._add_cell(table, start, attributes)
        elif tag == "table" and table and not self._tables.pop().is_layout and table.cells:
            self._stand_in(start, [*table.captions, *_table_blocks(table.cells)])

    def found(self, file: str) -> Iterator[Found]:
        for each in super().found(file):
            if isinstance(each, Document):
                blocks = tuple(
                    block for text in each.text.split("\n\n") for block in self._blocks(text)
                )
                each = Document(text_of(blocks), file, blocks=blocks)
            yield each

    def _blocks(self, text: str) -> list[Block]:
        if _STAND_IN in text:
            return self._set_aside[int(text.split(_STAND_IN)[1])]
        return [Block(text)]

    def _text(self, start: int) -> list[str]:
        texts = map(self._without_boxes, paragraphs_in(["\f", *self._kept[start + 1 :]]))
        return [text_of(self._blocks(text)) for text in texts]

    def _stand_in(self, start: int, blocks: list[Block]) -> None:
        if start < len(self._kept):  # else it is hidden
            self._kept[start:] = [f"\f{_STAND_IN}{len(self._set_aside)}{_STAND_IN}\f"]
            self._set_aside.append(blocks)

    def _end_raised(self, start: int) -> None:
        if _NOTE_MARK.fullmatch(raised := "".join(self._text(start))):
            is_power = UNIT_WITH_POWER.search("".join(self._kept[max(start - 5, 0) : start]))
            self._kept[start:] = [raised] if is_power else []

    def _add_cell(self, table: _Table, start: int, attributes: Mapping[str, str]) -> None:
        while (table.row, table.width) in table.cells:
            table.width += 1
        texts = self._text(start)
        if texts and _INDENT_STYLE.search(attributes.get("style", "")) and not table.width:
            texts[0] = f" {texts[0]}"
        if "continues" in attributes:  # Word's way to span rows
            texts = table.cells.get((table.row - 1, table.width), [])
        down, across = (_span(attributes.get(name, "")) for name in ("rowspan", "colspan"))
        for row in range(table.row, table.row + down):
            for at in range(across):
                # What spans from the first column is a name or a group's heading, and no value.
                table.cells[row, table.width + at] = [] if at and not table.width else texts
        table.width += across
        if len(table.cells) > _MAX_CELLS:
            raise FactualityError(f"A table has over {_MAX_CELLS:,} cells. Split it.")


def _span(value: str) -> int:
    return min(int(value[:4]), _MAX_SPAN) or 1 if value.isdecimal() else 1


def _table_blocks(cells: dict[tuple[int, int], list[str]]) -> Iterator[Block]:
    """A table with lists or prose in its cells is read cell by cell."""
    rows: dict[int, dict[int, list[str]]] = {}
    for (row, at), texts in sorted(cells.items()):
        rows.setdefault(row, {})[at] = texts
    is_prose = len(rows) < 2 or any(
        len(" ".join(texts).split()) > _MAX_CELL_WORDS or any(t.startswith("- ") for t in texts)
        for texts in cells.values()
    )
    if not is_prose and max(map(len, rows.values())) > 1:
        texts_by_row = ([row.get(at, []) for at in range(max(row) + 1)] for row in rows.values())
        yield Block(grid=tuple(tuple(map(" ".join, row)) for row in texts_by_row))
        return
    header, *body = rows.values()
    names = {at: " ".join(texts) for at, texts in header.items()}
    if body and len(names) > 1 and all(len(name.split()) < 10 for name in names.values()):
        yield Block(" | ".join(filter(None, names.values())))
    else:
        names, body = {}, [header, *body]
    for at, texts in (cell for row in body for cell in row.items()):
        yield from (Block(text, column=names.get(at, "")) for text in texts)
