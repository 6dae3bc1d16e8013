"""Prints the figures."""

from collections.abc import Iterable, Sequence
from functools import partial

from scripts.rebuild_uds.agreement import annotators, happened_agreement, split_pools
from scripts.rebuild_uds.annotator_filter import CUTOFF, outliers, without
from scripts.rebuild_uds.comparison import compare, in_split
from scripts.rebuild_uds.labels import Labels, build_labels, mean_then_sign
from scripts.rebuild_uds.raw import SPLITS, Annotations


def print_filter(raw: Annotations, kept: Annotations, scores: dict[str, dict[str, float]]) -> None:
    for title, annotations in (("Raw", raw), ("Filtered", kept)):
        print(
            f"{title}: {sum(map(len, annotations.values())):,} answers by "
            f"{len(annotators(annotations))} annotators on "
            f"{len(annotations):,} events"
        )
    for question, z in scores.items():
        low = outliers(z)
        removed = ", ".join(f"{name} (z = {z[name]:.2f})" for name in low) or "nobody"
        lowest = min(value for value in z.values() if value >= CUTOFF)
        print(f"{question} removes {removed}; the lowest z that passes is {lowest:.2f}")


def print_agreement(raw: Annotations, removed: set[str]) -> None:
    pools = {f"pool {number}": pool for number, pool in enumerate(split_pools(raw), 1)}
    rows = []
    for name, pool in {**pools, "all": raw}.items():
        for stage, annotations in (("raw", pool), ("filtered", without(pool, removed))):
            counts = len(annotators(annotations)), len(annotations)
            rows.append((f"{name}, {stage}", *counts, *happened_agreement(annotations)))
    print("\nAgreement on HAPPENED. Annotators of different pools share no event.")
    _print_table(("", "annotators", "events", "pairs", "agreement", "kappa"), rows)


def print_match(raw: Annotations, kept: Annotations, released: Labels) -> None:
    rebuilt = build_labels(kept)
    versions = {
        "all": rebuilt,
        "all, no filter": build_labels(raw),
        "all, mean then sign, tie +": build_labels(kept, partial(mean_then_sign, tie=1)),
        "all, mean then sign, tie -": build_labels(kept, partial(mean_then_sign, tie=-1)),
    }
    rows = [(s, *compare(in_split(rebuilt, s), in_split(released, s))) for s in SPLITS]
    rows += [(name, *compare(labels, released)) for name, labels in versions.items()]
    print("\nAgainst the released labels. The last three rows try other derivations.")
    _print_table(("", "in both", "only rebuilt", "only released", "equal", "MAE", "r"), rows)


def _print_table(header: Sequence[str], rows: Iterable[Sequence[str | float]]) -> None:
    lines = [header, *([_cell(value) for value in row] for row in rows)]
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    for name, *cells in lines:
        print(name.ljust(first), *map(str.rjust, cells, widths), sep="  ")


def _cell(value: str | float) -> str:
    if isinstance(value, str):
        return value
    return f"{value:,}" if isinstance(value, int) else f"{value:.4f}"
