"""Words to the biLSTM's inputs. Any word has pieces, so none is unknown."""

import struct
import zlib
from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import itemgetter

import numpy as np
from tokenizers import Tokenizer

from lexicons import Entry
from spacy_factuality.model.lexical import FEATURES, IN_CONTEXT, LexicalFeatures
from spacy_factuality.text.spelling import normalise

_PIECES_A_WORD = 4
_SUFFIX_BUCKETS = 2048
_SHAPES = (str.islower, str.istitle, str.isupper, str.isdigit, str.isalnum, bool)
_ENDINGS = ("ing", "ed", "s", "")
FORMS = _SUFFIX_BUCKETS + len(_SHAPES)
# Joined bytes are the fastest way from many short rows to an array.
_IDS = struct.Struct(f"{_PIECES_A_WORD + 2}q")
_FEATURES = struct.Struct(f"{4 * IN_CONTEXT}x{FEATURES - IN_CONTEXT}f")
_PADDING = "", bytes(_IDS.size), bytes(_FEATURES.size)


class BiLSTMEncoder:
    max_words = 160
    length = staticmethod(len)

    def __init__(self, tokenizer: Tokenizer, lexical: LexicalFeatures) -> None:
        self.tokenizer = tokenizer
        self.lexical = lexical
        # The triggers to read by their signature alone, as if the word itself were unknown.
        self.hides: Callable[[Entry], bool] | None = None
        self._split = tokenizer.model.tokenize
        self._word = lru_cache(maxsize=100_000)(self._describe)

    def knows(self, word: str) -> bool:
        return self.tokenizer.token_to_id(f"Ġ{word}") is not None

    def _describe(self, word: str) -> tuple[str, bytes, bytes]:
        """The word's spelling for the lexicon, its ids, and its features."""
        word = normalise(word)
        lower = word.lower()
        pieces = self._pieces(lower)
        if len(pieces) > _PIECES_A_WORD:
            pieces[_PIECES_A_WORD - 1 : -1] = []  # the last piece holds the inflection
        pieces += [0] * (_PIECES_A_WORD - len(pieces))
        ids = _IDS.pack(*pieces, _suffix(lower[-3:]), _shape(word))
        return lower, ids, _FEATURES.pack(*self.lexical.without_context(lower))

    def _pieces(self, word: str) -> list[int]:
        """`encode` is slow, and most words are one piece, or a run that it would not cut up."""
        if word.isascii():
            spaced = f"Ġ{word}"  # as the tokenizer writes a space
            if whole := self.tokenizer.token_to_id(spaced):
                return [whole]
            if word.isalpha() or word.isdigit():
                return [piece.id for piece in self._split(spaced)]
        return self.tokenizer.encode(f" {word}").ids

    def __call__(self, sentences: Sequence[Sequence[str]]) -> dict[str, np.ndarray]:
        lengths = np.array([len(words) for words in sentences], np.int64)
        longest, described = int(lengths.max()), []
        for words in sentences:
            described += [*map(self._word, words), *[_PADDING] * (longest - len(words))]
        spellings, id_rows, feature_rows = (list(map(itemgetter(i), described)) for i in range(3))
        shape = len(sentences), longest, -1
        ids = np.frombuffer(bytearray().join(id_rows), np.int64).reshape(shape)
        lexical = np.frombuffer(bytearray().join(feature_rows), np.float32).reshape(shape)
        for row, words in enumerate(sentences):
            spelt = spellings[row * longest : row * longest + len(words)]
            for at, entry in self.lexical.add_signatures(spelt, lexical[row]).items():
                if self.hides and self.hides(entry):
                    ending = next(filter(spelt[at].endswith, _ENDINGS))
                    ids[row, at, :-1] = *[0] * _PIECES_A_WORD, _suffix(f"-{ending}")
        return {
            "pieces": np.ascontiguousarray(ids[..., :_PIECES_A_WORD]),
            "forms": np.ascontiguousarray(ids[..., _PIECES_A_WORD:]),
            "lexical": lexical,
            "lengths": lengths,
        }


def _shape(word: str) -> int:
    number = 0
    while not _SHAPES[number](word):
        number += 1
    return _SUFFIX_BUCKETS + number


def _suffix(letters: str) -> int:
    return zlib.crc32(letters.encode()) % _SUFFIX_BUCKETS
