"""Bytes to text, however the file was saved."""

import codecs
import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import IO, Any

from spacy_factuality.text.errors import FactualityError

_BLOCK_BYTES = 65_536
_GZIP = b"\x1f\x8b"
PDF, ZIP, PARQUET = "a PDF", "a Word, Excel or zip file", "a Parquet file"
_SIGNATURES = {
    PDF: rb"(?s:.{0,1000}\n)?(?:\xef\xbb\xbf)?\s*%PDF-",
    ZIP: rb"PK\x03\x04",
    PARQUET: rb"PAR1\x15",
    "an old or encrypted Word or Excel file": rb"\xd0\xcf\x11\xe0",
    "an RTF file": rb"\{\\rtf",
}
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_UNMARKED_UTF_16 = ["utf_16_le", "utf_16_be"]
_ANY_MESS = 100.0  # tables and shorthand look like noise to the library
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_MAX_CONTROL_SHARE = 0.1
_NOT_TEXT = "This is a binary file, or text in a rare encoding, which --encoding can name."


class NotText(FactualityError):
    """The message gives the cause and the fix, and leaves the file's name to the caller."""


@contextmanager
def open_text(path: Path) -> Iterator[IO[str]]:
    with path.open("rb") as file:
        yield decode(unpacked(file))


def starts_like(path: Path, start: re.Pattern[str], longest_line: int = 10_000) -> bool:
    """Whether this is a text file whose first line, with a little more, matches `start`."""
    with suppress(OSError, NotText):
        if path.is_file():
            with open_text(path) as file:
                return bool(start.match(file.readline(longest_line) + file.read(1000)))
    return False


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Without their endings."""
    try:
        with open_text(path) as file:
            yield from enumerate((line.rstrip("\r\n") for line in file), 1)
    except NotText as error:
        raise FactualityError(f"{path}: {error}") from error


def unpacked(source: IO[bytes]) -> io.BufferedReader:
    """The content, gzipped or not, ready to `peek` at. `source` need not seek, and stays open."""
    stream = _joined(_blocks(source))
    if stream.peek().startswith(_GZIP):
        return _joined(_blocks(gzip.GzipFile(fileobj=stream)))
    return stream


def binary_kind(head: bytes) -> str | None:
    """What a file is, if its first bytes show that it is not plain text."""
    return next((kind for kind, start in _SIGNATURES.items() if re.match(start, head[:2048])), None)


def decode(source: IO[bytes], encoding: str | None = None) -> IO[str]:
    """Streams the text, with its line endings. A byte that does not fit becomes U+FFFD."""
    blocks = _blocks(source)
    first = next(blocks, b"")
    if kind := binary_kind(first):
        raise NotText(f"This is {kind}. Save it as plain text or CSV.")
    pieces = _decoded(chain([first], blocks), encoding)
    head = next(pieces, "").lstrip("\ufeff")
    if len(_CONTROLS.findall(head)) > _MAX_CONTROL_SHARE * len(head) + 1:
        raise NotText(_NOT_TEXT)
    content = (piece.encode(errors="replace") for piece in chain([head], pieces))
    return io.TextIOWrapper(_joined(content), "utf-8", newline="")


def _decoded(blocks: Iterator[bytes], encoding: str | None) -> Iterator[str]:
    # A file may be ASCII for megabytes, so the library gets the first block that is not UTF-8.
    while not encoding and (block := next(blocks, b"")):
        with suppress(UnicodeDecodeError):
            if b"\0" not in block:
                yield block.decode()
                continue
        encoding, blocks = _detect(block), chain([block], blocks)
    try:
        yield from codecs.iterdecode(blocks, encoding or "utf-8", "replace")
    except UnicodeError as error:
        raise NotText(f"This is not {encoding}: {error}. Give another --encoding.") from error


def _detect(block: bytes) -> str:
    from charset_normalizer import from_bytes, utils

    # Any short run of bytes passes for Chinese in UTF-16, but English in it is half zeros.
    names = _UNMARKED_UTF_16 if block.count(0) > len(block) / 4 else []
    # A page may name its own. One that says Latin-1 means Windows-1252, as browsers know.
    names = [*names, *{utils.any_specified_encoding(block) or "latin_1"} - {"latin_1"}]
    found = from_bytes(block, cp_isolation=_ENCODINGS + names, threshold=_ANY_MESS).best()
    if found is None:
        raise NotText(_NOT_TEXT)
    return found.encoding


def _blocks(source: IO[bytes] | gzip.GzipFile) -> Iterator[bytes]:
    """Each ends between two characters, so that it can be decoded alone."""
    try:
        while block := bytearray(source.read(_BLOCK_BYTES)):
            while not block[-2:].isascii() and len(block) < 16 * _BLOCK_BYTES:
                if not (more := source.read(4)):
                    break
                block += more
            yield bytes(block)
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise NotText("The gzip data is damaged or cut short. Copy the file again.") from error


def _joined(blocks: Iterator[bytes]) -> io.BufferedReader:
    return io.BufferedReader(_BlockStream(blocks), _BLOCK_BYTES)


class _BlockStream(io.RawIOBase):
    def __init__(self, blocks: Iterator[bytes]) -> None:
        self._blocks = filter(None, blocks)
        self._block = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if size := self._block.readinto(buffer):
            return size
        self._block = io.BytesIO(next(self._blocks, b""))
        return self._block.readinto(buffer)
