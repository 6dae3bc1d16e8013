"""What a network says of each word."""

from collections.abc import Callable, Container
from typing import Generic, NamedTuple, TypeVar

from spacy_factuality.text.scales import KINDS

Array = TypeVar("Array")
Other = TypeVar("Other")

# An event's source is the nearest or the next source phrase before (-) or after (+) it, or none.
SIDES = (0, -1, -2, 1, 2)
OUTSIDE, BEGINS, CONTINUES = PHRASE_PARTS = range(3)
# The outputs that choose among classes, with the number of those.
TAGS = {"kind": len(KINDS), "side": len(SIDES), "phrase": len(PHRASE_PARTS)}


def has_tags(weight_names: Container[str]) -> bool:
    return "head.tags.0.bias" in weight_names


class Outputs(NamedTuple, Generic[Array]):
    """Each is (..., words, its width). A network gives logits where a model gives chances."""

    scores: Array  # one for each scale
    event: Array  # of being an event's head
    kind: Array | None = None
    side: Array | None = None
    phrase: Array | None = None  # its part in a source phrase
    hints: Array | None = None  # only while distilling

    def each(self, change: Callable[[Array], Other]) -> "Outputs[Other]":
        return Outputs._make(None if array is None else change(array) for array in self)
