"""What the lexicon knows about each word, as the biLSTM's input features."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from lexicons import Entry, Lexicon

_IMPLICATIONS = "+-o"
_FRAME_ENDINGS = ("to", "that", "ing")
# Columns: the implication when affirmed (3) and when negated (3), weakness, the frame (4), and
# then the three that need no context: being a clause-embedding verb, a mined score, its value.
_NEGATED, _WEAK, _FRAME, _EMBEDDING, _MINED = 3, 6, 7, 11, 12
FEATURES = 14
IN_CONTEXT = _EMBEDDING  # the number of columns that `add_signatures` marks


class LexicalFeatures:
    def __init__(self, lexicon: Lexicon, *, signatures: bool, mined: bool) -> None:
        self.lexicon = lexicon
        self.signatures = signatures
        self.mined = mined

    @property
    def in_use(self) -> bool:
        return self.signatures or self.mined

    def of_word(self, word: str) -> np.ndarray:
        features = np.zeros(FEATURES, np.float32)
        features[_EMBEDDING:] = self.without_context(word)
        return features

    def without_context(self, word: str) -> tuple[float, float, float]:
        """The columns after the first `IN_CONTEXT`."""
        if self.lexicon.lemma(word) is None:
            return 0, 0, 0
        if self.mined and (agreement := self.lexicon.tense_agreement(word)) is not None:
            return self.signatures, 1, 2 * agreement - 1
        return self.signatures, 0, 0

    def add_signatures(self, words: Sequence[str], features: np.ndarray) -> dict[int, Entry]:
        """Marks, in a sentence's (words, FEATURES) array, the triggers whose frame it fits."""
        found = self.lexicon.match(words) if self.signatures else {}
        for index, entry in found.items():
            features[index, :_EMBEDDING] = _columns(entry.signature, entry.frame, entry.weak)
        return found


@cache
def _columns(signature: str, frame: str, weak: bool) -> np.ndarray:
    affirmed, negated = map(_IMPLICATIONS.index, signature.split("|"))
    endings = [frame.endswith(ending) for ending in _FRAME_ENDINGS]
    row = np.zeros(_EMBEDDING, np.float32)
    row[[affirmed, _NEGATED + negated, _FRAME + [*endings, True].index(True)]] = 1
    row[_WEAK] = weak
    return row
