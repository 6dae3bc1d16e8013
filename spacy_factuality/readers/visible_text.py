"""From HTML's tags and text to what the page asserts, as plain text.

Markdown and Word are put into the same tags, so that all three are read alike.
"""

import re
from collections.abc import Iterator, Mapping

from markdown_it.common.html_blocks import block_names

from spacy_factuality.readers.records import Document, Found, Notice, quoted
from spacy_factuality.text.errors import FactualityError

TICKED, UNTICKED = "☑", "☐"
MAX_DEPTH = 2000  # the parser's time for each stray end tag grows with the depth
BLOCKS = frozenset([*block_names, "pre", "button", "select", "textarea", "text"]) - {
    "link",
    "param",
}
_MAX_INDENT = 9
_CODE = frozenset(["script", "style", "template", "rp", "rt"])
_STRUCK = frozenset(["s", "del", "strike"])
_STRUCK_STYLE = re.compile(r"text-decoration[\w-]*\s*:[^;]*line-through", re.IGNORECASE)
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_SPACE = re.compile(r"[\t-\r\x1c-\x20]+")
# Marks in the text while it is collected. No text holds them, as they count as space above.
_INDENT, _BLOCK, _RAISED, _ITEM, _ROW, _CELL = "\v", "\f", "\x1c", "\x1d", "\x1e", "\x1f"
_MARKS = {"li": _ITEM, "tr": _ROW, "td": _CELL, "th": _CELL, "sup": _RAISED, "br": "\n"}
_BOXES = f"{TICKED}{UNTICKED}☒"
_GAP = re.compile("[ \xa0\n\v\f\x1d-\x1f]+")
_EDGE = "[\f\x1d-\x1f]"
_ANSWER = r"yes|no|none|nil|absent|present|negative|positive|denied|unknown|not \w+"
_ANSWER_CELL = re.compile(rf":?{_CELL}(?=(?:{_ANSWER})\.?{_EDGE})", re.IGNORECASE)
_TASK = re.compile(rf"(?<=[{_ITEM}{_INDENT}])\[([ xX])\] ")


class VisibleText:
    """Takes balanced tags, as the target of an lxml parser does."""

    def __init__(self) -> None:
        self._kept = [_ROW]
        self._asides: list[str] = []
        self._open_items = 0
        self._left_out: dict[str, list[str]] = {"Struck out": [], "Hidden": [], "Not ticked": []}
        # For each open tag: where its text goes, and whether its line breaks count.
        self._open: list[tuple[list[str], bool]] = [(self._kept, False)]

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self._open) > MAX_DEPTH:
            raise FactualityError(f"This page is nested too deeply: over {MAX_DEPTH:,} levels.")
        outer, keeps_lines = self._open[-1]
        into, style = outer, attributes.get("style", "")
        if tag in _CODE:
            into = []
        elif tag in ("html", "body"):
            pass  # some pages hide themselves until their script has run
        elif outer is self._kept or outer is self._asides:
            if tag in _STRUCK or _STRUCK_STYLE.search(style):
                into = self._left_out["Struck out"]
            elif tag == "noscript" or "hidden" in attributes or _HIDDEN_STYLE.search(style):
                into = self._left_out["Hidden"]
            elif tag in ("aside", "img"):  # it would cut the sentence in which it stands
                into = self._asides
        if into is not outer:
            into.append(_ROW)
        into.append(_MARKS.get(tag, _BLOCK * (tag in BLOCKS)))
        self._open.append((into, keeps_lines or tag in ("pre", "textarea") or "pre-" in style))
        if tag == "li":
            into.append(_INDENT * min(self._open_items, _MAX_INDENT))
            self._open_items += 1
        elif tag == "img":
            self.data(attributes.get("alt", ""))
        elif tag == "input":
            self._read_input(attributes)

    def _read_input(self, attributes: Mapping[str, str]) -> None:
        kind = attributes.get("type", "text").lower()
        if kind in ("checkbox", "radio"):
            self.data(f" {TICKED if 'checked' in attributes else UNTICKED} ")
        elif kind == "text":
            self.data(f" {attributes.get('value', '')} ")

    def end(self, tag: str) -> None:
        into, _ = self._open.pop()
        self._open_items -= tag == "li"
        into.append(_ROW if tag in ("li", "tr") else _BLOCK * (tag in BLOCKS))

    def data(self, text: str) -> None:
        into, keeps_lines = self._open[-1]
        lines = text.splitlines(keepends=True) if keeps_lines else [text]
        into += [
            _SPACE.sub(" ", line) + "\n" * (keeps_lines and line[-1] in "\r\n") for line in lines
        ]

    def close(self) -> None:
        """lxml calls it."""

    def found(self, file: str) -> Iterator[Found]:
        blocks = map(self._without_boxes, paragraphs_in([*self._kept, *self._asides]))
        text = "\n\n".join(block for block in blocks if block.strip("- "))
        for reason, pieces in self._left_out.items():
            if blocks_left_out := list(paragraphs_in(pieces)):
                yield Notice(file, None, f"{reason}, so left out: {quoted(blocks_left_out)}.")
        yield Document(text, file)

    def _without_boxes(self, block: str) -> str:
        """A box stands before its words, unless the line starts with none and ends with one."""
        if not any(box in block for box in _BOXES):
            return block
        mark, kept = "".join(re.findall("^ *- ", block)), []
        for line in block.removeprefix(mark).split("\n"):
            parts = re.split(f"([{_BOXES}])", line)
            follows = line[-1] in _BOXES and line[0] not in _BOXES
            boxes = [*parts[1::2], ""] if follows else ["", *parts[1::2]]
            chosen: list[str] = []
            for box, words in zip(boxes, parts[::2], strict=True):
                if box == UNTICKED:
                    self._left_out["Not ticked"] += [_ROW, words]
                else:
                    chosen += words.split()
            kept.append(" ".join(chosen))
        return mark + "\n".join(filter(None, kept))


def paragraphs_in(pieces: list[str]) -> Iterator[str]:
    text = re.sub(f"{_RAISED}(?=(?:st|nd|rd|th)\\b)", "", "".join(pieces)).replace(_RAISED, " ")
    text = _GAP.sub(_widest, f"{text}{_ROW}")
    text = _TASK.sub(lambda box: f"{UNTICKED if box[1] == ' ' else TICKED} ", text)
    # A cell that is only an answer belongs with the one before it.
    text = _ROW.join(map(_with_boxes_joined, _ANSWER_CELL.sub(": ", text).split(_ROW)))
    text = re.sub(f"{_ITEM}({_INDENT}*)", lambda item: f"{_ROW}{'  ' * len(item[1])}- ", text)
    return filter(None, re.split(_EDGE, text))


def _with_boxes_joined(row: str) -> str:
    """A box in a cell of its own is for the whole row, and each of several for its neighbour."""
    cells = row.split(_CELL)
    boxes = [cell for cell in cells if len(cell) == 1 and cell in _BOXES]
    if boxes == [UNTICKED]:
        return " ".join([UNTICKED, *row.replace(UNTICKED, "").split()])
    return " ".join(cells) if len(boxes) > 1 else row


def _widest(gap: re.Match[str]) -> str:
    marks = gap[0]
    if marks == " ":
        return marks
    if marks.rfind(_ITEM) > marks.rfind(_ROW):
        return _ITEM + _INDENT * marks.rpartition(_ITEM)[2].count(_INDENT)
    breaks = [mark for mark in (_ROW, _CELL, _BLOCK, "\n") if mark in marks]
    return _BLOCK if breaks == ["\n"] and marks.count("\n") > 1 else [*breaks, " "][0]
