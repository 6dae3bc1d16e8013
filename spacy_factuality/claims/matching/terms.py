"""A claim or a passage as its words, set phrases, figures and years."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple

from lexicons import function_words as fw
from spacy_factuality.claims.matching.figures import Figure, Year, numbers_in
from spacy_factuality.claims.matching.units import PERCENT
from spacy_factuality.claims.matching.vocabulary import vocabulary

_WORD = re.compile(r"n't\b|'(?:s|ll|ve|re)\b|\w+?(?=n't\b)|\w+|[,;()&–—]", re.IGNORECASE)
_FUNCTION_WORDS = fw.DETERMINERS | fw.PREPOSITIONS | fw.CLAUSE_OPENERS | fw.PRONOUNS
_GRAMMAR = frozenset(["function words", "auxiliaries", "self", "negation", "clause breaks"])
_STRAIGHT_QUOTES = str.maketrans("’‘ʼ", "'" * 3)
# How far each word is from the next, in words: a clause's own are nearer than its neighbour's.
_GAPS = {",": 3, "and": 3, ";": 8}
_CLAUSE_GAP = 6
_OF = re.compile(r" (?:out )?of (?:the |our |its )?")
_FROM = re.compile(r"\b(?:from|against|versus|compared (?:with|to)) $")


class Term(NamedTuple):
    start: int
    end: int
    word: str
    classes: frozenset[str] = frozenset()
    meanings: frozenset[str] = frozenset()
    implies: frozenset[str] = frozenset()

    def is_a(self, *classes: str) -> bool:
        return not self.classes.isdisjoint(classes)

    @property
    def is_self(self) -> bool:
        return self.is_a("self") or self.word == "our"

    @property
    def is_content(self) -> bool:
        is_grammar = self.is_a(*_GRAMMAR) or self.word in _FUNCTION_WORDS
        return bool(self.meanings) and self.word[0].isalnum() and not is_grammar


class Statement:
    def __init__(self, text: str, company: re.Pattern[str] | None = None) -> None:
        """A match of `company` is one term, of the same class as "we"."""
        self.text = text
        plain = text.translate(_STRAIGHT_QUOTES)
        numbers = list(numbers_in(plain))
        self.figures = [number for number in numbers if isinstance(number, Figure)]
        self.years = [number for number in numbers if isinstance(number, Year)]
        names = company.finditer(plain) if company else ()
        whole = [Term(*name.span(), "we", frozenset(["self"])) for name in names]
        # "Halved" is a figure, and a word of change too.
        whole += [Term(n.start, n.end, "0") for n in numbers if not _is_change(plain, n)]
        self.terms: list[Term] = []
        done = 0
        for term in sorted(whole):
            if term.start >= done:
                self.terms += [*_words(plain, done, term.start), term]
                done = term.end
        self.terms += _words(plain, done, len(plain))
        self.meanings = frozenset().union(*(term.implies for term in self.terms))
        self._starts = [term.start for term in self.terms]
        self._places = [0, *accumulate(map(_gap, self.terms))]

    def place(self, offset: int) -> int:
        """A position, for telling which words belong together."""
        return self._places[bisect_right(self._starts, offset)]

    def is_name(self, term: Term) -> bool:
        """A capital shows little at the start, so there the word must be unknown too."""
        word = self.text[term.start : term.end]
        is_common = vocabulary().has(term.word) or word.endswith(("ing", "ed", "ly", "s"))
        return term.is_content and word[0].isupper() and not (is_common and not term.start)

    def shares(self) -> Iterator[Figure]:
        """The percentages that two figures imply: "four of eight", "from 400 to 300"."""
        for first, second in pairwise(self.figures):
            if first.value and second.value and _OF.fullmatch(self.text, first.end, second.start):
                share = 100 * first.value / second.value
                yield Figure(first.start, second.end, share, PERCENT, share)
        for old, new in self.changes():
            share = 100 * abs(new.value / old.value - 1)
            yield Figure(new.start, new.end, share, PERCENT, share)

    def dated(self) -> dict[Figure, int]:
        """Like figures, paired in order with as many years: "5 Mt and 6 Mt in 2023 and 2022"."""
        years = list(dict.fromkeys(year.value for year in self.years))
        for unit in dict.fromkeys(figure.unit for figure in self.figures):
            alike = [figure for figure in self.figures if figure.unit == unit]
            if len(alike) == len(years) > 1:
                return dict(zip(alike, years, strict=True))
        return {}

    def changes(self) -> Iterator[tuple[Figure, Figure]]:
        """An earlier and a later figure: "from 400 to 300 tonnes", "5 Mt, against 6 Mt"."""
        dated = sorted(self.dated().items(), key=lambda item: item[1])
        yield from ((old, new) for (old, _), (new, _) in pairwise(dated[-2:]) if old.value)
        for at, old in enumerate(self.figures):
            if old.value and _FROM.search(self.text, max(old.start - 20, 0), old.start):
                after, before = self.figures[at + 1 : at + 2], self.figures[max(at - 1, 0) : at]
                ends = [new for new in after if self.text[: new.start].endswith(" to ")]
                for new in ends or before:
                    if old.unit == new.unit:
                        yield old, new
                    elif not old.unit and new.digits:
                        yield old._replace(value=old.digits * new.value / new.digits), new


def _is_change(text: str, number: Figure | Year) -> bool:
    sense = vocabulary().look_up([text[number.start : number.end].lower()], 0)
    return not sense.classes.isdisjoint(["up", "down"])


def _gap(term: Term) -> int:
    return _CLAUSE_GAP if term.is_a("clause breaks") else _GAPS.get(term.word, 1)


def _words(text: str, start: int, end: int) -> Iterator[Term]:
    found = list(_WORD.finditer(text, start, end))
    words = [each[0].lower() for each in found]
    at = 0
    while at < len(words):
        length, *sense = vocabulary().look_up(words, at)
        word = " ".join(words[at : at + length])
        if found[at][0] == "US":
            sense[0] = frozenset()
        yield Term(found[at].start(), found[at + length - 1].end(), word, *sense)
        at += length
