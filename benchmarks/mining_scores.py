"""Judge each pattern's scores: coverage, separation of implicatives, and fit to the paper's.

Usage: python -m benchmarks.mining_scores CORPUS [--plot docs/images/tense-agreement.png]
"""

import argparse
import io
from pathlib import Path

import numpy as np

import lexicons
from lexicons.lexicon import MIN_MATCHES
from lexicons.records import PUBLISHED, Agreement
from lexicons.storage import read_table
from mining.patterns import PATTERNS, Pattern
from mining.retry import Network
from mining.run_folder import count_rows
from mining.scan import Settings, fastest_reader, scan_file
from mining.scores import score

Scores = dict[str, Agreement]


def mine(corpus: str, pattern: Pattern) -> tuple[int, Scores]:
    """The number of matches, and the verbs that have enough of them."""
    rows = io.BytesIO()
    scan_file(corpus, rows, Settings(pattern), fastest_reader(), Network())
    counts = count_rows(set(rows.getvalue().splitlines()))
    return counts.total(), {r.verb: r for r in score(counts) if (r.matches or 0) >= MIN_MATCHES}


def known_verbs() -> dict[str, bool]:
    """Whether "VERB to X" tells if X happened, for the verbs on which the sources are clear."""
    lexicon = lexicons.load()
    labels = {}
    for row in read_table("ross_pavlick.tsv"):
        entry = lexicon.signature(row["verb"], "to")
        if row["frame"] == "to" and entry and row["signature"][0] == entry.signature[0] == "o":
            labels[row["verb"]] = False
    for row in read_table("simple_implicatives.tsv"):
        if row["frame"] == "to" and row["signature"][0] != "o" and row["weak"] == "no":
            labels[row["verb"]] = True
    return labels


def separation(scores: Scores, labels: dict[str, bool]) -> str:
    """The chance that an implicative outscores another verb (AUC), bootstrapped over verbs."""
    yes, no = (
        np.array([row.score for verb, row in scores.items() if labels.get(verb) is wanted])
        for wanted in (True, False)
    )

    def auc(first: np.ndarray, second: np.ndarray) -> float:
        return float((np.sign(first[:, None] - second).mean() + 1) / 2)

    rng = np.random.default_rng(0)
    draws = [auc(rng.choice(yes, len(yes)), rng.choice(no, len(no))) for _ in range(2000)]
    low, high = np.percentile(draws, [2.5, 97.5])
    return f"{auc(yes, no):.2f} ({low:.2f} to {high:.2f}; {len(yes)} and {len(no)} verbs)"


def published_scores() -> dict[str, float]:
    return {row.verb: row.score for row in lexicons.load().agreements if row.source == PUBLISHED}


def correlation(scores: Scores) -> tuple[float, int]:
    """Pearson's r with the paper's Table 3, and the number of verbs behind it."""
    pairs = [(value, scores[v].score) for v, value in published_scores().items() if v in scores]
    return float(np.corrcoef(np.transpose(pairs))[0, 1]), len(pairs)


def plot(results: dict[str, Scores], labels: dict[str, bool], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11, 5.6), layout="constrained")
    left, right = figure.subplots(1, 2)
    published = published_scores()
    shared = sorted((v for v in published if v in results["paper"]), key=published.__getitem__)
    left.plot([0, 1], [0, 1], color="0.85")
    for rank, verb in enumerate(shared):
        row, x = results["paper"][verb], published[verb]
        left.plot([x, x], [row.low, row.high], color="C0", alpha=0.35)
        left.plot(x, row.score, "o", color="C0")
        side = -1 if rank % 2 and x > 0.5 else 1  # the crowded corner
        left.annotate(
            verb,
            (x, row.score),
            (6 * side, -3),
            textcoords="offset points",
            ha="left" if side > 0 else "right",
        )
    r, size = correlation(results["paper"])
    left.set(
        title=f"The paper's pattern: r = {r:.2f} over {size} verbs",
        xlabel="Published score (Rudinger et al. 2018, Table 3)",
        ylabel="Mined score, with 95% interval",
        xlim=(-0.03, 1.12),
    )

    rows = sorted((r for v, r in results["wide"].items() if v in labels), key=lambda r: r.score)
    for implicative, name, style in ((True, "implicative", "oC1"), (False, "other", "sC0")):
        group = [(y, row) for y, row in enumerate(rows) if labels[row.verb] is implicative]
        right.plot([row.score for _, row in group], [y for y, _ in group], style, label=name)
        for y, row in group:
            right.plot([row.low, row.high], [y, y], color=style[1:], alpha=0.35)
    right.set_yticks(range(len(rows)), [row.verb for row in rows], fontsize=8)
    right.set(title="The wide pattern", xlabel="Mined score, with 95% interval")
    right.legend(loc="lower right")
    figure.savefig(path, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    labels = known_verbs()
    mined = {name: mine(arguments.corpus, pattern) for name, pattern in PATTERNS.items()}
    results = {name: scores for name, (_, scores) in mined.items()}
    common = {v: label for v, label in labels.items() if all(v in s for s in results.values())}
    for name, (matches, scores) in mined.items():
        r, size = correlation(scores)
        print(f"{name}: {matches:,} matches, {len(scores)} verbs with {MIN_MATCHES} or more")
        print(f"  AUC on its own verbs  {separation(scores, labels)}")
        print(f"  AUC on common verbs   {separation(scores, common)}")
        print(f"  r with Table 3        {r:.2f} ({size} verbs)")
    if arguments.plot:
        plot(results, labels, arguments.plot)


if __name__ == "__main__":
    main()
