"""From a report's passages and some claims to a finding for each claim."""

from collections.abc import Sequence
from pathlib import Path

from spacy_factuality.claims.events import EventFinder
from spacy_factuality.claims.findings import evidence_of
from spacy_factuality.claims.judge import entailment_scores, load_judge
from spacy_factuality.claims.pretrained import NliModel, Retrievers, Unavailable
from spacy_factuality.claims.records import (
    DEFAULT_NLI_MODEL,
    Finding,
    MethodName,
    Passage,
    Verdict,
)
from spacy_factuality.claims.reporter import Reporter
from spacy_factuality.claims.retrieval import Index
from spacy_factuality.claims.weighing import parse_claim, weigh
from spacy_factuality.io.progress import printable, progress, say

# The first release's default, which may be the only one on a machine that is offline.
_SMALL_NLI_MODEL = "cross-encoder/nli-deberta-v3-xsmall"
_PASSAGES_A_CLAIM = 150  # embedding this many takes about as long as checking a claim


class Checker:
    def __init__(
        self,
        method: MethodName | None = None,
        *,
        model_path: Path | None = None,
        nli_model: str | None = None,
    ) -> None:
        """With no `method`: `combined` if an NLI model can be had, or else `factuality`."""
        self._events = EventFinder(model_path)
        self.method = method or MethodName.combined
        self._nli = None
        try:
            if method != MethodName.factuality:
                self._nli = NliModel(nli_model) if nli_model else _default_nli_model()
        except Unavailable as error:
            if method or nli_model:
                raise Unavailable(f"{error} --method factuality works without it.") from error
            _say_instead(error, "the packaged method, factuality,")
            self.method = MethodName.factuality
        self._retrievers = None
        try:
            self._retrievers = Retrievers() if self._nli else None
        except Unavailable as error:
            _say_instead(error, "a search by words alone")
        self._judge = load_judge("all" if self._retrievers else "nli" if self._nli else "words")

    def check(
        self, passages: Sequence[Passage], claims: Sequence[str], reporter: Reporter, file: str = ""
    ) -> list[Finding]:
        reporter = reporter.or_named_in(claims)
        reading = len(passages) if self._retrievers else 0
        total = reading + len(claims) * _PASSAGES_A_CLAIM
        findings: list[Finding] = []
        with progress("Checking", 100) as update:
            name = printable(Path(file).name)

            def advance(read: float) -> None:
                done = read * reading + len(findings) * _PASSAGES_A_CLAIM
                update(int(100 * done / total), name)

            index = Index(passages, reporter, self._retrievers, advance)
            for text in claims:
                advance(1)
                findings.append(self._finding(text, index, reporter, file))
        return findings

    def _finding(self, text: str, index: Index, reporter: Reporter, file: str) -> Finding:
        claim = parse_claim(text, reporter, self._events)
        candidates = weigh(claim, index.search(claim), self._events, self._nli)
        is_nli_alone = self.method == MethodName.nli
        score = entailment_scores if is_nli_alone else self._judge.scores
        scores = score([candidate.features for candidate in candidates])
        evidence = evidence_of(candidates, scores, None if is_nli_alone else self._events)
        verdict = evidence[0].judgement.verdict if evidence else Verdict.not_found
        return Finding(file, text, verdict, self.method, evidence)


def _default_nli_model() -> NliModel:
    try:
        return NliModel(DEFAULT_NLI_MODEL)
    except Unavailable as error:
        try:
            small = NliModel(_SMALL_NLI_MODEL)
        except Unavailable:
            raise error from None
        _say_instead(error, _SMALL_NLI_MODEL)
        return small


def _say_instead(error: Unavailable, substitute: str) -> None:
    say(f"{printable(str(error))} Using {substitute} instead.")
