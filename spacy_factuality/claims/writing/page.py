"""A page that opens on a grid of claims by reports, in which each verdict leads to its evidence."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from spacy_factuality.claims.records import Finding, Verdict
from spacy_factuality.claims.writing import wording
from spacy_factuality.io.pages import render
from spacy_factuality.readers.records import Failure

_MAX_REPORTS_IN_WORDS = 6  # with more, a cell has room for a sign alone


class Column(NamedTuple):
    file: str
    short_name: str
    findings: list[Finding]

    @property
    def name_pieces(self) -> list[str]:
        """A narrow heading may break between these."""
        return re.split(r"(?<=[/\\_])", self.short_name)

    @property
    def counts(self) -> dict[Verdict, int]:
        counts = Counter(finding.verdict for finding in self.findings)
        return {verdict: counts[verdict] for verdict in Verdict if counts[verdict]}


def page(findings: Sequence[Finding], failures: Sequence[Failure]) -> Iterator[str]:
    """Each file has a finding for each claim. One that was given twice is shown once."""
    found = {(finding.file, finding.claim): finding for finding in findings}
    files = list(dict.fromkeys(finding.file for finding in findings))
    claims = list(dict.fromkeys(finding.claim for finding in findings))
    columns = [
        Column(file, name, [found[file, claim] for claim in claims])
        for file, name in zip(files, short_names(files), strict=True)
    ]
    return render(
        "claims/writing/page.html.jinja",
        claims=claims,
        columns=columns,
        failures=failures,
        method=findings[0].method,
        is_compact=len(columns) > _MAX_REPORTS_IN_WORDS,
        wording=wording,
    )


def short_names(files: Sequence[str]) -> list[str]:
    """With as few of their folders as will tell them all apart."""
    paths = [PurePath(file).parts for file in files]
    for depth in range(1, max(map(len, paths)) + 1):
        names = [str(PurePath(*parts[-depth:])) for parts in paths]
        if len(set(names)) == len(files):
            return names
    return list(files)
