"""Find a pattern's matches in a block of text.

Time phrases are rare, so a fast search for them picks out the few lines worth matching in full.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

from mining.patterns import LineMatcher, Match, Pattern

# Any run of bytes that could be white space, in UTF-8 or Windows-1252, within a line.
_SPACE = rb"[^!-~\n]+"


class Searcher:
    """`engine` is "hyperscan" or "re". Both give the same matches."""

    def __init__(self, pattern: Pattern, engine: str) -> None:
        self._matcher = LineMatcher(pattern)
        phrases = [phrase.encode().split() for phrase in pattern.past_times + pattern.future_times]
        self._offsets = (_with_hyperscan if engine == "hyperscan" else _with_re)(phrases)

    def find(self, block: bytes) -> Iterator[Match]:
        """`block` holds whole lines."""
        end = 0
        for offset in sorted(self._offsets(block)):
            if offset <= end:
                continue
            start = block.rfind(b"\n", 0, offset) + 1
            end = block.find(b"\n", offset)
            if end < 0:
                end = len(block)
            for line in decode(block[start:end]).splitlines():
                yield from self._matcher.find(line)


@cache
def cached_searcher(pattern: Pattern, engine: str) -> Searcher:
    """A Spark worker compiles a pattern once, and not once a file."""
    return Searcher(pattern, engine)


def decode(text: bytes) -> str:
    """The patterns are ASCII but for apostrophes and spaces, so two encodings cover English."""
    try:
        return text.decode()
    except UnicodeDecodeError:
        return text.decode(errors="surrogateescape").translate(_STRAY_BYTES)


_STRAY_BYTES = {
    0xDC00 + byte: bytes([byte]).decode("cp1252", errors="replace") for byte in range(128, 256)
}


def _with_hyperscan(phrases: list[list[bytes]]) -> Callable[[bytes], list[int]]:
    import hyperscan

    database = hyperscan.Database()
    database.compile(
        expressions=[rb"[^!-~\n]" + _SPACE.join(words) for words in phrases],
        flags=[hyperscan.HS_FLAG_CASELESS] * len(phrases),
    )

    def offsets(block: bytes) -> list[int]:
        ends: list[int] = []
        database.scan(block, lambda _id, _start, end, _flags, _context: ends.append(end))
        return ends

    return offsets


def _with_re(phrases: list[list[bytes]]) -> Callable[[bytes], list[int]]:
    # One expression for each first word: `re` is fast only when it starts with a literal.
    endings: dict[bytes, list[bytes]] = {}
    for first, *rest in phrases:
        endings.setdefault(first, []).append(b"".join(_SPACE + word for word in rest))
    regexes = [
        re.compile(b"%s(?:%s)" % (first, b"|".join(rest))) for first, rest in endings.items()
    ]

    def offsets(block: bytes) -> list[int]:
        lowered = block.lower()
        return [found.end() for regex in regexes for found in regex.finditer(lowered)]

    return offsets
