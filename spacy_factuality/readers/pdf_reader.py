"""PDF: a document a page."""

import re
from collections.abc import Iterator
from typing import IO

from spacy_factuality.readers.blocks import text_of
from spacy_factuality.readers.list_marks import BULLET
from spacy_factuality.readers.pdf_layout import Paragraph, Piece, bodies_and_margins, paragraphs_of
from spacy_factuality.readers.pdf_lines import read_pages
from spacy_factuality.readers.pdf_outline import outlined
from spacy_factuality.readers.pdf_tables import with_tables
from spacy_factuality.readers.records import Document, Found, Notice, Settings
from spacy_factuality.text.errors import FactualityError

_END_OF_SENTENCE = re.compile(r""".{0,500}?[.!?]["'”’)]*(?=\s+["“]?[A-Z]|$)""", re.DOTALL)
_COMPOUND = re.compile(r"(?<=[a-z\d][-\u2010\u2011])\n(?=[A-Z\d])")
_WRAP = re.compile(r"(?<!\w[-\u2010\u2011])\n")  # after a hyphen, the break shows a broken word
_MAX_LISTED_PAGES = 10


def read_pdf(file: IO[bytes], name: str, settings: Settings) -> Iterator[Found]:
    pages = read_pages(file)
    if not any(page.lines for page in pages) or all(page.is_picture for page in pages):
        if any(page.is_picture for page in pages):
            raise FactualityError(
                "This PDF is scanned: its pages are pictures, with no text. "
                "Run OCR on it first, with ocrmypdf for example."
            )
        raise FactualityError(
            "This PDF holds no text: it is blank, damaged, or scanned or drawn as shapes. "
            "Export it again, or run OCR on it."
        )
    faults = {
        "Pages that are scanned or only pictures were not read": [p.is_picture for p in pages],
        "Damaged pages were not read": [p.is_damaged for p in pages],
        "Pages with characters that cannot be decoded may need OCR": [p.is_garbled for p in pages],
    }
    for fault, flags in faults.items():
        if numbers := [str(number) for number, flag in enumerate(flags, 1) if flag]:
            more = ", …" if len(numbers) > _MAX_LISTED_PAGES else "."
            yield Notice(name, None, f"{fault}: {', '.join(numbers[:_MAX_LISTED_PAGES])}{more}")
    if settings.as_report:
        pages = [page._replace(lines=with_tables(page.lines)) for page in pages]
    bodies, margins = zip(*bodies_and_margins(pages), strict=True)
    pieces: list[list[Piece]] = [[] for _ in pages]
    for paragraph in paragraphs_of(bodies):
        for piece in _by_page(paragraph):
            text = _WRAP.sub(" ", _COMPOUND.sub("", piece.text))
            pieces[piece.page - 1].append(piece._replace(text=text))
    if settings.as_report:
        for number, blocks in enumerate(outlined(pieces), 1):
            yield Document(text_of(blocks), name, fields={"page": number}, blocks=tuple(blocks))
        return
    for number, (page, own, running) in enumerate(zip(pages, pieces, margins, strict=True), 1):
        middle = (page.top + page.bottom) / 2
        texts = [
            *(line.text for line in running if line.top < middle),
            *(re.sub(f"^{BULLET}", "- ", piece.text) for piece in own),
            *(line.text for line in running if line.top >= middle),
        ]
        yield Document("\n\n".join(texts), name, fields={"page": number})


def _by_page(paragraph: Paragraph) -> Paragraph:
    """A sentence stays whole, on the page where it starts, lest a "not" be left behind."""
    parts = paragraph[:1]
    for text, page, lines in paragraph[1:]:
        earlier = parts[-1]
        end = _END_OF_SENTENCE.match(text)
        carried = len(text) if page == earlier.page else end.end() if end else 0
        parts[-1] = earlier._replace(text=f"{earlier.text}\n{text[:carried]}".rstrip())
        if rest := text[carried:].lstrip():
            parts.append(Piece(rest, page, lines))
    return parts
