"""How close predictions come to the gold labels."""

from collections.abc import Sequence

import numpy as np


def mean_absolute_error(gold: Sequence[float], predicted: Sequence[float]) -> float:
    return float(np.abs(np.subtract(gold, predicted)).mean())


def pearson(gold: Sequence[float], predicted: Sequence[float]) -> float | None:
    """None where either side is constant, as r is then undefined."""
    if len(set(gold)) < 2 or len(set(predicted)) < 2:
        return None
    return float(np.corrcoef(gold, predicted)[0, 1])
