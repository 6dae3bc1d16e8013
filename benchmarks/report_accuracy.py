"""How often `check` is right about whole reports.

Usage: python -m benchmarks.report_accuracy DATA_DIR [--split dev|test] [--method NAME]

DATA_DIR holds reports/ and prose/. The judge is fitted on the dev split, so scripts/fit_judge.py
gives the fair figures for that, by cross-validation.
"""

import argparse
from pathlib import Path

from benchmarks.report_claims import Answer, claims_by_report, passages_of, print_table
from spacy_factuality.claims.checker import Checker
from spacy_factuality.claims.records import MethodName
from spacy_factuality.claims.reporter import find_reporter


def answers_of(checker: Checker, data: Path, split: str) -> list[Answer]:
    answers = []
    for name, claims in claims_by_report(data, split).items():
        passages = passages_of(data, name)
        reporter = find_reporter([passage.text for passage in passages])
        findings = checker.check(passages, [each.claim for each in claims], reporter, name)
        answers += [
            Answer(labelled, finding.verdict, [each.passage.page for each in finding.evidence])
            for labelled, finding in zip(claims, findings, strict=True)
        ]
    return answers


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--method", action="append", choices=list(map(str, MethodName)))
    parser.add_argument("--model-path", type=Path, metavar="DIR")
    options = parser.parse_args()
    methods = map(MethodName, options.method or MethodName)
    checkers = (Checker(method, model_path=options.model_path) for method in methods)
    print_table({each.method: answers_of(each, options.data, options.split) for each in checkers})


if __name__ == "__main__":
    main()
