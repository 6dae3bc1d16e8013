"""Peak memory of `annotate` at 10 MB and 100 MB, and its speed, beside a plain script.

Usage: python -m benchmarks.annotate_cost PROSE.jsonl.gz [--part memory|speed]

Memory: each row of a JSONL, CSV, Excel or Parquet file has one sentence to score and a 10 kB field
to carry through, so 100 MB of input holds about 2 MB of text for the network. Speed: 1 MB of
paragraphs. The peer is what a user would write: load the rows, `nlp.pipe`, and print JSON.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.sample_files import SAVERS
from spacy_factuality.io.jsonl import filled_lines, parse_object

CARRIED_CHARACTERS = 10_000
PEER = """
import json, sys, spacy
nlp = spacy.blank("en")
nlp.add_pipe("factuality")
kind = sys.argv[1].rpartition(".")[2].replace("xlsx", "excel")
if kind == "jsonl":
    rows = [json.loads(line) for line in open(sys.argv[1])]
else:
    import pandas
    rows = getattr(pandas, f"read_{kind}")(sys.argv[1]).to_dict("records")
for row, doc in zip(rows, nlp.pipe(row["text"] for row in rows)):
    events = [(s.text, s.start_char, s[0]._.factuality, s.label_) for s in doc.spans["factuality"]]
    print(json.dumps(row | {"events": events}))
"""


def pieces(prose: Path, separator: str) -> Iterator[str]:
    for _, line in filled_lines(prose):
        yield from (p for p in parse_object(line)["text"].split(separator) if 40 < len(p) < 2000)


def write_rows(path: Path, texts: Iterator[str], size: float, carried: int) -> list[str]:
    # Each row's field is its own, or Excel and Parquet would store it once.
    chance, rows, total = random.Random(0), [], 0
    for text in texts:
        if total >= size:
            break
        rows.append([text, chance.randbytes(carried // 2).hex()])
        total += len(text) + carried
    with path.open("wb") as file:
        SAVERS[path.suffix]([["text", "notes"], *rows], file)
    return [text for text, _ in rows]


def measure(*arguments: str | Path, threads: int = 1) -> tuple[float, float]:
    """Seconds, and peak resident megabytes of the process with its workers."""
    start, peak = time.perf_counter(), 0
    command = [sys.executable, *map(str, arguments)]
    environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, env=environment)
    while process.poll() is None:
        with suppress(psutil.Error):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(member.memory_info().rss for member in family))
        time.sleep(0.05)
    if process.returncode:
        sys.exit(f"Failed: {command}")
    return time.perf_counter() - start, peak / 1e6


def annotate(path: Path, form: str) -> tuple[float, float]:
    return measure("-m", "spacy_factuality", "annotate", path, "--format", form)


def memory(prose: Path, path: Path) -> None:
    print("Peak memory at 10 MB and 100 MB")
    for suffix in (".jsonl", ".csv", ".xlsx", ".parquet"):
        rows, ours, theirs = path.with_suffix(suffix), [], []
        for size in (10e6, 100e6):
            write_rows(rows, pieces(prose, ". "), size, CARRIED_CHARACTERS)
            ours.append(round(annotate(rows, "csv" if suffix == ".csv" else "jsonl")[1]))
            theirs.append(round(measure("-c", PEER, rows)[1]))
        print(f"  {suffix}: annotate {ours} MB, plain script {theirs} MB", flush=True)


def speed(prose: Path, path: Path) -> None:
    def show(name: str, *arguments: str | Path) -> None:
        before = sum(os.times()[2:4])
        seconds, peak = measure(*arguments)
        busy = sum(os.times()[2:4]) - before
        print(f"  {name}: {seconds:.1f} s, {busy:.1f} s of CPU, {peak:.0f} MB", flush=True)

    command = ("-m", "spacy_factuality", "annotate", path, "--format", "jsonl")
    for size in (1e6, 1e5):
        texts = write_rows(path, pieces(prose, "\n"), size, 0)
        print(f"{sum(len(text.split()) for text in texts):,} words, start-up included")
        show("annotate", *command)
        if size == 1e6:
            show("annotate --processes 2", *command, "--processes", "2")
            show("plain script", "-c", PEER, path)
        else:
            show("annotate --explain", *command, "--explain")


def main() -> None:
    parts = {"memory": memory, "speed": speed}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("prose", type=Path, help='Lines of {"text": ...}, 2 MB or more')
    parser.add_argument("--part", choices=parts)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in [options.part] if options.part else parts:
            parts[name](options.prose, Path(folder, "rows.jsonl"))


if __name__ == "__main__":
    main()
