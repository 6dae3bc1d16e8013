"""Verdicts and evidence in words and colours, the same in the table and on the page."""

from spacy_factuality.annotate.palette import LABEL_COLOURS
from spacy_factuality.claims.records import Evidence, Verdict
from spacy_factuality.text.scales import FACTUAL, NONFACTUAL

COLOURS = {
    Verdict.supported: LABEL_COLOURS[FACTUAL],
    Verdict.contradicted: LABEL_COLOURS[NONFACTUAL],
}
SIGNS = {
    Verdict.supported: "✓",
    Verdict.contradicted: "✕",
    Verdict.not_yet: "○",
    Verdict.not_found: "–",
}
MEANINGS = {
    Verdict.supported: "says so",
    Verdict.contradicted: "says otherwise",
    Verdict.not_yet: "planned or possible",
    Verdict.not_found: "does not say",
}
NO_EVIDENCE = "No sentence speaks of this."
_REMARKS = MEANINGS | {Verdict.supported: "supports", Verdict.contradicted: "contradicts"}


def in_words(verdict: Verdict) -> str:
    return verdict.replace("_", " ")


def remark(evidence: Evidence) -> str:
    return evidence.judgement.reason or _REMARKS[evidence.judgement.verdict]


def around_cue(evidence: Evidence) -> tuple[str, str, str]:
    text = evidence.passage.text
    start, end = evidence.judgement.cue or (0, 0)
    return text[:start], text[start:end], text[end:]
