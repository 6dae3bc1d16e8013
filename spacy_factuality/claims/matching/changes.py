"""The rises and falls that a sentence tells of, and what it is that changes."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from lexicons.function_words import DETERMINERS
from spacy_factuality.claims.matching.clauses import Clauses
from spacy_factuality.claims.matching.numbers import Kind
from spacy_factuality.claims.matching.terms import DIRECTIONS, Term, Terms

_FACTORS = {"halv": 50, "doubl": 100, "tripl": 200, "quadrupl": 300}
_BEFORE_OBJECT = DETERMINERS | {"'s", "both"}
_AFTER_OBJECT = ("by", "to", "at", "with", "for", "on", "in", "than", "since")
_LOOK_BACK = 4


class Change(NamedTuple):
    """Positions count terms.

    Attributes:
        at: The word that tells of the change, or the newer of two figures.
        direction: One of `DIRECTIONS`.
        theme: The words for what changes.
        percent: Its size, where that follows from a verb ("halved") or from two figures.
    """

    at: int
    direction: str
    theme: Sequence[int]
    percent: float | None = None


def direction_of(terms: Terms, at: int) -> str | None:
    term, following = terms[at], terms.after(at)
    if term.word in ("up", "down") and terms.at(at - 1).is_content:
        # After a verb it is as often a particle: "opened up", "broken down".
        is_measured = following.number or following.word in ("by", "from", "to", "in", "on", "")
        if not (is_measured or terms[at - 1].is_a("light", "measures")):
            return None
    is_bound = term.word in ("above", "below") or term.is_a("at least", "at most")
    if is_bound and (is_figure(following) or factor_of(following)):
        return None
    previous = terms.before(at)
    if term.word in ("above", "below") and previous.is_content and not previous.is_a("light"):
        return None  # "the chart above"
    if term.word in ("more", "less") and (terms.at(at + 1).is_adverb or previous.word == "a"):
        return None  # "more closely", "a more detailed view"
    return next((name for name in DIRECTIONS if term.is_a(name)), None)


def is_figure(term: Term) -> bool:
    return term.number is not None and term.number.kind != Kind.year


def _hinted_direction(terms: Terms, at: int) -> str | None:
    ahead = " ".join(term.word for term in terms[at : at + 10])
    is_taken_out = ahead.startswith(("took ", "taken ")) and " out of " in ahead
    if is_taken_out or terms[at].is_a("removing"):
        return "down"
    return "up" if terms[at].is_a("adding") else None


def factor_of(term: Term) -> float | None:
    return next((size for stem, size in _FACTORS.items() if term.word.startswith(stem)), None)


def changes_in(terms: Terms, clauses: Clauses) -> list[Change]:
    changes = [
        Change(at, direction, _theme(terms, clauses, at), factor_of(terms[at]))
        for at in range(len(terms))
        if (direction := direction_of(terms, at) or _hinted_direction(terms, at))
    ]
    for new, old in _compared_figures(terms, clauses):
        now, then = (number.value for at in (new, old) if (number := terms[at].number))
        percent = abs(now / then - 1) * 100 if then else None
        told = [c for c in changes if min(new, old) - _LOOK_BACK * 2 <= c.at < max(new, old)]
        if told:
            changes[changes.index(told[-1])] = told[-1]._replace(percent=percent)
        else:
            direction = "flat" if now == then else "up" if now > then else "down"
            changes.append(Change(new, direction, _words_in(terms, clauses.phrase(new)), percent))
    return changes


def is_baseline(terms: Terms, at: int) -> bool:
    """Whether a figure or a year is the one that is compared with."""
    is_year = (number := terms[at].number) is not None and number.kind == Kind.year
    if is_year and terms.at(at + 1).is_a("baseline"):
        return True
    if terms.at(at - 1).is_a("at least", "at most") and not is_year:
        return False
    for term in reversed(terms[max(at - _LOOK_BACK - 2 * is_year, 0) : at]):
        if term.is_a("comparison") or term.word in ("below", "above", "ahead of"):
            return True
        if term.word in ("to", ",", "by", "and") or (term.number and not is_year):
            return False
        if term.is_content and not (term.is_a("light", "baseline") or len(term.word) < 4):
            return False
    return False


def _compared_figures(terms: Terms, clauses: Clauses) -> Iterator[tuple[int, int]]:
    """The new and the old figure of "from 5 to 3", "3, against 5" and "3 (2021: 5)"."""
    kinds = {at: term.number.kind for at, term in enumerate(terms) if term.number}
    figures = [at for at, kind in kinds.items() if kind != Kind.year]
    olds = [at for at in figures if is_baseline(terms, at) or _is_dated_back(terms, clauses, at)]
    for old in olds:
        if any(term.is_a("goals") for term in terms[max(old - 4, 0) : old + 2]):
            continue
        alike = [at for at in figures if kinds[at] == kinds[old] and at not in olds]
        later = [at for at in alike if 0 < at - old < 7 and terms[at - 1].word == "to"]
        earlier = [at for at in alike if at < old]
        # The nearest figure that is of a like size.
        if new := later[:1] or sorted(earlier[::-1], key=lambda at: _unlikeness(terms, at, old)):
            yield new[0], old


def _is_dated_back(terms: Terms, clauses: Clauses, at: int) -> bool:
    if terms.at(at - 1).word == ":" and terms.at(at - 2).number:
        return True
    phrase = [terms[index] for index in clauses.phrase(at)]
    is_size = any(term.is_a("comparison", *DIRECTIONS) for term in phrase)
    return not is_size and any(term.is_a("earlier") for term in phrase)


def _unlikeness(terms: Terms, one: int, other: int) -> float:
    small, large = sorted(number.value for at in (one, other) if (number := terms[at].number))
    return large // (3 * small) if small else 0


def _theme(terms: Terms, clauses: Clauses, at: int) -> list[int]:
    phrase, term, following = clauses.phrase(at), terms[at], terms.after(at)
    left, right = range(phrase.start, at), range(at + 1, phrase.stop)
    previous = terms.before(at)
    is_counted = is_figure(previous)
    is_noun = term.is_a("change nouns") or (
        not term.is_past and (is_counted or any(t.word in ("a", "an") for t in terms[at - 2 : at]))
    )
    if following.word in ("in", "of") and (is_noun or not previous.is_content):
        is_passive = term.is_past and previous.is_a("auxiliaries")
        if not is_passive and (theme := _object(terms, right[1:])):
            return theme
    if term.is_a("change nouns") and previous.is_content and not previous.is_a(*DIRECTIONS):
        compound = [index for index in left[-3:] if terms[index].is_content]
        if any(terms[index].is_a("measures", "unwanted") for index in compound):
            return compound
    takes_object = following.is_content or following.word in _BEFORE_OBJECT
    takes_object = takes_object or (following.number is not None and not previous.is_content)
    is_passive = previous.word in ("is", "are", "was", "were", "be", "been") and term.is_past
    is_active = not (term.is_a("intransitive") or is_passive)
    if is_active and (takes_object or following.is_a("self")) and (theme := _object(terms, right)):
        # What follows may be no object at all: "We saw our rating raised one notch".
        is_sure = not following.is_content or any(terms[i].is_a("measures") for i in theme)
        return theme if is_sure or not term.is_past else _words_in(terms, left) + theme
    if term.word.endswith("er") and following.word in ("volume", "volumes", "activity"):
        return [at + 1]
    return _subject(terms, clauses, left)


def _object(terms: Terms, span: range) -> list[int]:
    """Up to the first preposition that does not go on naming the thing."""
    theme: list[int] = []
    for at in span:
        if terms[at].word in _AFTER_OBJECT and any(not terms[i].is_a("light") for i in theme):
            break
        if terms[at].is_content:
            theme.append(at)
    return theme if any(not terms[at].is_a("light") for at in theme) else []


def _subject(terms: Terms, clauses: Clauses, span: range) -> list[int]:
    """In an earlier phrase if need be, as in "Emissions were 5 Mt, down 10%"."""
    while True:
        theme = _words_in(terms, span)
        if span.start == 0 or any(not terms[at].is_a("light", *DIRECTIONS) for at in theme):
            return theme
        if theme and terms[span.start].is_a("clause breaks") and terms[theme[0] - 1].word != "its":
            return theme  # "as volumes grew"
        span = clauses.phrase(span.start - 1)


def _words_in(terms: Terms, span: range) -> list[int]:
    return [at for at in span if terms[at].is_content]
