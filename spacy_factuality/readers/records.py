"""What a reader takes and gives."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from typing import Any

from spacy_factuality.readers.blocks import Block

MAX_DOCUMENT_CHARACTERS = 1_000_000
MAX_ROW_CHARACTERS = 16_000_000  # a row's other fields and its escapes count too
MAX_FILE_BYTES = 500_000_000  # of a Word or Excel file once unpacked, and of a piped file's copy
_MAX_QUOTED, _MAX_QUOTED_CHARACTERS = 10, 80


@dataclass(frozen=True)
class Settings:
    """How to read, where a file does not say.

    Attributes:
        suffix: The ending to go by, in place of the file's own.
        header: The line of a table's header, or 0 for none.
        text_names: Columns that are the text without a guess.
        flags: Those that the command has, for a message to offer.
        as_report: Whether to give `blocks`, and leave out running heads and page numbers.
    """

    column: str | None = None
    encoding: str | None = None
    suffix: str | None = None
    header: int | None = None
    text_names: tuple[str, ...] = ("text",)
    flags: tuple[str, ...] = ()
    max_characters: int = MAX_DOCUMENT_CHARACTERS
    as_report: bool = False


def _place(file: str, line: int | None, unit: str) -> str:
    return file if line is None else f"{file}, {unit} {line}"


@dataclass(frozen=True)
class Document:
    """A whole file, a page, or the row that starts on `line` with its other `fields`."""

    text: str
    file: str = ""
    line: int | None = None
    fields: dict[str, Any] = field(default_factory=dict)
    unit: str = "line"  # what `line` counts
    blocks: tuple[Block, ...] = ()  # the text with its structure, where that is asked for and known

    @property
    def place(self) -> str:
        return _place(self.file, self.line, self.unit)

    @property
    def is_row(self) -> bool:
        return self.line is not None

    def fields_beside(self, taken: Container[str]) -> dict[str, Any]:
        """The fields, with "input_" before each name that the output needs for itself."""
        renamed = {}
        for name, value in self.fields.items():
            new_name = name
            while new_name in taken or (new_name != name and new_name in self.fields):
                new_name = f"input_{new_name}"
            renamed[new_name] = value
        return renamed


@dataclass(frozen=True)
class _Message:
    file: str
    line: int | None
    cause: str
    unit: str = "line"

    def __str__(self) -> str:
        return f"{_place(self.file, self.line, self.unit)}: {self.cause}"


class Failure(_Message):
    """A file or row that could not be read."""


class Notice(_Message):
    """A guess, or words that were left out."""


Found = Document | Failure | Notice


def quoted(texts: Iterable[str]) -> str:
    """The first few, for a message."""
    texts = list(dict.fromkeys(" ".join(text.split()) for text in texts))
    room, more = _MAX_QUOTED_CHARACTERS, len(texts) - _MAX_QUOTED
    shown = [f"'{text[:room]}{'…' * (len(text) > room)}'" for text in texts[:_MAX_QUOTED]]
    return ", ".join(shown) + f" and {more:,} more" * (more > 0)
