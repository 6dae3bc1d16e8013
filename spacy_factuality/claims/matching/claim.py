"""What a claim asks for: a topic, perhaps a change in it, figures and years."""

import re
from dataclasses import dataclass, replace
from typing import NamedTuple

from spacy_factuality.claims.matching.changes import direction_of, factor_of
from spacy_factuality.claims.matching.numbers import Kind, Number
from spacy_factuality.claims.matching.parties import acts, is_name
from spacy_factuality.claims.matching.terms import Term, Terms, terms_of

_DEED_WEIGHT = 0.6
_LIGHT_WEIGHT = 0.1


class Topic(NamedTuple):
    term: Term
    weight: float


@dataclass(frozen=True)
class Claim:
    """A claim, taken apart.

    Attributes:
        factor: The size of a change that its verb gives: "halved".
        name: Who the claim is about, if it names someone other than the company.
        is_plan: It claims only an intention: "We aim to cut waste".
        alias: The words of a name that is taken for the company's, where that is unknown.
    """

    text: str
    terms: Terms
    topics: list[Topic]
    direction: str | None
    factor: Number | None
    name: Term | None
    is_denial: bool
    is_plan: bool
    alias: frozenset[str] = frozenset()


def parse_claim(text: str, company: re.Pattern[str] | None) -> Claim:
    terms = terms_of(text, company)
    change = _change(terms)
    verb = next((at for at in range(len(terms)) if not is_name(terms, at)), 0)
    has_actor = verb > 0 and acts(terms, verb - 1)
    if has_actor and company is None and _has_object(terms, verb):
        # With no name to hold it against, this is taken to be the company's.
        claim = parse_claim(text, re.compile(re.escape(text[: terms[verb - 1].end])))
        return replace(claim, alias=frozenset(term.word for term in terms[:verb]))
    plan = next((at for at in range(len(terms)) if _is_plan(terms, at)), None)
    denial = next((at for at in range(len(terms)) if _is_denial(terms, at)), None)
    size = None if change is None else factor_of(terms[change])
    return Claim(
        text=text,
        terms=terms,
        topics=_topics(terms, {change, plan}, has_change=change is not None),
        direction=None if change is None else direction_of(terms, change),
        factor=Number(0, 0, Kind.percent, size, 8) if size else None,
        name=terms[0] if has_actor else None,
        is_denial=denial is not None,
        is_plan=plan is not None and denial is None,
    )


def _change(terms: Terms) -> int | None:
    """Not the one in "a reduction target", which only says what kind of target it is."""
    for at, term in enumerate(terms):
        is_noun = term.is_a("change nouns") or term.word.endswith("ing")
        is_modifier = is_noun and terms.at(at + 1).is_content and terms.at(at - 1).is_content
        is_object = terms.at(at - 1).word == "the" and terms.at(at - 2).is_content
        if direction_of(terms, at) and not (is_modifier or is_object):
            return at
    return None


def _has_object(terms: Terms, verb: int) -> bool:
    is_state = terms.at(verb).word in ("is", "are", "was", "were")
    has_rest = any(
        t.is_content and not t.is_a("light") and not t.is_past for t in terms[verb + 1 :]
    )
    return has_rest and not is_state and not terms.at(verb).is_a("intransitive")


def _is_plan(terms: Terms, at: int) -> bool:
    term = terms[at]
    if any(each.is_a("achievement", "failure") for each in terms[:at]):
        return False
    is_intent = term.word.endswith(" to") or terms.at(at + 1).word == "to"
    return term.word in ("will", "'ll") or (term.is_a("goals") and is_intent)


def _is_denial(terms: Terms, at: int) -> bool:
    if terms[at].word == "zero":
        return terms.at(at + 1).is_a("unwanted") and not terms.at(at + 1).is_a("measures")
    return terms[at].is_a("negation") or (
        terms[at].is_a("failure") and terms.at(at + 1).word == "to"
    )


def _topics(terms: Terms, taken: set[int | None], *, has_change: bool) -> list[Topic]:
    topics: list[Topic] = []
    for at, term in enumerate(terms):
        is_operator = term.is_adverb and not term.classes and len(term.meanings) == 1
        is_operator = is_operator or (term.is_a("failure") and terms.at(at + 1).word == "to")
        if at in taken or is_operator or not term.is_content:
            continue
        if any(term.meanings & topic.term.meanings for topic in topics[-1:]) and not term.is_past:
            continue  # "carbon emissions" is one topic
        is_minor = term.is_a("deeds") or direction_of(terms, at)
        is_light = term.is_a("light") or (
            has_change and term.is_a("deeds") and not term.is_a("measures")
        )
        weight = _LIGHT_WEIGHT if is_light else _DEED_WEIGHT if is_minor else 1
        topics.append(Topic(term, weight))
    return topics
