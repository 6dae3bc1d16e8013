"""Figures, years, the direction of a change, and whose deed it is."""

from spacy_factuality.claims.matching.claim import DIRECTIONS
from spacy_factuality.claims.matching.figures import Figure, way_between
from spacy_factuality.claims.matching.pair import Features, Located, Pair
from spacy_factuality.claims.matching.terms import Statement, Term
from spacy_factuality.claims.matching.units import PERCENT

_OWNER_REACH = 3
_FEW = 10  # a count up to this is often only implied: "with two partners"
_WHOLE = frozenset(["all", "every", "fully", "entirely", "entire", "only"])
_MERITS = {"better": "up", "worse": "down"}
_REVERSED = {"up": "down", "down": "up"}


class Details:
    """The parts of a passage that agree with a claim, and those that differ. Any may be None."""

    def __init__(self, pair: Pair) -> None:
        self._pair = pair
        claim, passage = pair.claim, pair.passage
        stated = [*passage.figures, *passage.shares()]
        if claim.reporter.counts_in_thousands:
            bare_sums = (f for f in passage.figures if f.is_money and f.value == f.digits)
            stated += [figure._replace(value=1000 * figure.value) for figure in bare_sums]
        self._unmet = [f for f in claim.figures if not any(map(f.is_borne_out_by, stated))]
        agreeing = [s for s in stated if any(f.is_borne_out_by(s) for f in claim.figures)]
        self.figure = pair.nearest(agreeing)
        self.other_figure = pair.nearest(
            each
            for each in stated
            if each not in agreeing and any(_rivals(f, each) for f in claim.figures)
        )
        self.change, self.opposite = self._changes()
        years = [year for year in passage.years if claim.year and not year.is_baseline]
        self.year = pair.nearest(year for year in years if year.value == claim.year)
        self.other_year = pair.nearest(year for year in years if year.value != claim.year)
        self.other_party = self._other_party()

    @property
    def lacks_figure(self) -> bool:
        return bool(self._unmet)

    @property
    def lacks_year(self) -> bool:
        """A passage that gives no year speaks of its context's, or of the report's."""
        pair, year = self._pair, self._pair.claim.year
        if year is None or self.year:
            return False
        around = {each.value for statement in pair.context[:2] for each in statement.years}
        return bool(self.other_year) or year not in around | {pair.claim.reporter.year}

    def features(self) -> Features:
        claim, passage, near = self._pair.claim, self._pair.passage, self._pair.nearness
        years = {year.value for year in passage.years}
        # "Our suppliers" are not we.
        party = passage.terms.index(self.other_party) if self.other_party else 0
        others = passage.terms[: max(party - _OWNER_REACH, 0)] + passage.terms[party:]
        is_self = any(term.is_self for term in others)
        is_whole = any(term.word in _WHOLE for term in claim.terms)
        parts = (f for f in passage.figures if f.unit == PERCENT and f.value < 100)
        figure_year = passage.dated().get(self.figure) if self.figure else None
        is_alone = self.other_party is not None and not is_self
        return {
            "claims a figure": bool(claim.figures),
            "figure": near(self.figure),
            "has every figure": bool(claim.figures) and not self._unmet,
            "lacks figure": self.lacks_figure,
            "lacks main figure": any(f.unit or f.value > _FEW for f in self._unmet),
            "figure of other year": bool(claim.year and figure_year and figure_year != claim.year),
            "other figure": near(self.other_figure) * self.lacks_figure,
            "other figure is nearer": max(near(self.other_figure) - near(self.figure), 0),
            "other unit": any(f.digits == s.digits for f in self._unmet for s in passage.figures),
            "only a part": is_whole * near(self._pair.nearest(parts)),
            "claims a year": claim.year is not None,
            "year": near(self.year),
            "lacks year": self.lacks_year,
            "other year is nearer": max(near(self.other_year) - near(self.year), 0),
            "lacks baseline": any(y.is_baseline and y.value not in years for y in claim.years),
            "claims the report's year": claim.year == claim.reporter.year is not None,
            "claims a change": claim.change is not None,
            "change": near(self.change),
            "change is nearer": max(near(self.change) - near(self.opposite), 0),
            "opposite is nearer": max(near(self.opposite) - near(self.change), 0),
            "opposite": near(self.opposite) > near(self.change) and not claim.is_denial,
            "lacks change": bool(claim.change) and not (self.change or self.opposite),
            "other party": self.other_party is not None,
            "other party alone": is_alone,
            "other doer": is_alone and claim.is_of_self,
            "speaks of self": is_self,
            "lacks subject": bool(claim.subject) and claim.subject not in self._pair.matches,
        }

    def _changes(self) -> tuple[Located | None, Located | None]:
        claim, passage = self._pair.claim, self._pair.passage
        if claim.change is None:
            return None, None
        in_merits = claim.change.is_a(*_MERITS)
        wanted = _direction(_way(claim.change), claim, in_merits)
        ways: list[tuple[Located, str]] = [
            (term, _way(term)) for term in passage.terms if term.is_a(*DIRECTIONS)
        ]
        ways += [(new, way_between(old, new)) for old, new in passage.changes()]
        ways = [(part, _direction(way, passage, in_merits)) for part, way in ways]
        return (
            self._pair.nearest(part for part, way in ways if way == wanted),
            self._pair.nearest(part for part, way in ways if way != wanted),
        )

    def _other_party(self) -> Term | None:
        """The last doer before the claim's words, if it is neither the company nor the claim's."""
        pair, passage = self._pair, self._pair.passage
        own = {term for found in pair.matches.values() for term in found}
        if (topic := pair.nearest(own)) is None:
            return None
        event = pair.event_over(topic)
        stop = max(topic.start, event.start if event else 0)
        doers = [
            term
            for before, term in zip([None, *passage.terms], passage.terms, strict=False)
            if term.start < stop
            if term.is_self or term.is_a("other parties") or _opens(term, passage)
            if before is None or before.word not in ("with", "to", "for", "in", "at", "by")
        ]
        is_other = doers and not doers[-1].is_self
        return doers[-1] if is_other and doers[-1] not in own else None


def _rivals(claimed: Figure, stated: Figure) -> bool:
    return claimed.is_comparable(stated) or claimed.digits == stated.digits


def _opens(term: Term, passage: Statement) -> bool:
    before = passage.text[: term.start]
    return passage.is_name(term) and (not before or before.endswith((", ", "; ")))


def _way(term: Term) -> str:
    return next(way for way in DIRECTIONS if term.is_a(way))


def _direction(way: str, statement: Statement, in_merits: bool) -> str:
    """Less waste is better, and so is more safety. `in_merits`, "up" means better."""
    is_unwanted = any(term.is_a("unwanted") for term in statement.terms)
    plain = _MERITS.get(way, way)
    return _REVERSED.get(plain, plain) if is_unwanted and in_merits != (way in _MERITS) else plain
