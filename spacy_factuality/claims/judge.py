"""A small fitted network that turns a passage's features into a score for each verdict.

A claim's score for a verdict is its best passage's, and `not_found` scores zero. So the network
learns from claims alone, and the passage that decides is the evidence.
scripts/fit_judge.py fits it.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from spacy_factuality.claims.matching.pair import Features
from spacy_factuality.claims.records import Verdict

WEIGHTS = Path(__file__).with_name("data") / "judges.json"
SCORED = (Verdict.supported, Verdict.contradicted, Verdict.not_yet)
NEVER = -30.0
_SAME_TOPIC = 0.6


class Judge(NamedTuple):
    names: list[str]  # of the features
    vetoes: list[list[str]]  # for each verdict, the features that rule it out
    hidden: np.ndarray  # (features + 1, width); the last row is a bias
    output: np.ndarray  # (features + 1 + width, verdicts)

    def inputs(self, rows: Sequence[Features]) -> np.ndarray:
        table = [[*(row[name] for name in self.names), 1] for row in rows]
        return np.array(table, np.float32).reshape(len(rows), len(self.names) + 1)

    def scores(self, rows: Sequence[Features]) -> np.ndarray:
        """(passages, `SCORED`)"""
        inputs = self.inputs(rows)
        scores = np.hstack([inputs, np.maximum(inputs @ self.hidden, 0)]) @ self.output
        scores[self.vetoed(rows)] = NEVER
        return scores

    def vetoed(self, rows: Sequence[Features]) -> np.ndarray:
        table = [any(row[name] for name in names) for row in rows for names in self.vetoes]
        return np.array(table, bool).reshape(len(rows), len(SCORED))


def entailment_scores(rows: Sequence[Features]) -> np.ndarray:
    """By the NLI model alone, which cannot tell a plan from silence."""
    scores = np.full((len(rows), len(SCORED)), NEVER)
    for score, row in zip(scores, rows, strict=True):
        score[0] = 8 * (row["entailed"] - 0.5)
        # NLI models call many unrelated sentences a contradiction.
        score[1] = 2 * (row["refuted"] - 0.5) if row["topics"] >= _SAME_TOPIC else NEVER
    return scores


def load_judge(name: str) -> Judge:
    """There is one for each set of models that may be at hand: `words`, `nli` and `all`."""
    names, vetoes, hidden, output = json.loads(WEIGHTS.read_bytes())[name]
    return Judge(names, vetoes, np.array(hidden), np.array(output))
