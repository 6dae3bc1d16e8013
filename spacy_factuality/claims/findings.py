"""From the judge's scores to a verdict, with its evidence, reasons and cues."""

from collections.abc import Sequence

import numpy as np

from spacy_factuality.claims.events import EventFinder
from spacy_factuality.claims.judge import SCORED
from spacy_factuality.claims.matching.pair import Located
from spacy_factuality.claims.records import Evidence, Judgement, Reason, Verdict
from spacy_factuality.claims.weighing import Candidate
from spacy_factuality.text.scales import FACTUAL, NONFACTUAL

_VERDICTS = (*SCORED, Verdict.not_found)
_MAX_FOR, _MAX_AGAINST = 3, 2
_ON_TOPIC = 0.5  # the share of a claim's words that makes a passage worth showing
# A reader should see that the report also says otherwise.
_ALSO_SHOWN = {Verdict.supported: Verdict.contradicted, Verdict.contradicted: Verdict.not_yet}


def evidence_of(
    candidates: Sequence[Candidate], scores: np.ndarray, find_events: EventFinder | None
) -> list[Evidence]:
    """The first one's verdict is the claim's. Reasons and cues need `find_events`."""
    if not candidates:
        return []
    verdicts = [_VERDICTS[at] for at in np.pad(scores, [(0, 0), (0, 1)]).argmax(1)]
    strengths = scores.max(1)
    ranked = [at for at in np.argsort(-strengths, kind="stable").tolist() if strengths[at] > 0]
    verdict = verdicts[ranked[0]] if ranked else Verdict.not_found
    near = [at for at, each in enumerate(candidates) if each.features["topics"] >= _ON_TOPIC]
    agreeing = [at for at in ranked if verdicts[at] == verdict]
    shown = list(dict.fromkeys([*agreeing, *near]))[:_MAX_FOR]
    against = [at for at in ranked if verdicts[at] == _ALSO_SHOWN.get(verdict) and at not in shown]
    evidence = []
    for at in shown + against[:_MAX_AGAINST]:
        judgement = Judgement(verdicts[at], float(1 + np.tanh(strengths[at] / 2)) / 2)
        if find_events:
            judgement = _explained(judgement, candidates[at], find_events)
        evidence.append(Evidence(candidates[at].hit.passage, judgement))
    return evidence


def _explained(judgement: Judgement, candidate: Candidate, find_events: EventFinder) -> Judgement:
    reason, part = _reason(judgement.verdict, candidate)
    cue = (part.start, part.end) if part else None
    read, shown = candidate.hit.statement.text, candidate.hit.passage.text
    event = candidate.stance.event
    if reason in (Reason.open, Reason.not_done) and event and event.label != FACTUAL:
        # Explanations never take out the "to" of a purpose.
        purpose = (
            (event.start - 3, event.start - 1) if read.endswith(" to ", 0, event.start) else None
        )
        cue = find_events.lowering_word(read, event.start) or cue or purpose
    if cue and read != shown:  # a table's row was read as a sentence, which has its values
        value = read[slice(*cue)].split()[0]
        is_there = value in shown and any(map(str.isdigit, value))
        cue = (shown.index(value), shown.index(value) + len(value)) if is_there else None
    return judgement._replace(reason=reason, cue=cue)


def _reason(verdict: Verdict, candidate: Candidate) -> tuple[Reason | None, Located | None]:
    details, stance, features = candidate.details, candidate.stance, candidate.features
    if verdict == Verdict.supported:
        goal = stance.goal if features["claims a plan"] else None
        return None, goal or details.change or stance.focus
    if verdict == Verdict.not_yet:
        return Reason.open, stance.goal
    if verdict == Verdict.contradicted:
        if stance.event and stance.event.label == NONFACTUAL and not features["claims a denial"]:
            return Reason.not_done, None
        if features["opposite"] or not details.other_figure:
            return Reason.opposite, details.opposite
        return Reason.other_number, details.other_figure
    if details.other_party:
        return Reason.other_party, details.other_party
    if details.lacks_year:
        return Reason.other_year if details.other_year else Reason.no_year, details.other_year
    return Reason.no_number if details.lacks_figure else Reason.only_named, None
