"""Everything that is known of a claim and each passage found for it."""

import math
import re
from collections.abc import Sequence
from typing import NamedTuple

from spacy_factuality.claims.events import EventFinder
from spacy_factuality.claims.matching.claim import Claim
from spacy_factuality.claims.matching.details import Details
from spacy_factuality.claims.matching.figures import hedge_start
from spacy_factuality.claims.matching.pair import Features, Pair
from spacy_factuality.claims.matching.stance import Stance
from spacy_factuality.claims.pretrained import NliModel
from spacy_factuality.claims.reporter import Reporter
from spacy_factuality.claims.retrieval import Hit

_CONFLICTS = (
    "other figure",
    "other figure is nearer",
    "only a part",
    "opposite",
    "denied nearby",
    "not denied, as claimed",
)
_BEFORE_YEAR = re.compile(
    r"(?:\b(?:in|during|for|since|from|to|than|between|and|by|at|the|end|of|fiscal|year|as) )*$",
    re.IGNORECASE,
)


class Candidate(NamedTuple):
    hit: Hit
    details: Details
    stance: Stance
    features: Features


def parse_claim(text: str, reporter: Reporter, find_events: EventFinder) -> Claim:
    return Claim(text, find_events([text])[0], reporter)


def weigh(
    claim: Claim, hits: Sequence[Hit], find_events: EventFinder, nli: NliModel | None
) -> list[Candidate]:
    candidates = []
    for hit, events in zip(hits, find_events([hit.statement.text for hit in hits]), strict=True):
        pair = Pair(claim, hit.statement, hit.context, events)
        details = Details(pair)
        stance = Stance(pair, details)
        features = hit.features | details.features() | stance.features()
        features["together"] = pair.nearness(stance.focus)
        features["strangers"] = pair.strangers(stance.focus)
        features["no conflict"] = not any(features[name] for name in _CONFLICTS)
        candidates.append(Candidate(hit, details, stance, features))
    if nli:
        pairs = [(each.hit.premise, _hypothesis(claim, each)) for each in candidates]
        for each, chances in zip(candidates, nli.predict(pairs).tolist(), strict=True):
            for name, chance in zip(("entailed", "refuted"), chances, strict=True):
                each.features[name] = chance
                each.features[f"{name}, log odds"] = (
                    math.log((chance + 1e-3) / (1.001 - chance)) / 7
                )
    return candidates


def _hypothesis(claim: Claim, candidate: Candidate) -> str:
    """With no year, and an equal figure as the passage words it: an NLI model cannot compare."""
    edits = [
        (len(_BEFORE_YEAR.sub("", claim.text[: year.start])), year.end, "") for year in claim.years
    ]
    passage = candidate.hit.statement
    if (stated := candidate.details.figure) and stated not in passage.shares():
        edits += [
            (hedge_start(claim.text, figure), figure.end, passage.text[stated.start : stated.end])
            for figure in claim.figures
            if figure.is_borne_out_by(stated)
            if figure.end not in {term.end for term in claim.terms if term.meanings}
        ]
    text = claim.text
    for start, end, words in sorted(edits, reverse=True):
        text = text[:start] + words + text[end:]
    return claim.reporter.in_first_person(" ".join(text.split()).strip(" ,.")) + "."
