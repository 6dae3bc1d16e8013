"""The formats that `check` writes."""

from collections.abc import Sequence
from enum import StrEnum
from pathlib import Path
from typing import Any

from spacy_factuality.claims.records import Finding
from spacy_factuality.claims.writing.page import page
from spacy_factuality.claims.writing.table import write_table
from spacy_factuality.io.files import as_text, opened
from spacy_factuality.io.jsonl import json_line
from spacy_factuality.io.spreadsheet import write_rows
from spacy_factuality.readers.records import Failure

_COLUMNS = ("file", "claim", "verdict", "page", "evidence")


class Format(StrEnum):
    table = "table"
    jsonl = "jsonl"
    csv = "csv"
    html = "html"


def write(
    findings: Sequence[Finding], form: Format, path: Path | None, failures: Sequence[Failure] = ()
) -> None:
    """To standard output if `path` is None. A file is replaced only once it is whole."""
    with opened(path) as output:
        if form == Format.jsonl:
            output.writelines(json_line(_record(finding)) for finding in findings)
        elif form == Format.csv:
            write_rows(_COLUMNS, map(_row, findings), output, for_excel=path is not None)
        elif form == Format.html:
            output.writelines(piece.encode() for piece in page(findings, failures))
        else:
            write_table(findings, as_text(output))


def _row(finding: Finding) -> dict[str, Any]:
    row: dict[str, Any] = {"file": finding.file, "claim": finding.claim, "verdict": finding.verdict}
    if finding.evidence:
        best = finding.evidence[0].passage
        row |= {"page": best.page, "evidence": best.text}
    return row


def _record(finding: Finding) -> dict[str, Any]:
    return {
        "file": finding.file,
        "claim": finding.claim,
        "verdict": finding.verdict,
        "entailed": finding.verdict == "supported",
        "method": finding.method,
        "evidence": [
            {
                "text": each.passage.text,
                "score": round(each.judgement.score, 3),
                "page": each.passage.page,
                "heading": each.passage.heading or None,
                "cue": each.cue,
                "verdict": each.judgement.verdict,
                "reason": each.judgement.reason.name if each.judgement.reason else None,
            }
            for each in finding.evidence
        ],
    }
