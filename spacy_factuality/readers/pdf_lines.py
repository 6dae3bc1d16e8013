"""A PDF's lines of text, with their places on the page."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from statistics import median_low
from typing import IO, Any, NamedTuple

from spacy_factuality.io.extras import needing_extra
from spacy_factuality.readers.blocks import UNIT_WITH_POWER, Grid, is_call_out, is_figure
from spacy_factuality.text.errors import FactualityError

with needing_extra("reports", "Reading a PDF"):
    import pypdfium2 as pdfium
    import pypdfium2.raw as raw

MAX_PDF_PAGES, MAX_PDF_CHARACTERS = 2_000, 5_000_000
_DAMAGED = "This PDF is damaged or cut short. Download or export it again."
_ENCRYPTED = "This PDF is encrypted. Open it with its password, and save a copy without one."
_LINE_END_HYPHENS = "\x02\xad\ufffe"  # as PDFium gives them
# Gaps in line heights. One between the two may be a gutter, or a space in justified text.
_NARROWEST_GUTTER, _WIDEST_SPACE = 0.8, 3.0
_WIDEST_SPACE_IN_NUMBER = 0.45
_IN_FIGURES = "0123456789%"
_MIN_COLUMN_LINES = 3
_ITEM_MARK = re.compile(r"\W|[\ue000-\uf8ff]|\(?\w{1,2}[.)]")
_BOLD_FONT = re.compile(rb"bold|black|heavy|demi", re.IGNORECASE)
_NOTE_MARKS = "0123456789abcdef,*†‡#^()[]"
_START_OF_ORDINAL = re.compile(r"\d[nr]$")
_MAX_SHAPES, _WIDEST_DOT = 5_000, 8  # the second in points
_SAMPLES = 50
_MAX_UNMAPPED_SHARE = 0.1  # bullets and icons often have no letter behind them
_NO_LETTER = "[\0-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]"
_BROKEN_WORD = re.compile(f"(?:[a-z]|{_NO_LETTER}){_NO_LETTER}|{_NO_LETTER}[a-z]")


@dataclass(eq=False, slots=True)
class Line:
    """`top` and `bottom` grow down the page, as it is read.

    Attributes:
        characters: The indexes of its first and last, on the page.
        size: Its font's, in points.
        weight: Its font's, where 400 is regular and 700 bold.
        parts: What it was joined from, over gaps that may part a table's cells.
        grid: The table that it stands for.
    """

    text: str
    left: float
    right: float
    top: float
    bottom: float
    characters: tuple[int, int] = (0, 0)
    size: float = 0
    weight: int = 0
    parts: tuple["Line", ...] = ()
    grid: Grid = ()

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def middle(self) -> float:
        return (self.top + self.bottom) / 2

    def shared_width(self, other: "Line") -> float:
        return min(self.right, other.right) - max(self.left, other.left)

    def shared_height(self, other: "Line") -> float:
        return min(self.bottom, other.bottom) - max(self.top, other.top)

    def is_level(self, other: "Line") -> bool:
        return self.shared_height(other) >= min(self.height, other.height) / 2


def merged(lines: Sequence[Line]) -> Line:
    """One box round them all, in the font of the longest."""
    return replace(
        max(lines, key=lambda line: len(line.text)),
        text=" ".join(line.text for line in lines),
        left=min(line.left for line in lines),
        right=max(line.right for line in lines),
        top=min(line.top for line in lines),
        bottom=max(line.bottom for line in lines),
    )


class Page(NamedTuple):
    lines: list[Line]
    top: float
    bottom: float
    is_picture: bool = False
    is_garbled: bool = False
    is_damaged: bool = False


def read_pages(file: IO[bytes]) -> list[Page]:
    try:
        document = pdfium.PdfDocument(file)
    except pdfium.PdfiumError as error:
        locked = raw.FPDF_GetLastError() in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise FactualityError(_ENCRYPTED if locked else _DAMAGED) from error
    with closing(document):
        if len(document) > MAX_PDF_PAGES:
            raise FactualityError(f"This PDF has over {MAX_PDF_PAGES:,} pages. Split it.")
        pages, room = [], MAX_PDF_CHARACTERS
        for number in range(len(document)):
            try:
                with closing(document[number]) as page, closing(page.get_textpage()) as text:
                    if (room := room - text.count_chars()) < 0:
                        raise FactualityError(
                            f"This PDF has over {MAX_PDF_CHARACTERS:,} characters. Split it."
                        )
                    pages.append(_read_page(page, text))
            except pdfium.PdfiumError:
                pages.append(Page([], 0, 0, is_damaged=True))
    if all(page.is_damaged for page in pages):
        raise FactualityError(_DAMAGED)
    return pages


def _read_page(page: Any, text: Any) -> Page:
    count = text.count_chars()
    samples = range(0, count, count // _SAMPLES + 1)
    angles = [raw.FPDFText_GetCharAngle(text.raw, index) for index in samples]
    turns = median_low([round(angle / (math.pi / 2)) % 4 for angle in angles] or [0])
    pieces = list(_pieces(_characters(text, count, turns), text.raw))
    for piece in pieces:
        sizes, weights = zip(*(_font(text.raw, index) for index in piece.characters), strict=True)
        piece.size, piece.weight = max(sizes), min(weights)
    lines = _rejoined(pieces)
    _add_bullets(lines, _dots(page, turns))
    bounds: tuple[float, float, float, float] = page.get_bbox()
    _, _, top, bottom = _upright(*bounds, turns)
    # A scan may have a page number or a stamp in real text.
    is_bare = sum(len(line.text.split()) for line in lines) < 5
    is_picture = is_bare and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    unmapped = sum(raw.FPDFText_HasUnicodeMapError(text.raw, index) == 1 for index in samples)
    is_garbled = unmapped > _MAX_UNMAPPED_SHARE * len(samples) or any(
        _BROKEN_WORD.search(line.text) for line in lines
    )
    return Page(lines, top, bottom, is_picture, is_garbled)


def _font(handle: Any, index: int) -> tuple[float, int]:
    name, scale = ctypes.create_string_buffer(128), raw.FS_MATRIX()
    raw.FPDFText_GetFontInfo(handle, index, name, len(name), None)
    raw.FPDFText_GetMatrix(handle, index, scale)
    size = raw.FPDFText_GetFontSize(handle, index) * math.hypot(scale.c, scale.d)
    weight = 700 if _BOLD_FONT.search(name.value) else raw.FPDFText_GetFontWeight(handle, index)
    return round(abs(size), 1), max(weight, 400)


def _dots(page: Any, turns: int) -> list[Line]:
    """Small shapes that are as wide as they are high."""
    dots, edges = [], [ctypes.c_float() for _ in range(4)]
    for index in range(min(raw.FPDFPage_CountObjects(page.raw), _MAX_SHAPES)):
        shape = raw.FPDFPage_GetObject(page.raw, index)
        if raw.FPDFPageObj_GetType(shape) == raw.FPDF_PAGEOBJ_PATH:
            raw.FPDFPageObj_GetBounds(shape, *edges)
            left, bottom, right, top = (edge.value for edge in edges)
            if 1 < top - bottom < _WIDEST_DOT and 0.8 < (right - left) / (top - bottom) < 1.25:
                dots.append(Line("•", *_upright(left, bottom, right, top, turns)))
    return dots


def _add_bullets(lines: list[Line], dots: list[Line]) -> None:
    """Browsers and design programs draw them as shapes."""
    for line in lines if dots else ():
        if line.text[0].isalnum() and not is_figure(line.text):
            for dot in dots:
                is_beside = line.top < dot.top and dot.bottom < line.bottom
                if is_beside and 0 < line.left - dot.right < 2 * line.height > 4 * dot.height:
                    line.text, line.left = f"• {line.text}", dot.left
                    break


def _upright(
    left: float, bottom: float, right: float, top: float, turns: int
) -> tuple[float, float, float, float]:
    """A PDF box as left, right, top and bottom, for text that is turned clockwise."""
    box = (left, right, -top, -bottom)
    for _ in range(turns):
        box = (box[2], box[3], -box[1], -box[0])
    return box


def _characters(text: Any, count: int, turns: int) -> Iterator[Line]:
    """Each has a space before it if the PDF has one there."""
    handle, box, space = text.raw, raw.FS_RECTF(), ""
    for index in range(count):
        code = raw.FPDFText_GetUnicode(handle, index)
        character = chr(code) if 0 < code < 0x110000 else "\ufffd"
        if character.isspace():
            # PDFium also breaks the line at a subscript.
            space = space if character in "\r\n" else " "
        elif raw.FPDFText_GetLooseCharBox(handle, index, box):
            shown = "-" if character in _LINE_END_HYPHENS else character
            place = _upright(box.left, box.bottom, box.right, box.top, turns)
            yield Line(space + shown, *place, (index, index))
            space = ""


def _pieces(characters: Iterator[Line], handle: Any) -> Iterator[Line]:
    """Runs of characters with no gap that could be a gutter."""
    piece = None
    for character in characters:
        in_figures = piece and piece.text[-1] in _IN_FIGURES and character.text[-1].isdigit()
        gap = _WIDEST_SPACE_IN_NUMBER if in_figures else _NARROWEST_GUTTER
        if piece and _follows(piece, character, gap):
            if not _is_footnote_mark(piece, character, handle):
                is_apart = character.left - piece.right > piece.height / 5
                is_bullet = len(piece.text) == 1 and not piece.text.isalnum()
                piece.text += f" {character.text[-1]}" if is_apart else character.text
                piece.characters = piece.characters[0], character.characters[1]
                if is_bullet or (character.height > piece.height and len(piece.text) < 4):
                    piece.top, piece.bottom = character.top, character.bottom
                    piece.characters = character.characters
            piece.right = max(piece.right, character.right)
        else:
            if piece:
                yield piece
            piece = character
            piece.text = piece.text.lstrip()
    if piece:
        yield piece


def _follows(line: Line, other: Line, widest_gap: float) -> bool:
    height = max(line.height, other.height)
    return line.is_level(other) and -2 * height <= other.left - line.right <= widest_gap * height


def _is_footnote_mark(line: Line, character: Line, handle: Any) -> bool:
    """It would turn 2022 into 20221."""
    return (
        character.height < 0.88 * line.height
        and character.bottom < line.bottom - line.height / 5
        and character.text[-1] in _NOTE_MARKS
        and not (character.text in "23" and UNIT_WITH_POWER.search(line.text[-30:]))
        and not _START_OF_ORDINAL.search(line.text)
        # A ligature's letters have small boxes too.
        and _font(handle, character.characters[0])[0] < _font(handle, line.characters[0])[0]
    )


def _rejoined(pieces: list[Line]) -> list[Line]:
    """A gap is a gutter only where other lines start at the same place."""
    starts = Counter(round(piece.left) for piece in pieces)
    lines: list[Line] = []
    for piece in pieces:
        if lines and _follows(last := lines[-1], piece, _WIDEST_SPACE):
            is_item = _ITEM_MARK.fullmatch(last.text)
            are_figures = is_call_out(last.text) and is_call_out(piece.text)
            if is_item or (starts[round(piece.left)] < _MIN_COLUMN_LINES and not are_figures):
                lines[-1] = replace(
                    piece if is_item else last,
                    text=f"{last.text} {piece.text}",
                    left=last.left,
                    right=piece.right,
                    parts=(*(last.parts or [last]), piece),
                )
                continue
        lines.append(piece)
    return lines
