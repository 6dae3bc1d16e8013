"""Holds a claim's numbers and years against those of a sentence."""

from collections.abc import Sequence
from typing import NamedTuple

from spacy_factuality.claims.matching.changes import Change, factor_of, is_baseline
from spacy_factuality.claims.matching.claim import Claim
from spacy_factuality.claims.matching.numbers import Kind, Number, rounds_to
from spacy_factuality.claims.matching.terms import Term, Terms

_HEDGES = ("roughly", "at least", "at most")


class Mismatch(NamedTuple):
    """`stated` is what the sentence has instead, or None if it is silent."""

    stated: Term | None


def number_mismatch(
    claim: Claim, terms: Terms, owned: Sequence[int], change: Change | None
) -> Mismatch | None:
    """`owned` are the positions of the figures that belong to the event."""
    wanted = [
        (term.number, _role(claim.terms, at), claim.terms.at(at - 1))
        for at, term in enumerate(claim.terms)
        if term.number and term.number.kind != Kind.year
    ]
    if claim.factor and not wanted:
        wanted = [(claim.factor, "size", Term("", 0, 0, "", frozenset({"at least"})))]
    for number, role, hedge in wanted:
        role = role if claim.direction else "level" if role != "baseline" else role
        # "By 65" outranks a figure whose role is not spelled out.
        explicit = [at for at in owned if change and _role(terms, at) == (role or "size")]
        alike = [at for at in explicit if (n := terms[at].number) and n.kind == number.kind]
        rivals = [
            (terms[at], stated.value, terms.at(at - 1).is_a("roughly"))
            for at in alike or owned
            if (stated := terms[at].number) and stated.kind == number.kind
            if _fits(role, _role(terms, at), has_change=change is not None)
        ]
        is_size = number.kind == Kind.percent and role in ("size", "")
        if is_size and change and change.percent and (not rivals or factor_of(terms[change.at])):
            rivals.append((terms[change.at], change.percent, False))
        if not any(_agrees(value, number, hedge, roughly) for _, value, roughly in rivals):
            return Mismatch(rivals[0][0] if rivals else None)
    return None


def _role(terms: Terms, at: int) -> str:
    """What a figure measures: a "baseline", the "level" reached, the "size" of a change, or ""."""
    previous = terms.at(at - 1)
    if previous.is_a(*_HEDGES) or previous.word in ("eur", "usd", "gbp"):
        previous = terms.at(at - 2)
    if is_baseline(terms, at):
        return "baseline"
    return {"by": "size", "to": "level", "at": "level"}.get(previous.word, "")


def _fits(wanted: str, stated: str, *, has_change: bool) -> bool:
    if "baseline" in (wanted, stated):
        return wanted == stated
    if not has_change:
        return stated != "size" or wanted == "level"
    return stated in (wanted or "size", "")


def _agrees(stated: float, claimed: Number, hedge: Term, is_rough: bool) -> bool:
    if rounds_to(stated, claimed, roughly=hedge.is_a("roughly") or is_rough):
        return True
    if hedge.is_a("at least") or hedge.word == "above":
        return stated > claimed.value
    return (hedge.is_a("at most") or hedge.word == "below") and stated < claimed.value


def year_mismatch(
    claim: Claim, terms: Terms, owned: Sequence[int], report_year: int | None
) -> Mismatch | None:
    """A sentence that gives no year speaks of the report's."""
    years = {at: t.number.value for at, t in enumerate(terms) if t.number and _is_year(t)}
    dated = [at for at in years if not is_baseline(terms, at)]
    for at, term in enumerate(claim.terms):
        if not (term.number and _is_year(term)):
            continue
        year = term.number.value
        if is_baseline(claim.terms, at) or claim.terms.at(at + 1).is_a("goals"):
            if year not in years.values():
                return Mismatch(next((terms[at] for at in years if at not in dated), None))
            continue
        own = [at for at in dated if at in owned] or dated
        if not (any(years[at] == year for at in own) if own else year == report_year):
            return Mismatch(terms[own[0]] if own else None)
    return None


def _is_year(term: Term) -> bool:
    return term.number is not None and term.number.kind == Kind.year
