"""Words a second and peak memory on one core, beside en_core_web_sm.

python benchmarks/component_speed.py DOCUMENTS.jsonl.gz [--model-path DIR]
"""

import argparse
import gzip
import json
import os
import resource
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

CHARACTERS = 1_000_000


def read_text(path: Path) -> str:
    text = ""
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        while len(text) < CHARACTERS and (line := lines.readline()):
            text += json.loads(line)["text"] + "\n\n"
    return text[:CHARACTERS]


def measure(name: str, texts: list[str], model_path: str | None) -> tuple[int, float, float]:
    """Tokens, seconds and peak megabytes. Caches start cold, and the tokenizer is timed too."""
    import spacy

    if name == "factuality":
        nlp = spacy.blank("en")
        nlp.add_pipe("factuality", config={"model_path": model_path})
    else:
        nlp = spacy.load(name)
    nlp("Warm up.")
    started = time.perf_counter()
    tokens = sum(len(doc) for doc in nlp.pipe(texts))
    seconds = time.perf_counter() - started
    return tokens, seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=Path)
    parser.add_argument("--model-path")
    arguments = parser.parse_args()
    os.environ["OMP_NUM_THREADS"] = os.environ["OPENBLAS_NUM_THREADS"] = "1"
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    text = read_text(arguments.documents)
    paragraphs = text[: CHARACTERS // 2].split("\n\n")
    cases = [
        ("en_core_web_sm", "paragraphs", paragraphs),
        ("factuality", "paragraphs", paragraphs),
        ("factuality", "one document of 250,000 characters", [text[: CHARACTERS // 4]]),
        ("factuality", "one document of 1,000,000 characters", [text]),
    ]
    print("| Pipeline | Input | Tokens | Tokens a second | Peak MB |\n|---|---|---|---|---|")
    for name, title, texts in cases:
        with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as fresh:
            job = fresh.submit(measure, name, texts, arguments.model_path)
            tokens, seconds, peak = job.result()
        print(f"| {name} | {title} | {tokens:,} | {tokens / seconds:,.0f} | {peak:,.0f} |")


if __name__ == "__main__":
    main()
