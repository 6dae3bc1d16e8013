"""The sentences of a Doc, as a model reads them."""

from itertools import pairwise
from typing import NamedTuple

from spacy.tokens import Doc

from spacy_factuality.sentences import split_sentences


class Segment(NamedTuple):
    """A sentence without its white space."""

    indexes: list[int]
    words: list[str]


def segments(doc: Doc) -> list[Segment]:
    """Follows the Doc's own boundaries if it has any. The Doc is not changed."""
    words = [token.text for token in doc]
    if doc.has_annotation("SENT_START"):
        starts = [token.i for token in doc if token.i == 0 or token.is_sent_start]
        ranges = [range(*bounds) for bounds in pairwise([*starts, len(doc)])]
    else:
        ranges = list(split_sentences(words))
    sentences = ([index for index in span if not words[index].isspace()] for span in ranges)
    return [Segment(kept, [words[index] for index in kept]) for kept in sentences if kept]
