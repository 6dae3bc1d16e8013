"""How often each method of `check` tells rightly whether a sentence supports a claim.

Usage: python -m benchmarks.claim_accuracy [--split dev|test] [--thesis-model DIR]

Each pair is a report of one sentence. Precision and recall are those of "supported". The speed
leaves out loading the models.
"""

import argparse
import json
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from sklearn import metrics

from benchmarks.report_claims import table_rows
from spacy_factuality.claims.checker import Checker
from spacy_factuality.claims.records import MethodName, Passage, Verdict
from spacy_factuality.claims.reporter import find_reporter
from spacy_factuality.io.progress import say

DATA = Path(__file__).parent / "data"
REAL_SENTENCES = Path("../shared/data/reports/environmental-claims.jsonl")
THESIS = "thesis"


class Pair(NamedTuple):
    kind: str
    verdict: str
    company: str
    claim: str
    sentence: str


Predict = Callable[[Sequence[Pair]], list[Verdict]]


def read_pairs(split: str, real_sentences: Path) -> list[Pair]:
    pairs = [Pair(**row) for row in table_rows(DATA / f"claims-{split}.tsv")]
    if not real_sentences.is_file():
        say(f"There is no {real_sentences}, so the pairs with real sentences are left out.")
        return [pair for pair in pairs if not pair.sentence.startswith("@")]
    with real_sentences.open(encoding="utf-8") as file:
        real = {
            f"@{at}": " ".join(json.loads(line)["text"].split()) for at, line in enumerate(file)
        }
    return [pair._replace(sentence=real.get(pair.sentence, pair.sentence)) for pair in pairs]


def by_checker(checker: Checker, pairs: Sequence[Pair]) -> list[Verdict]:
    return [
        finding.verdict
        for _, _, company, claim, sentence in pairs
        for finding in checker.check(
            [Passage(sentence)], [claim], find_reporter([sentence], company)
        )
    ]


def by_thesis_model(folder: Path) -> Predict:
    from spacy_factuality.papers.staliunaite import load_entailment_model

    model = load_entailment_model(folder)

    def predict(pairs: Sequence[Pair]) -> list[Verdict]:
        rewriters = (find_reporter([pair.sentence], pair.company).in_first_person for pair in pairs)
        texts = [(we(p.sentence), we(p.claim)) for we, p in zip(rewriters, pairs, strict=True)]
        return [Verdict.supported if p >= 0.5 else Verdict.not_found for p in model.predict(texts)]

    return predict


def predictors(options: argparse.Namespace) -> Iterator[tuple[str, Predict]]:
    if options.thesis_model:
        yield THESIS, by_thesis_model(options.thesis_model)
    for name in map(MethodName, options.method or MethodName):
        checker = Checker(name, model_path=options.model_path, nli_model=options.nli_model)
        yield name, partial(by_checker, checker)


def print_row(name: str, pairs: Sequence[Pair], verdicts: Sequence[str], speed: str) -> None:
    gold = [pair.verdict == Verdict.supported for pair in pairs]
    found = [verdict == Verdict.supported for verdict in verdicts]
    figures = (
        metrics.accuracy_score(gold, found),
        metrics.balanced_accuracy_score(gold, found),
        metrics.precision_score(gold, found, zero_division=0),
        metrics.recall_score(gold, found),
        metrics.f1_score(gold, found, average="weighted"),
        metrics.accuracy_score([pair.verdict for pair in pairs], list(map(str, verdicts))),
    )
    print(f"| {name} | {' | '.join(f'{each:.3f}' for each in figures)} | {speed} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    parser.add_argument("--method", action="append", choices=list(map(str, MethodName)))
    parser.add_argument("--thesis-model", type=Path, metavar="DIR")
    parser.add_argument("--model-path", type=Path, metavar="DIR")
    parser.add_argument("--nli-model")
    parser.add_argument("--real-sentences", type=Path, default=REAL_SENTENCES)
    options = parser.parse_args()
    pairs = read_pairs(options.split, options.real_sentences)
    supported = sum(pair.verdict == Verdict.supported for pair in pairs)
    print(f"{options.split}: {len(pairs)} pairs, {supported} supported\n")
    print(
        "| Method | Accuracy | Balanced accuracy | Precision | Recall | Weighted F1 "
        f"| Exact verdict | Pairs a second |\n{'|---' * 8}|"
    )
    others = Counter(pair.verdict for pair in pairs if pair.verdict != Verdict.supported)
    majority = Verdict.supported if 2 * supported > len(pairs) else others.most_common(1)[0][0]
    print_row("majority baseline", pairs, [majority] * len(pairs), "")
    for name, predict in predictors(options):
        start = time.perf_counter()
        verdicts = predict(pairs)
        print_row(name, pairs, verdicts, f"{len(pairs) / (time.perf_counter() - start):,.0f}")


if __name__ == "__main__":
    main()
