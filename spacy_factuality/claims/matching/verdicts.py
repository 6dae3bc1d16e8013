"""What one sentence says of one claim."""

from collections.abc import Sequence
from typing import NamedTuple

from spacy_factuality.claims.matching.claim import Claim
from spacy_factuality.claims.matching.figures import number_mismatch, year_mismatch
from spacy_factuality.claims.matching.numbers import Kind
from spacy_factuality.claims.matching.parties import other_party
from spacy_factuality.claims.matching.sentence import Sentence
from spacy_factuality.claims.matching.stance import Stance, stance_at
from spacy_factuality.claims.matching.terms import Term
from spacy_factuality.claims.matching.topics import Mention, mentions
from spacy_factuality.claims.records import Judgement, Reason, Verdict
from spacy_factuality.claims.reporter import Reporter
from spacy_factuality.documents.records import Event
from spacy_factuality.scales import FACTUAL, NONFACTUAL, UNCERTAIN

MIN_FIT = 0.65
_FIGURE_REACH = 30  # as `Clauses.distance` counts
# Within a sentence, "we cut 20% and aim for 50%" leaves a claim of 50% open, not refuted.
_PRECEDENCE = [
    None,
    Reason.not_done,
    Reason.opposite,
    Reason.open,
    Reason.other_number,
    Reason.other_year,
    Reason.other_party,
    Reason.no_number,
    Reason.no_year,
]


def judge(
    claim: Claim, sentence: Sentence, events: Sequence[Event], reporter: Reporter
) -> Judgement | None:
    """The score is the share of the claim's topics that the sentence has in the right place.

    Below `MIN_FIT` the sentence is probably about something else. None means that it surely is.
    """
    if sentence.is_heading or (claim.name and not claim.name.meanings & sentence.meanings):
        return None
    judgements = (
        _Reading(claim, sentence, events, reporter, mention).judgement()
        for mention in mentions(claim, sentence)
    )
    return min(
        filter(None, judgements),
        key=lambda j: (j.score < MIN_FIT, _PRECEDENCE.index(j.reason), -j.score),
        default=None,
    )


class _Reading(NamedTuple):
    claim: Claim
    sentence: Sentence
    events: Sequence[Event]
    reporter: Reporter
    mention: Mention

    def judgement(self) -> Judgement | None:
        claim, sentence, events, reporter, mention = self
        terms, clauses = sentence.terms, sentence.clauses
        stance = stance_at(terms, clauses, events, mention.at)
        reverse = self._reversal()
        if reverse and stance.label != FACTUAL:
            return None  # a rise that is feared or denied is not a fall
        knows_company = reporter.pattern is not None
        if party := other_party(
            terms, clauses, mention.at, mention.topic, knows_company=knows_company
        ):
            return self._as(Reason.other_party, party)
        owned = self._own_figures()
        year = year_mismatch(claim, terms, owned, reporter.year)
        if year and (stance.label != UNCERTAIN or claim.is_plan):
            return self._as(Reason.other_year if year.stated else Reason.no_year, year.stated)
        if claim.is_denial:
            return self._of_denial(stance, reverse)
        if reverse:
            return self._as(Reason.opposite, reverse)
        if stance.label == NONFACTUAL:
            return self._as(Reason.not_done, stance.cue, stance.event)
        number = number_mismatch(claim, terms, owned, mention.change)
        if stance.label == UNCERTAIN and not claim.is_plan:
            found = self._as(Reason.open, stance.cue, stance.event)
            return found._replace(score=found.score * 0.9) if number else found
        if number:
            is_comparable = number.stated and claim.is_plan == (stance.label == UNCERTAIN)
            return self._as(
                Reason.other_number if is_comparable else Reason.no_number, number.stated
            )
        if claim.is_plan and stance.label == FACTUAL:
            return None
        return self._as(None, stance.cue if claim.is_plan else terms[mention.at])

    def _of_denial(self, stance: Stance, reverse: Term | None) -> Judgement:
        if reverse or stance.label == NONFACTUAL:
            return self._as(None, reverse or stance.cue, stance.event)
        if stance.label == UNCERTAIN:
            return self._as(Reason.open, stance.cue, stance.event)
        return self._as(Reason.opposite, self.sentence.terms[self.mention.at])

    def _reversal(self) -> Term | None:
        claim, terms, mention = self.claim, self.sentence.terms, self.mention
        if mention.opposite is not None:
            return terms[mention.opposite]
        if mention.change is None or claim.direction in (None, mention.change.direction):
            return None
        topics = [term for term, _ in claim.topics]
        is_unwanted = any(term.is_a("unwanted") for term in topics) and not any(
            term.is_a("shifters") or term.word.startswith(("efficien", "recycl")) for term in topics
        )
        way = (
            {"better": "down", "worse": "up"} if is_unwanted else {"better": "up", "worse": "down"}
        )
        claimed, stated = (way.get(d or "", d) for d in (claim.direction, mention.change.direction))
        return None if claimed == stated else terms[mention.at]

    def _own_figures(self) -> list[int]:
        """Those that lie no nearer to another change, or else those of the event's clause."""
        sentence, mention = self.sentence, self.mention
        distance = sentence.clauses.distance
        figures = {at: term.number for at, term in enumerate(sentence.terms) if term.number}
        if mention.change is None:
            clause = sentence.clauses.clause(mention.at)
            return sorted(
                (at for at in figures if at in clause), key=lambda at: distance(at, mention.at)
            )
        rivals = [c.at for c in sentence.changes if not set(c.theme) & set(mention.change.theme)]
        owned = [
            at
            for at, number in figures.items()
            if all(distance(at, mention.at) <= distance(at, rival) for rival in rivals)
            if number.kind == Kind.year or distance(at, mention.at) < _FIGURE_REACH
        ]
        return sorted(owned, key=lambda at: distance(at, mention.at))

    def _as(self, reason: Reason | None, cue: Term | None, event: Event | None = None) -> Judgement:
        verdict = reason.verdict if reason else Verdict.supported
        span = (cue.start, cue.end) if cue else None
        return Judgement(verdict, self.mention.fit, span, reason, event.start if event else None)
