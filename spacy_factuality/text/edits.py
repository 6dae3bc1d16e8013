"""Text with parts replaced, and the way back to its offsets."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator

Edit = tuple[int, int, str]  # start, end, and what stands there instead


class EditedText:
    def __init__(self, original: str, edits: Iterable[Edit]) -> None:
        """Of edits that overlap, the one that starts first holds, and then the longer."""
        pieces: list[str] = []
        # Kept and replaced pieces alternate: where each starts, here and in the original.
        self._starts, self._original_starts = [0], [0]
        for start, end, replacement in sorted(edits, key=lambda edit: (edit[0], -edit[1])):
            if start >= (done := self._original_starts[-1]):
                pieces += [original[done:start], replacement]
                kept_end = self._starts[-1] + start - done
                self._starts += [kept_end, kept_end + len(replacement)]
                self._original_starts += [start, end]
        self._original_length = len(original)
        self.text = "".join([*pieces, original[self._original_starts[-1] :]])
        self.is_edited = bool(pieces)

    def kept_pieces(self) -> Iterator[tuple[int, int, int]]:
        """Where each starts and ends in the original, and how far it has moved."""
        starts, ends = self._original_starts[::2], self._original_starts[1::2]
        for start, end, now in zip(
            starts, [*ends, self._original_length], self._starts[::2], strict=True
        ):
            yield start, end, now - start

    def original_span(self, start: int, end: int) -> tuple[int, int]:
        """Any part of a replacement leads back to all that it replaced."""
        return self._origin(start)[0], self._origin(end - 1)[1]

    def _origin(self, offset: int) -> tuple[int, int]:
        piece = bisect_right(self._starts, offset) - 1
        start = self._original_starts[piece]
        if piece % 2:
            return start, self._original_starts[piece + 1]
        start += offset - self._starts[piece]
        return start, start + 1
