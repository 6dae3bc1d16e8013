"""Whether a sentence presents one of its terms as done, still open, or not done.

The model's label decides, except where the jargon of targets ("on track for", "fell short of")
says otherwise. The same words give the cue.
"""

from collections.abc import Sequence
from typing import NamedTuple

from spacy_factuality.claims.matching.clauses import Clauses
from spacy_factuality.claims.matching.numbers import Kind
from spacy_factuality.claims.matching.terms import DIRECTIONS, Term, Terms
from spacy_factuality.documents.records import Event
from spacy_factuality.scales import FACTUAL, NONFACTUAL, UNCERTAIN


class Stance(NamedTuple):
    """`cue` is None where only the model can tell which word it went by."""

    label: str
    cue: Term | None = None
    event: Event | None = None


def stance_at(terms: Terms, clauses: Clauses, events: Sequence[Event], at: int) -> Stance:
    trigger = _trigger_before(terms, clauses, at)
    if trigger is not None and terms[trigger].is_a("goals"):
        # "We met our goal to cut waste" and "The goal to cut waste was missed".
        outcome = _outcome(terms, clauses, trigger, at)
        if outcome is not None and terms[outcome].is_a("failure"):
            return Stance(NONFACTUAL, terms[outcome])
        if outcome is not None:
            at, trigger = outcome, _trigger_before(terms, clauses, outcome)
    if trigger is None:
        trigger = _trigger_after(terms, clauses, at)
    event = _nearest_event(terms, clauses, events, at)
    label = event.label if event else FACTUAL
    if trigger is None:
        return Stance(label, None, event)
    cue = terms[trigger]
    is_denied = terms.before(trigger).is_a("negation")
    if cue.is_a("failure"):
        return Stance(label if is_denied else NONFACTUAL, cue, event)
    if cue.is_a("negation"):
        if any(term.word == "yet" for term in terms[trigger : at + 3]):
            return Stance(UNCERTAIN, cue, event)
        # A denial spreads to a noun or a figure, which the model leaves alone: "did not buy land".
        is_own = event is not None and event.start == terms[at].start
        return Stance(label if is_own else NONFACTUAL, cue, event)
    return Stance(NONFACTUAL if is_denied else UNCERTAIN, cue, event)


def _nearest_event(
    terms: Terms, clauses: Clauses, events: Sequence[Event], at: int
) -> Event | None:
    by_term = {
        index: event
        for index in clauses.phrase(at)
        for event in events
        if terms[index].start <= event.start < terms[index].end
    }
    nearest = min(by_term, key=lambda index: (abs(index - at), index), default=None)
    return None if nearest is None else by_term[nearest]


def _is_trigger(term: Term) -> bool:
    return term.is_a("goals", "modals", "failure", "delay", "negation")


def _is_finite_past(terms: Terms, at: int) -> bool:
    """As "cut" is in "we have cut", but not in "will be cut" or "to cut"."""
    index = at - 1
    while terms.at(index).is_a("auxiliaries") or terms.at(index).is_adverb:
        index -= 1
    opener = terms.at(index)
    if opener.is_a("modals", "negation") or opener.word.rpartition(" ")[2] in ("to", "be"):
        return False
    if terms[at].word in ("cut", "hit", "set", "beat"):
        return opener.is_a("self") or terms.before(at).is_a("auxiliaries")
    is_adjective = opener.word in ("a", "an", "the", "our", "for", "of") and index == at - 1
    return terms[at].word in ("was", "were") or (terms[at].is_past and not is_adjective)


def _trigger_before(terms: Terms, clauses: Clauses, at: int) -> int | None:
    """The nearest word that keeps the term open or denies it."""
    phrase = clauses.phrase(at)
    if _is_finite_past(terms, at):
        denials = (i for i in range(phrase.start, at) if terms[i].word in ("no", "neither", "none"))
        return next(denials, None)
    for index in range(at - 1, -1, -1):
        term = terms[index]
        if _is_trigger(term) and (index in phrase or not term.is_a("negation")):
            if term.word == "zero" or not _is_bystander(terms, index, at):
                return None if term.word == "zero" and index < at - 2 else index
        elif term.word in ("was", "were") and terms.at(index - 1).is_a("goals"):
            continue
        elif term.word in ("we", ";") or term.is_a("clause breaks"):
            return None
        elif _is_finite_past(terms, index) and not terms.at(index - 1).is_content:
            return None
        elif term.word == "," and any(map(_is_verb, terms[index:at])):
            return None
    return None


def _is_verb(term: Term) -> bool:
    return term.is_past or term.is_a("auxiliaries")


def _is_bystander(terms: Terms, trigger: int, at: int) -> bool:
    """As the noun is in "our efforts led to a fall" and "the plan has brought savings"."""
    if not terms[trigger].is_a("goals") or terms.at(trigger + 1).word in ("to", "of", "is", ":"):
        return False
    return any(
        _is_finite_past(terms, index) and terms[index].word not in ("was", "were")
        for index in range(trigger + 1, min(at, trigger + 4))
    ) and not any(term.word == ":" for term in terms[trigger:at])


def _outcome(terms: Terms, clauses: Clauses, goal: int, at: int) -> int | None:
    if terms[goal].is_past:
        return None
    phrase = clauses.phrase(goal)
    for index in (
        *range(goal - 1, max(phrase.start, goal - 7) - 1, -1),
        *range(at + 1, phrase.stop),
    ):
        term = terms[index]
        is_told = term.is_past or terms.before(index).is_a("negation") or term.word == "hit"
        if term.is_a("failure") or (term.is_a("achievement") and is_told):
            return index
    return None


def _trigger_after(terms: Terms, clauses: Clauses, at: int) -> int | None:
    """As in "a cut is planned", "a reduction target" and "50% less by 2030"."""
    if _is_finite_past(terms, at):
        return None
    phrase = clauses.phrase(at)
    has_verb = any(_is_finite_past(terms, index) for index in range(phrase.start, at))
    for index in range(at + 1, phrase.stop):
        term, previous = terms[index], terms.before(index)
        if term.is_a("goals") and index == at + 1 and terms[at].is_a(*DIRECTIONS):
            outcome = _outcome(terms, clauses, index, index)
            return index if outcome is None or not terms[outcome].is_a("achievement") else None
        if has_verb:
            break
        if term.number and term.number.kind == Kind.year and previous.word == "by":
            return index
        is_predicate = previous.is_a("auxiliaries") or term.is_past or term.is_a("modals")
        if _is_trigger(term) and (is_predicate or term.word == "next year"):
            return index
        if term.is_past and previous.is_a("auxiliaries"):
            break
    return None
