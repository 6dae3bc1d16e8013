"""Who annotated with whom, and how often they agree on HAPPENED."""

from itertools import combinations
from math import nan
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import DisjointSet
from statsmodels.stats.inter_rater import cohens_kappa

from scripts.rebuild_uds.raw import Annotations, Answer


class Agreement(NamedTuple):
    pairs: int
    raw: float
    kappa: float


def annotators(annotations: Annotations) -> list[str]:
    return sorted({answer.annotator for answers in annotations.values() for answer in answers})


def answer_pairs(annotations: Annotations) -> list[tuple[Answer, Answer]]:
    return [pair for answers in annotations.values() for pair in combinations(answers, 2)]


def split_pools(annotations: Annotations) -> list[Annotations]:
    """The events of each group of annotators that shares none with the others, largest first.

    The file does not say which events are UDS-IH1's, but each collection has its own annotator ids.
    """
    groups = DisjointSet(annotators(annotations))
    for first, second in answer_pairs(annotations):
        groups.merge(first.annotator, second.annotator)
    pools: dict[str, Annotations] = {}
    for event, answers in annotations.items():
        pools.setdefault(groups[answers[0].annotator], {})[event] = answers
    return sorted(pools.values(), key=len, reverse=True)


def happened_agreement(annotations: Annotations) -> Agreement:
    pairs = answer_pairs(annotations)
    if not pairs:
        return Agreement(0, nan, nan)
    table = np.zeros((2, 2))
    for first, second in pairs:
        table[int(first.happened), int(second.happened)] += 1
    # Which annotator comes first is arbitrary, so both orders count. Kappa is 0/0, and so NaN,
    # if all the answers are the same.
    with np.errstate(invalid="ignore", divide="ignore"):
        kappa = cohens_kappa(table + table.T, return_results=False)
    return Agreement(len(pairs), float(table.trace() / len(pairs)), float(kappa))
