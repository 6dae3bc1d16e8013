"""Turn a file into a stream of chunks, gunzipping it if it is gzipped."""

import gzip
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain

from mining.errors import MiningError
from mining.tally import Tally

CHUNK_BYTES = 256 * 1024
GZIP_MAGIC = b"\x1f\x8b\x08"
_OTHER_FORMATS = {
    b"PK\x03\x04": "a zip file",
    b"\x28\xb5\x2f\xfd": "Zstandard-compressed",
    b"\xfd7zXZ": "xz-compressed",
    b"%PDF-": "a PDF",
    b"PAR1": "a Parquet file",
    **{b"BZh%d1AY" % level: "bzip2-compressed" for level in range(1, 10)},
}
# zlib copies the input that is left over when a member ends, so it gets small pieces.
_PIECE_BYTES = 16 * 1024


class DamagedGzipError(Exception):
    """ISA-L gave up on a file. zlib, which can step over the damage, should read it instead."""


def peek(chunks: Iterable[bytes], size: int) -> tuple[bytes, Iterator[bytes]]:
    """At least the first `size` bytes, if there are so many, and the whole stream again."""
    chunks = iter(chunks)
    head = b""
    while len(head) < size and (chunk := next(chunks, None)) is not None:
        head += chunk
    return head, chain([head], chunks)


def decompress(chunks: Iterable[bytes], engine: str, tally: Tally) -> Iterator[bytes]:
    """`engine` is "isal" or "zlib". The content decides whether to gunzip, not the file's name."""
    head, chunks = peek(chunks, 8)
    if head.startswith(GZIP_MAGIC):
        chunks = _with_isal(chunks) if engine == "isal" else _with_zlib(chunks, tally)
        head, chunks = peek(chunks, 8)
    for magic, description in _OTHER_FORMATS.items():
        if head.startswith(magic):
            raise MiningError(f"it is {description}: give WET, WARC, text or JSONL, plain or gzip")
    for chunk in chunks:
        tally.bytes_read += len(chunk)
        yield chunk


class _ChunkFile:
    """The least of a file that ISA-L's reader needs."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = filter(None, chunks)
        self._rest = memoryview(b"")

    def readinto(self, buffer: memoryview) -> int:
        rest = self._rest or memoryview(next(self._chunks, b""))
        size = min(len(buffer), len(rest))
        buffer[:size] = rest[:size]
        self._rest = rest[size:]
        return size

    def read(self, size: int) -> bytes:
        buffer = bytearray(size)
        return bytes(buffer[: self.readinto(memoryview(buffer))])


def _with_isal(chunks: Iterator[bytes]) -> Iterator[bytes]:
    from isal import igzip, isal_zlib

    try:
        with igzip.open(_ChunkFile(chunks), "rb") as file:
            while chunk := file.read(CHUNK_BYTES):
                yield chunk
    except (EOFError, gzip.BadGzipFile, isal_zlib.error) as error:  # type: ignore[misc]
        raise DamagedGzipError from error


def _with_zlib(chunks: Iterator[bytes], tally: Tally) -> Iterator[bytes]:
    """Read member by member. Drop a corrupt one, and go on with the next."""
    pieces = (
        chunk[start : start + _PIECE_BYTES]
        for chunk in chunks
        for start in range(0, len(chunk), _PIECE_BYTES)
    )
    data = b""
    lost = False
    while data := data or next(pieces, b""):
        if data.startswith(b"\0") and not lost:  # padding is legal between members
            data = data.lstrip(b"\0")
            continue
        member = zlib.decompressobj(wbits=31)
        unchecked = b""  # held back until the member's checksum passes, unless it grows large
        try:
            while not member.eof:
                output = member.decompress(data, CHUNK_BYTES)
                unchecked += output
                if len(unchecked) > 4 * CHUNK_BYTES:
                    yield unchecked
                    unchecked = b""
                if not member.eof:
                    data = member.unconsumed_tail or next(pieces, b"")
                    if not data and not output:
                        tally.damage["gzip_cut_off"] += 1
                        yield unchecked
                        return
        except zlib.error:
            if not lost:
                tally.damage["gzip_corrupt"] += 1
            lost = True
            data = _next_member(data[1:], pieces)
        else:
            lost = False
            data = member.unused_data
            yield unchecked


def _next_member(data: bytes, pieces: Iterator[bytes]) -> bytes:
    while (start := data.find(GZIP_MAGIC)) < 0:
        if not (piece := next(pieces, b"")):
            return b""
        data = data[1 - len(GZIP_MAGIC) :] + piece
    return data[start:]
