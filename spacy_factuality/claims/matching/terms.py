"""A sentence as terms: its words, set phrases, numbers and punctuation."""

import re
from dataclasses import dataclass
from functools import cached_property

from lexicons import function_words as fw
from spacy_factuality.claims.matching.numbers import Number, numbers_in
from spacy_factuality.claims.vocabulary import vocabulary

_WORD = re.compile(
    r"n't\b|'(?:s|ll|ve|re)\b|\w+?(?=n't\b)|\w+|(?<!\b\d),|,(?! \d\b)|[;:()&–—]|(?<= )-(?= )", re.I
)
_FUNCTION_WORDS = fw.DETERMINERS | fw.PREPOSITIONS | fw.CLAUSE_OPENERS | fw.PRONOUNS
_GRAMMAR = frozenset(
    {"function words", "auxiliaries", "self", "modals", "negation", "clause breaks", "comparison"}
    | {"roughly", "at least", "at most"}
)
_MONTHS = frozenset(
    "january february march april may june july august september october november december".split()  # noqa: SIM905
)
_NOT_PAST = ("need", "ceed", "speed", "related", "based", "hundred")
_STRAIGHT_QUOTES = str.maketrans("’‘ʼ", "'''")
DIRECTIONS = ("down", "up", "better", "worse", "flat")


@dataclass(frozen=True)
class Term:
    text: str
    start: int
    end: int
    word: str
    classes: frozenset[str] = frozenset()
    meanings: frozenset[str] = frozenset()
    implies: frozenset[str] = frozenset()
    number: Number | None = None

    def is_a(self, *classes: str) -> bool:
        return not self.classes.isdisjoint(classes)

    def bears_out(self, other: "Term") -> bool:
        return not self.implies.isdisjoint(other.meanings)

    @cached_property
    def is_content(self) -> bool:
        is_grammar = self.is_a(*_GRAMMAR) or self.word in _FUNCTION_WORDS
        return bool(self.meanings) and self.word[0].isalnum() and not is_grammar

    @cached_property
    def is_adverb(self) -> bool:
        is_derived = self.word.endswith("ly") and self.word not in fw.NOT_ADVERBS_IN_LY
        return is_derived or self.word in (
            "also",
            "further",
            "already",
            "now",
            "again",
            "still",
            "yet",
        )

    @cached_property
    def is_past(self) -> bool:
        """A past tense or a participle, by its spelling."""
        first = self.word.partition(" ")[0]
        is_regular = len(first) > 3 and first.endswith("ed") and not first.endswith(_NOT_PAST)
        return is_regular or first in vocabulary().irregular


NO_TERM = Term("", 0, 0, "")


class Terms(list[Term]):
    def at(self, index: int) -> Term:
        """Unlike indexing, this is safe beyond either end."""
        return self[index] if 0 <= index < len(self) else NO_TERM

    def before(self, index: int) -> Term:
        """The term before, passing over adverbs."""
        return next((term for term in reversed(self[:index]) if not term.is_adverb), NO_TERM)

    def after(self, index: int) -> Term:
        return next((term for term in self[index + 1 :] if not term.is_adverb), NO_TERM)


def terms_of(text: str, company: re.Pattern[str] | None = None) -> Terms:
    """A match of `company` is one term, of the same class as "we"."""
    text = text.translate(_STRAIGHT_QUOTES)
    units = [
        Term(name[0], *name.span(), "we", frozenset({"self"}))
        for name in (company.finditer(text) if company else ())
    ]
    for number in numbers_in(text):
        start, end = number.start, number.end
        units.append(Term(text[start:end], start, end, text[start:end].lower(), number=number))
    terms, done = Terms(), 0
    for unit in sorted(units, key=lambda unit: unit.start):
        if unit.start >= done:
            terms += [*_words(text, done, unit.start), unit]
            done = unit.end
    terms += _words(text, done, len(text))
    return terms


def _words(text: str, start: int, end: int) -> list[Term]:
    found = list(_WORD.finditer(text, start, end))
    words = [each[0].lower() for each in found]
    terms, at = [], 0
    while at < len(words):
        length, classes, meanings, implies = vocabulary().look_up(words, at)
        first, last = found[at].start(), found[at + length - 1].end()
        word = " ".join(words[at : at + length])
        if word in _MONTHS and text[first].isupper():
            classes = frozenset({"function words"})
        elif word == "us" and text[first].isupper():
            classes = frozenset()
        terms.append(Term(text[first:last], first, last, word, classes, meanings, implies))
        at += length
    return terms
