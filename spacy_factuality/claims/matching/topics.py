"""Finds the places where a sentence speaks of a claim's topic, and how well each fits."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from spacy_factuality.claims.matching.changes import Change, is_figure
from spacy_factuality.claims.matching.claim import Claim
from spacy_factuality.claims.matching.sentence import Sentence
from spacy_factuality.claims.matching.terms import DIRECTIONS, Term
from spacy_factuality.claims.vocabulary import vocabulary

_OTHER_CLAUSE = 0.6  # what a topic is worth when it lies outside the event's clause
_OTHER_PHRASE = 0.85
# A topic whose synonyms are listed, and are not there either, is more surely missing.
_LISTED_PENALTY = 0.5
# What is left of the fit where the words are there but may not, or do not, hang together.
_LOOSE_CHANGE, _ASTRAY = 0.75, 0.5
_OBJECT_REACH, _ENDING_REACH = 12, 4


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
    if not any(places):
        return
    changes = [c for c in sentence.changes if claim.direction and _is_about(claim, sentence, c)]
    for change in changes:
        mention = _around(change.at, claim, sentence, places, change.theme)
        if not _is_contrasted(claim, sentence, sentence.clauses.clause(change.theme[0])):
            yield mention._replace(change=change)
    if changes:
        return
    for at in _events(claim, sentence, places):
        clause = sentence.clauses.clause(at)
        if _is_contrasted(claim, sentence, clause):
            continue
        mention = _around(at, claim, sentence, places, ())
        if not claim.direction:
            is_astray = _has_another_object(sentence, mention)
            yield mention._replace(fit=mention.fit * _ASTRAY) if is_astray else mention
        elif nearby := [change for change in sentence.changes if change.at in clause]:
            change = min(nearby, key=lambda change: abs(change.at - at))
            share = _LOOSE_CHANGE if _may_be_about(sentence, change) else _ASTRAY
            yield mention._replace(at=change.at, fit=mention.fit * share, change=change)
        else:
            yield mention._replace(fit=mention.fit * _ASTRAY)


def _has_another_object(sentence: Sentence, mention: Mention) -> bool:
    """As in "We installed sprinklers where we store solar panels"."""
    terms, at = sentence.terms, mention.at
    subject = terms.before(at)
    if not terms[at].is_past or not (subject.is_a("self") or subject.word in ("have", "has")):
        return False
    rest = [index for index in mention.topic if index != at and not terms[index].is_a("light")]
    phrase = sentence.clauses.phrase(at)
    return bool(rest) and not any(index in phrase and index - at < _OBJECT_REACH for index in rest)


def _may_be_about(sentence: Sentence, change: Change) -> bool:
    """Whether it is unclear what changes, so that it could be any topic of the clause."""
    terms = sentence.terms
    if terms[change.at].is_a("change nouns") or terms.after(change.at).word in ("in", "of"):
        return False
    return not any(terms[at].is_a("measures", "shifters") for at in change.theme)


def _around(
    at: int, claim: Claim, sentence: Sentence, places: list[list[int]], theme: Sequence[int]
) -> Mention:
    terms, clause = sentence.terms, sentence.clauses.clause(at)
    topic, found, opposite = [], 0.0, None
    total = sum(weight for _, weight in claim.topics)
    for (term, weight), options in zip(claim.topics, places, strict=True):
        reverse = next((index for index in clause if _are_opposite(term, terms[index])), None)
        is_done = any(index in clause and terms[index].is_past for index in options)
        if reverse is not None and not is_done and (not options or terms[reverse].is_past):
            opposite, found = reverse, found + weight
        elif options:
            nearest = min(options, key=lambda i: (i not in theme, sentence.clauses.distance(i, at)))
            topic.append(nearest)
            is_near = nearest in theme or nearest in sentence.clauses.phrase(at)
            found += weight * (
                1 if is_near else _OTHER_PHRASE if nearest in clause else _OTHER_CLAUSE
            )
        elif term.is_a("deeds", "achievement") and any(
            terms[index].is_a("failure", "delay") for index in clause
        ):
            found += weight
        elif term.is_a("deeds") and _tells_of_having(sentence, at):
            found += weight / 2
        elif weight == 1 and len(term.meanings) > 1:
            total += _LISTED_PENALTY
    if opposite is None and not theme and not any(t.is_a("endings") for t, _ in claim.topics):
        opposite = next((i for i in sentence.clauses.phrase(at) if _ends(sentence, i, topic)), None)
    return Mention(at, topic, found / total, None, opposite)


def _tells_of_having(sentence: Sentence, at: int) -> bool:
    phrase = [sentence.terms[index] for index in sentence.clauses.phrase(at)]
    is_ours = any(term.is_a("self") or term.word == "our" for term in phrase)
    return is_ours and any(term.is_a("having") for term in phrase)


def _ends(sentence: Sentence, at: int, topic: Sequence[int]) -> bool:
    """As "phased out" does in "We phased out coal" and in "Coal was phased out"."""
    if not sentence.terms[at].is_a("endings") or at in topic:
        return False
    is_passive = sentence.terms.before(at).word in ("was", "were", "been")
    return any(0 < (at - index if is_passive else index - at) <= _ENDING_REACH for index in topic)


def _events(claim: Claim, sentence: Sentence, places: list[list[int]]) -> list[int]:
    """The words for the claim's verb, or failing that for its figure or its topics."""
    terms = sentence.terms
    main = [(t, options) for (t, _), options in zip(claim.topics, places, strict=True)]
    verbs = [options for t, options in main if t.is_past or t.is_a("deeds", "achievement")]
    nouns = [options for t, options in main if not t.is_a("light")] or places
    figures = [
        at
        for at, term in enumerate(terms)
        for wanted in claim.terms
        if term.number and wanted.number and term.number.value == wanted.number.value
        if is_figure(term)
    ]
    events = next(filter(None, verbs), None) or next(filter(None, reversed(nouns)), [])
    # A figure stands for the event where it follows the verb: "We have 5 and want to reach 9".
    return [*events, *(at for at in figures if events and at > events[0])]


def _is_about(claim: Claim, sentence: Sentence, change: Change) -> bool:
    """Whether what changes is the claim's topic, and not its price, say, or its target."""
    terms = sentence.terms
    core = [term for term, _ in claim.topics if not term.is_a("light")]
    core = core or [term for term, _ in claim.topics]
    following = terms.at(change.at + 1)
    is_noun = following.is_content and not (following.is_past or following.is_a("goals"))
    if terms[change.at].is_a("change nouns") and is_noun:
        return False  # "waste reduction projects"
    if sentence.text[terms[change.at].end :].startswith("-") and following.is_content:
        return False  # "lower-carbon fuels"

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
        link = [term.word for term in terms[heads[-1] + 1 : start]] if heads else []
        is_dependent = bool(link) and link[0] in ("of", "for", "in", "on", "from", "about")
        if not is_dependent or {"and", ",", "or"}.intersection(link):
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
