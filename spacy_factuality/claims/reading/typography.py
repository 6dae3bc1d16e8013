"""Undoes typesetting: ligatures, and words that a hyphen breaks at the end of a line."""

import re
import unicodedata
from collections.abc import Iterable

from spacy_factuality.text.normalising import without_surrogates

_LIGATURE = re.compile("[\ufb00-\ufb06]")
_INVISIBLE = re.compile("\xad\\s*|[\0\u200b\u2060\ufeff]")
_BROKEN = re.compile(r"\b(\w+)[-\u2010\u2011]\s+(?!(?:and|or|to)\s)(\w+)")
_WORD = re.compile(r"\w+(?:-\w+)?")
_COMPOUND_PARTS = re.compile(
    "long|short|well|low|high|non|third|net|self|year|like|full|cross|world|zero|single|multi|based"
    "|related|wide|term|free|friendly|efficient|owned|specific|driven|party|site|scale|fired"
    "|time|quality|making|carbon|energy|house|looking|being|leading|neutral|powered|intensive"
)


class Mender:
    """The report's own spelling tells "re-duced" from "role-specific"."""

    def __init__(self, texts: Iterable[str]) -> None:
        whole_words = (_BROKEN.sub(" ", _in_plain_letters(text)).lower() for text in texts)
        self._words = {word for text in whole_words for word in _WORD.findall(text)}

    def __call__(self, text: str) -> str:
        return " ".join(_BROKEN.sub(self._rejoin, _in_plain_letters(text)).split())

    def _rejoin(self, broken: re.Match[str]) -> str:
        return ("-" if self._is_compound(*broken.groups()) else "").join(broken.groups())

    def _is_compound(self, first: str, second: str) -> bool:
        if not (first + second).isalpha() or (second[0].isupper() and not first.isupper()):
            return True
        first, second = first.lower(), second.lower()
        if f"{first}-{second}" in self._words:
            return True
        if first + second in self._words:
            return False
        is_part = _COMPOUND_PARTS.fullmatch
        if is_part(second) or (is_part(first) and len(second) > 3):
            return True
        return min(len(first), len(second)) > 2 and {first, second} <= self._words


def _in_plain_letters(text: str) -> str:
    text = _INVISIBLE.sub("", without_surrogates(text))
    return _LIGATURE.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
