"""How closely two sets of labels match."""

from math import nan
from typing import NamedTuple

import numpy as np

from scripts.rebuild_uds.labels import Labels


class Match(NamedTuple):
    both: int
    only_rebuilt: int
    only_released: int
    # These are over the events in both, and NaN where undefined.
    equal: float
    mae: float
    r: float


def compare(rebuilt: Labels, released: Labels) -> Match:
    shared = [event for event in rebuilt if event in released]
    counts = len(shared), len(rebuilt) - len(shared), len(released) - len(shared)
    if not shared:
        return Match(*counts, nan, nan, nan)
    ours, theirs = np.array([(rebuilt[event], released[event]) for event in shared]).T
    errors = np.abs(ours - theirs)
    r = np.corrcoef(ours, theirs)[0, 1] if np.ptp(ours) and np.ptp(theirs) else nan
    return Match(*counts, float(np.mean(errors < 1e-6)), float(errors.mean()), float(r))


def in_split(labels: Labels, split: str) -> Labels:
    return {event: label for event, label in labels.items() if event.split == split}
