"""The HTML view: one page that loads nothing and runs nothing."""

from collections import Counter
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from itertools import groupby

from spacy_factuality.claims.records import Evidence, Finding, Verdict
from spacy_factuality.claims.writing.wording import COLOURS, NO_EVIDENCE, around_cue, remark


def page(findings: Sequence[Finding]) -> str:
    style = files("spacy_factuality.claims.writing").joinpath("page.css").read_text("utf-8")
    style += "".join(f".{name} {{ --colour: {colour}; }}\n" for name, colour in COLOURS.items())
    reports = (_report(list(group)) for _, group in groupby(findings, lambda f: f.file))
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta http-equiv="Content-Security-Policy" '
        "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>Does the report say so?</title>\n<style>\n{style}</style>\n"
        f"<body>\n{''.join(reports)}</body>\n</html>\n"
    )


def _report(findings: Sequence[Finding]) -> str:
    counts = Counter(finding.verdict for finding in findings)
    summary = ", ".join(f"{counts[each]} {_spelled(each)}" for each in Verdict if counts[each])
    return (
        f"<section>\n<h1>{escape(findings[0].file)}</h1>\n"
        f'<p class="note">{summary}. Method: {findings[0].method}.</p>\n'
        f"{''.join(map(_finding, findings))}</section>\n"
    )


def _finding(finding: Finding) -> str:
    quotes = "".join(map(_quote, finding.evidence)) or f'<p class="note">{NO_EVIDENCE}</p>\n'
    return (
        "<article>\n"
        f'<h2><span class="verdict {finding.verdict}">{_spelled(finding.verdict)}</span> '
        f"<bdi>{escape(finding.claim)}</bdi></h2>\n{quotes}</article>\n"
    )


def _quote(evidence: Evidence) -> str:
    before, cue, after = map(escape, around_cue(evidence))
    place = f"Page {evidence.passage.page}: " if evidence.passage.page else ""
    return (
        f'<blockquote class="{evidence.judgement.verdict}">'
        f'<p class="note">{place}{remark(evidence)}</p>'
        f"<p>{before}{f'<mark>{cue}</mark>' if cue else ''}{after}</p></blockquote>\n"
    )


def _spelled(verdict: Verdict) -> str:
    return verdict.replace("_", " ")
