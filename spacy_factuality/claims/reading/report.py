"""A report's sentences, whatever its file is."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from spacy_factuality.claims.reading.paragraphs import text_blocks
from spacy_factuality.claims.reading.passages import passages_of
from spacy_factuality.claims.records import MAX_REPORT_CHARACTERS, Passage
from spacy_factuality.readers.blocks import TOP_RANK, Block
from spacy_factuality.readers.inputs import Inputs
from spacy_factuality.readers.records import Document, Failure, Settings
from spacy_factuality.text.errors import FactualityError


def report_inputs(paths: Sequence[Path], encoding: str | None = None) -> Inputs:
    settings = Settings(encoding=encoding, max_characters=MAX_REPORT_CHARACTERS, as_report=True)
    return Inputs(paths, settings)


def read_report(documents: Iterable[Document | Failure], name: str) -> list[Passage]:
    """A file's pages or rows are one report, so a failure in any of them is the report's."""
    blocks: list[tuple[Block, int | None]] = []
    size = 0
    for document in documents:
        if isinstance(document, Failure):
            raise FactualityError(str(document))
        if (size := size + len(document.text)) > MAX_REPORT_CHARACTERS:
            raise FactualityError(
                f"{name}: This text has over {MAX_REPORT_CHARACTERS:,} characters. Split it."
            )
        page = None if document.is_row else document.fields.get("page")
        if document.blocks and (sheet := document.fields.get("sheet")):
            blocks.append((Block(sheet, TOP_RANK), None))
        for block in document.blocks or text_blocks(document.text):
            has_lines = document.blocks and page is None and "\n" in block.text and not block.rank
            parts = text_blocks(block.text) if has_lines else [block]
            blocks += [(part._replace(column=block.column), page) for part in parts]
    if not (passages := passages_of(blocks)):
        raise FactualityError(f"{name}: This file holds no text.")
    return passages
