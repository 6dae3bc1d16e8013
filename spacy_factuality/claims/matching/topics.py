"""Finds the places where a sentence speaks of a claim's topic, and how well each fits."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spacy_factuality.claims.matching.changes import Change
from spacy_factuality.claims.matching.claim import Claim
from spacy_factuality.claims.matching.sentence import Sentence
from spacy_factuality.claims.matching.terms import DIRECTIONS, Term
from spacy_factuality.claims.vocabulary import vocabulary

_OTHER_CLAUSE = 0.6  # what a topic is worth when it lies outside the event's clause
_NO_CHANGE = 0.5  # the fit is scaled by this where the claim's change is not found


class Mention(NamedTuple):
    """Positions count the sentence's terms.

    Attributes:
        at: The word for the event.
        topic: The words that bear out the claim's.
        fit: The share of the claim that they cover.
        opposite: A word that says the reverse of one of the claim's.
    """

    at: int
    topic: list[int]
    fit: float
    change: Change | None = None
    opposite: int | None = None


def mentions(claim: Claim, sentence: Sentence) -> Iterator[Mention]:
    places = [
        [at for at, term in enumerate(sentence.terms) if term.bears_out(topic.term)]
        for topic in claim.topics
    ]
    changes = [c for c in sentence.changes if claim.direction and _is_about(claim, sentence, c)]
    for change in changes:
        mention = _around(change.at, claim, sentence, places, change.theme)
        if not _is_contrasted(claim, sentence, sentence.clauses.clause(change.theme[0])):
            yield mention._replace(change=change)
    if changes:
        return
    for at in _events(claim, sentence, places):
        if not _is_contrasted(claim, sentence, sentence.clauses.clause(at)):
            mention = _around(at, claim, sentence, places, ())
            yield mention._replace(fit=mention.fit * _NO_CHANGE) if claim.direction else mention


def _around(
    at: int, claim: Claim, sentence: Sentence, places: list[list[int]], theme: Sequence[int]
) -> Mention:
    terms, clause = sentence.terms, sentence.clauses.clause(at)
    topic, found, opposite = [], 0.0, None
    for (term, weight), options in zip(claim.topics, places, strict=True):
        reverse = next((index for index in clause if _are_opposite(term, terms[index])), None)
        if reverse is not None and not any(index in clause for index in options if term.is_past):
            if not options or terms[reverse].is_past:
                opposite, found = reverse, found + weight
                continue
        if options:
            nearest = min(options, key=lambda i: (i not in theme, sentence.clauses.distance(i, at)))
            topic.append(nearest)
            found += weight if nearest in clause or nearest in theme else weight * _OTHER_CLAUSE
        elif term.is_a("deeds", "achievement") and any(
            terms[index].is_a("failure", "delay") for index in clause
        ):
            found += weight
    return Mention(at, topic, found / sum(weight for _, weight in claim.topics), None, opposite)


def _events(claim: Claim, sentence: Sentence, places: list[list[int]]) -> list[int]:
    """The words for the claim's verb, or failing that for its figure or its topics."""
    terms = sentence.terms
    main = [(t, options) for (t, weight), options in zip(claim.topics, places, strict=True)]
    verbs = [options for t, options in main if t.is_past or t.is_a("deeds", "achievement")]
    nouns = [options for t, options in main if not t.is_a("light")] or places
    figures = [
        at
        for at, term in enumerate(terms)
        for wanted in claim.terms
        if term.number and wanted.number and term.number.value == wanted.number.value
        if term.number.kind.name != "year"
    ]
    events = next(filter(None, verbs), None) or next(filter(None, reversed(nouns)), [])
    return [*events, *figures] if events else []


def _is_about(claim: Claim, sentence: Sentence, change: Change) -> bool:
    """Whether what changes is the claim's topic, and not its price, say, or its target."""
    terms = sentence.terms
    core = [term for term, _ in claim.topics if not term.is_a("light")]
    core = core or [term for term, _ in claim.topics]
    following = terms.at(change.at + 1)
    if terms[change.at].is_a("change nouns") and following.is_content:
        if not following.is_past and not following.is_a("goals"):
            return False  # "waste reduction projects"

    def is_claimed(term: Term) -> bool:
        return any(term.bears_out(topic.term) for topic in claim.topics)

    def is_rival(at: int) -> bool:
        return terms[at].is_a("measures") and not is_claimed(terms[at])

    measures = [term for term in core if term.is_a("measures")]
    for at in change.theme:
        if not any(terms[at].bears_out(term) for term in measures or core):
            continue
        start = end = at
        while start - 1 in change.theme and not terms[start - 1].is_a(*DIRECTIONS):
            start -= 1
        while end + 1 in change.theme and not terms[end + 1].is_past:
            end += 1
        beside = terms[start : end + 1]
        if any(term.is_a("shifters") and not is_claimed(term) for term in beside):
            continue
        if any(map(is_rival, range(at + 1, end + 1))):
            continue
        heads = [index for index in change.theme if index < start and is_rival(index)]
        if heads and not any(term.word in ("and", ",", "or") for term in terms[heads[-1] : start]):
            if terms.at(heads[-1] + 1).word in ("of", "for", "in", "on", "from", "about"):
                continue
        return True
    return False


def _is_contrasted(claim: Claim, sentence: Sentence, span: range) -> bool:
    claimed = frozenset(meaning for term in claim.terms for meaning in term.meanings)
    stated = frozenset(meaning for at in span for meaning in sentence.terms[at].implies)
    for row in vocabulary().contrasts:
        wanted = [meanings for meanings in row if meanings & claimed]
        is_missing = any(not meanings & stated for meanings in wanted)
        if is_missing and any(meanings & stated for meanings in row if meanings not in wanted):
            return True
    return False


def _are_opposite(one: Term, other: Term) -> bool:
    return any(
        one.meanings & first and other.meanings & second and not other.bears_out(one)
        for pair in vocabulary().opposites
        for first, second in (pair, pair[::-1])
    )
