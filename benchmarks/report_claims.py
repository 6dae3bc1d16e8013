"""Model-labelled claims about whole reports, and those reports."""

import csv
import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from spacy_factuality.claims.reading.report import read_report, report_inputs
from spacy_factuality.claims.records import Passage
from spacy_factuality.readers.records import Document

_OWN = Path(__file__).parent / "data"
_PAGE_CHARACTERS = 3_000


class Labelled(NamedTuple):
    file: str
    claim: str
    verdict: str
    kind: str
    pages: set[int]
    source: str  # the name of the table that it is from


def table_rows(path: Path) -> Iterator[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        lines = (line for line in file if not line.startswith("#"))
        yield from csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)


def claims_by_report(data: Path, split: str) -> dict[str, list[Labelled]]:
    """`data` holds reports/ and prose/. Its reports/claims.tsv is part of the dev split."""
    paths = [data / "reports" / "claims.tsv"] if split == "dev" else []
    claims = defaultdict(list)
    for path in (*paths, _OWN / f"report-claims-{split}.tsv"):
        for row in table_rows(path):
            pages = set(map(int, re.findall(r"\d+", row["pages"])))
            claims[row["file"]].append(
                Labelled(row["file"], row["claim"], row["verdict"], row["kind"], pages, path.stem)
            )
    return claims


def passages_of(data: Path, name: str) -> list[Passage]:
    """`filings-N` is line N of the 10-K reports, from 0, cut into pages between paragraphs."""
    if name.endswith(".pdf"):
        path = data / "reports" / name
        return read_report(report_inputs([path]).read(path), name)
    with gzip.open(data / "prose" / "filings.jsonl.gz", "rt", encoding="utf-8") as file:
        text = json.loads(file.readlines()[int(name.removeprefix("filings-"))])["text"]
    pages: dict[int, str] = defaultdict(str)
    for paragraph in re.finditer(r"[^\n]+\n*", text):
        pages[1 + paragraph.start() // _PAGE_CHARACTERS] += paragraph[0]
    return read_report(
        [Document(page, name, fields={"page": n}) for n, page in pages.items()], name
    )


class Answer(NamedTuple):
    labelled: Labelled
    verdict: str
    pages: list[int | None]  # of the evidence, best first


def print_table(answers: dict[str, list[Answer]]) -> None:
    """False support is of the claims that are not supported, and pages of those with evidence."""
    print("| | Claims | Right verdict | False support | Right page in three |\n" + "|---" * 5 + "|")
    for name, group in answers.items():
        columns = (
            [a.verdict == a.labelled.verdict for a in group],
            [a.verdict == "supported" for a in group if a.labelled.verdict != "supported"],
            [not a.labelled.pages.isdisjoint(a.pages[:3]) for a in group if a.labelled.pages],
        )
        shares = (f"{fmean(column):.1%}" if column else "" for column in columns)
        print(f"| {name} | {len(group)} | {' | '.join(shares)} |", flush=True)
