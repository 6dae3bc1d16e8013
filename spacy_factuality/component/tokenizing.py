"""spaCy's English tokenizer, in bounded memory."""

import gc
import re

from spacy.lang.en import English, EnglishDefaults
from spacy.tokens import Doc

_MAX_WORDS = 50_000
_MAX_CHARACTERS = 10_000_000
# spaCy's tokenizer takes quadratic time on a long run of punctuation, so that stays one token.
_LONG_RUN = re.compile(r"\W{200}|(?=.{200}).*\W\Z(?<=\W{200})")


class _Defaults(EnglishDefaults):
    token_match = _LONG_RUN.match


class _English(English):
    """Setting `token_match` on a finished tokenizer would load all its special cases again."""

    Defaults = _Defaults


class ForgetfulTokenizer:
    """A vocabulary keeps every word it has met, so it is replaced now and then.

    `nlp.memory_zone` would free the words too, but it turns off the tokenizer's cache.
    """

    def __init__(self) -> None:
        self._nlp: English | None = None
        self._characters = 0

    def __call__(self, text: str) -> Doc:
        if self._nlp and (len(self._nlp.vocab) > _MAX_WORDS or self._characters > _MAX_CHARACTERS):
            self._nlp = None
            gc.collect()
        if self._nlp is None:
            self._nlp, self._characters = _English(), 0
        self._characters += len(text)
        return self._nlp.tokenizer(text)
