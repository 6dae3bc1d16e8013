"""Split a WARC or WET stream into records.

warcio and FastWARC stop at a wrong Content-Length and overlook a record that is cut short, and
real archives have both. Here a length is believed only if another record starts where it ends.
"""

import re
from collections.abc import Iterator

from mining.tally import Tally

MAX_HEADER_BYTES = 64 * 1024
STARTS_ARCHIVE = re.compile(rb"\s*WARC/\d\.\d+\r?\n")

_HEADER = re.compile(rb"WARC/\d\.\d+\r?\n(?:[^\r\n][^\n]*\n){1,200}\r?\n")
_LENGTH = re.compile(rb"\n(?i:content-length):[ \t]*(\d{1,18})")
_GAP = re.compile(rb"[\r\n]{0,16}(?=WARC/\d\.)")
_FINAL_GAP = re.compile(rb"[\r\n]{0,16}\Z")
_RECORD_START = re.compile(rb"WARC/\d\.\d{1,2}\r?\n(?=(?i:warc-|content-))")
_LOOKAHEAD = 32  # more than any of the last three needs


class _Window:
    """The part of the stream that is in memory."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks
        self.data = b""
        self.ended = False

    def slide(self, start: int, size: int) -> None:
        """Drop all before `start`, and read until `size` bytes are held or the stream ends."""
        parts: list[bytes | memoryview] = [memoryview(self.data)[start:]]
        held = len(parts[0])
        while held < size and not self.ended:
            chunk = next(self._chunks, None)
            self.ended = chunk is None
            parts.append(chunk or b"")
            held += len(parts[-1])
        self.data = b"".join(parts)

    def up_to_next_record(self, start: int, limit: int) -> tuple[bytes | None, int]:
        """The bytes from `start` to the next record (None if over `limit`), and where that is."""
        searched = start
        too_large = False
        while not (found := _RECORD_START.search(self.data, searched)) and not self.ended:
            searched = max(start, len(self.data) - _LOOKAHEAD)
            if too_large or searched - start > limit + _LOOKAHEAD:
                too_large, start = True, searched
            self.slide(start, len(self.data) - start + 1)
            searched, start = searched - start, 0
        end = found.start() if found else len(self.data)
        too_large = too_large or end - start > limit + _LOOKAHEAD
        return None if too_large else self.data[start:end], end


def read_records(
    chunks: Iterator[bytes], max_bytes: int, tally: Tally
) -> Iterator[tuple[bytes, bytes]]:
    """Yield each record's header and body. A body of more than `max_bytes` is never held."""
    window = _Window(chunks)
    at = 0
    while at < len(window.data) or not window.ended:
        data = window.data
        header = _HEADER.match(data, at, at + MAX_HEADER_BYTES)
        if not header:
            if len(data) - at < MAX_HEADER_BYTES and not window.ended:
                window.slide(at, MAX_HEADER_BYTES)
                at = 0
            else:
                at = _skip_unreadable(window, at, tally)
            continue

        start = header.end()
        field = _LENGTH.search(data, at, start)
        length = int(field[1]) if field else -1
        if 0 <= length <= max_bytes:
            end = start + length
            gap = _GAP.match(data, end)
            if not gap and window.ended and end <= len(data):
                gap = _FINAL_GAP.match(data, end)
            if gap:
                tally.records += 1
                yield header[0], data[start:end]
                at = gap.end()
                continue
            if len(data) < end + _LOOKAHEAD and not window.ended:
                window.slide(at, end + _LOOKAHEAD - at)
                at = 0
                continue

        tally.records += 1
        body, at = window.up_to_next_record(start, max_bytes)
        if body is not None:
            body = _repair(body, length, tally)
        if body is None or len(body) > max_bytes:
            tally.skipped["too_large"] += 1
        else:
            yield header[0], body


def _repair(body: bytes, length: int, tally: Tally) -> bytes:
    """The content of a record that no other follows at its stated length."""
    if 0 <= length <= len(body) and not body[length:].strip():
        return body[:length]
    if len(body) < length and not body.endswith((b"\r\n\r\n", b"\n\n")):
        tally.damage["record_cut_off"] += 1
        return body[: body.rfind(b"\n") + 1]  # half a line could match where the whole would not
    tally.damage["wrong_length"] += 1
    return body.rstrip(b"\r\n")


def _skip_unreadable(window: _Window, at: int, tally: Tally) -> int:
    first = window.data[at : at + 1]
    rest, at = window.up_to_next_record(at + 1, MAX_HEADER_BYTES)
    if rest is None or (first + rest).strip():
        tally.damage["unreadable_record"] += 1
    return at
