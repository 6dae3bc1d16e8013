"""Time and peak memory of `check` on a long PDF with ten claims, beside a plain script.

Usage: python -m benchmarks.claim_cost SENTENCES.jsonl [--pages 100]

The PDF is set here in two columns, from lines of {"text": ...}. Real report sentences make it
hard, as most are on the claims' topics. None is repeated as it stands, which would save `check`
work. The peer is what a user would write: extract the text and annotate it, checking no claim.
Each run may use two threads.
"""

import argparse
import itertools
import json
import tempfile
import textwrap
from collections.abc import Iterator
from pathlib import Path

from benchmarks.annotate_cost import measure
from benchmarks.sample_pdf import Text, column, pdf
from spacy_factuality.claims.pretrained import EMBEDDER, RERANKER, fetch
from spacy_factuality.claims.records import DEFAULT_NLI_MODEL, MethodName

COLUMN_LINES, COLUMN_CHARACTERS = 45, 48
CLAIMS = (
    "Emissions are reduced",
    "Water use was reduced",
    "Energy consumption fell in 2019",
    "The company cut waste by 20%",
    "The company uses renewable electricity",
    "We installed solar panels",
    "Revenue increased",
    "Costs were reduced",
    "The company set a carbon reduction target",
    "We invested in new technology",
)
PEER = """
import sys, pypdfium2, spacy
nlp = spacy.blank("en")
nlp.add_pipe("factuality")
pages = (page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(sys.argv[1]))
for doc in nlp.pipe(pages):
    print([(span.text, span.label_) for span in doc.spans["factuality"]])
"""


def lines_of(sentences: list[str]) -> Iterator[str]:
    for lap in itertools.count(1):
        for start in range(0, len(sentences), 4):
            varied = (
                f"In unit {lap}, {each}" if lap > 1 else each for each in sentences[start:][:4]
            )
            yield from [*textwrap.wrap(" ".join(varied), COLUMN_CHARACTERS), ""]


def typeset(sentences: list[str], pages: int) -> list[list[Text]]:
    lines = lines_of(sentences)
    return [
        [
            Text(f"Sustainability Report {number}", 50, 760),
            *column(list(itertools.islice(lines, COLUMN_LINES)), x=50),
            *column(list(itertools.islice(lines, COLUMN_LINES)), x=330),
        ]
        for number in range(1, pages + 1)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sentences", type=Path)
    parser.add_argument("--pages", type=int, default=100)
    parser.add_argument("--method", action="append", choices=list(map(str, MethodName)))
    options = parser.parse_args()
    methods = options.method or list(MethodName)
    if set(methods) != {MethodName.factuality}:
        for model in (DEFAULT_NLI_MODEL, EMBEDDER, RERANKER):
            fetch(model)  # so that the download is not timed
    with options.sentences.open(encoding="utf-8") as file:
        pages = typeset([json.loads(line)["text"] for line in file], options.pages)
    words = sum(len(line.text.split()) for page in pages for line in page)
    print(f"{options.pages} pages, {words:,} words, {len(CLAIMS)} claims; start-up included\n")
    print("| | Time | Peak memory |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.pdf")
        report.write_bytes(pdf(pages))
        check = ["-m", "spacy_factuality", "check", str(report), *(f"--claim={c}" for c in CLAIMS)]
        commands = {f"`check --method {name}`": [*check, "--method", name] for name in methods}
        for name, command in {"Plain script": ["-c", PEER, str(report)], **commands}.items():
            seconds, megabytes = measure(*command, threads=2)
            print(f"| {name} | {seconds:.1f} s | {megabytes:,.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
