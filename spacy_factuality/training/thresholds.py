"""Chooses the scores at which labels change."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from spacy_factuality.scales import FACTUAL, NONFACTUAL, UNCERTAIN

_CANDIDATES = [step / 10 for step in range(-25, 26)]


def best_thresholds(labels: Sequence[str], scores: Sequence[float]) -> tuple[float, float]:
    """The nonfactual and factual thresholds with the best macro F1, so rare labels count fully."""
    values = np.array(scores)
    gold = np.array(labels) == np.array([[NONFACTUAL], [UNCERTAIN], [FACTUAL]])

    def macro_f1(thresholds: tuple[float, float]) -> float:
        low, high = values <= thresholds[0], values >= thresholds[1]
        predicted = np.array([low, ~low & ~high, high])
        sizes = np.maximum(gold.sum(1) + predicted.sum(1), 1)
        return float((2 * (gold & predicted).sum(1) / sizes).mean())

    return max(combinations(_CANDIDATES, 2), key=macro_f1)
