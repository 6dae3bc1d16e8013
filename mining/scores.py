"""From counts of matches to tense-agreement scores."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import NormalDist

from lexicons.records import MINED, Agreement

# Matches by verb, the verb's tense and the time phrase's tense.
Counts = Counter[tuple[str, str, str]]

_Z = NormalDist().inv_cdf(0.975)


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """The 95% Wilson score interval."""
    centre = (successes + _Z**2 / 2) / (trials + _Z**2)
    radius = (
        _Z * math.sqrt(successes * (trials - successes) / trials + _Z**2 / 4) / (trials + _Z**2)
    )
    return max(0.0, centre - radius), min(1.0, centre + radius)


def score(counts: Counts) -> list[Agreement]:
    """A match agrees when its two tenses are the same, so a present verb never does."""
    matches: Counter[str] = Counter()
    agreeing: Counter[str] = Counter()
    for (verb, verb_tense, time_tense), count in counts.items():
        matches[verb] += count
        agreeing[verb] += count * (verb_tense == time_tense)
    rows = []
    for verb, total in sorted(matches.items()):
        low, high = wilson_interval(agreeing[verb], total)
        share = round(agreeing[verb] / total, 6)
        rows.append(
            Agreement(verb, MINED, share, total, agreeing[verb], round(low, 6), round(high, 6))
        )
    return rows


def counts_table(counts: Counts) -> bytes:
    rows = ((*key, count) for key, count in sorted(counts.items()))
    return _table(("verb", "verb_tense", "time_tense", "count"), rows)


def scores_table(agreements: Iterable[Agreement], *more_columns: str) -> bytes:
    columns = ("verb", "matches", "agreeing", "score", "low", "high", *more_columns)
    return _table(columns, ([getattr(row, name) for name in columns] for row in agreements))


def _table(columns: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    return "".join(
        "\t".join("" if cell is None else str(cell) for cell in row) + "\n"
        for row in (columns, *rows)
    ).encode()
