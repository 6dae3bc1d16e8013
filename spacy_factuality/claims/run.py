"""The whole job: check the claims against each report."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from spacy_factuality.claims.checker import Checker
from spacy_factuality.claims.records import Finding, MethodName
from spacy_factuality.claims.reports import Report


def check_files(
    reports: Iterable[Report],
    claims: Sequence[str],
    *,
    method: MethodName | None = None,
    model_path: Path | None = None,
    nli_model: str | None = None,
) -> list[Finding]:
    """Models load when the first report has been read."""
    findings: list[Finding] = []
    checker = None
    for name, passages, reporter in reports:
        checker = checker or Checker(method, model_path=model_path, nli_model=nli_model)
        findings += checker.check(passages, claims, reporter, name)
    return findings
