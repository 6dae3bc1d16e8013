"""Check the factives against MegaVeridicality, and frame matching against gold trees.

Usage: python -m scripts.check_lexicon MEGA_VERIDICALITY.tsv EN_UD.conllu.gz

The models are evaluated on MegaVeridicality, so no entry may be changed because of this report.
"""

import argparse
import csv
import gzip
from pathlib import Path
from statistics import mean, median

import lexicons
from lexicons.storage import read_table

FRAMES = {"NP Ved that S": "that", "NP was Ved that S": "np that"}
COMPLEMENTS = {"xcomp", "ccomp"}
CLAUSES = COMPLEMENTS | {"advcl", "acl", "csubj", "csubjpass"}


def check_factives(path: Path) -> None:
    with path.open(encoding="utf-8") as lines:
        scores = {
            (row["verb"].replace("_", " "), FRAMES[row["frame"]]): float(row["veridicalitynorm"])
            for row in csv.DictReader(lines, delimiter="\t")
            if row["frame"] in FRAMES
        }
    factives = {(row["verb"], row["frame"]) for row in read_table("factives.tsv")}
    listed = {key: value for key, value in scores.items() if key in factives}
    others = [value for key, value in scores.items() if key not in factives]
    auc = mean((a > b) + (a == b) / 2 for a in listed.values() for b in others)
    middle = median(scores.values())
    low = sorted(verb for (verb, _), value in listed.items() if value <= middle)
    print(f"{len(listed)} of {len(factives)} factives are rated, and {len(others)} other verbs")
    print(
        f"mean veridicality {mean(listed.values()):.2f} against {mean(others):.2f}; AUC {auc:.2f}"
    )
    print(f"{len(listed) - len(low)} are above the median; these are not: {', '.join(low)}")


def check_matching(path: Path) -> None:
    """Only one-word verbs are judged: the treebank hangs a phrase's clause on another word."""
    lexicon = lexicons.load()
    triggers = {entry.verb for entry in lexicon.entries if lexicon.lemma(entry.verb)} - {"be"}
    right: list[bool] = []
    found: list[bool] = []
    for block in gzip.decompress(path.read_bytes()).decode().strip().split("\n\n"):
        rows = [line.split("\t") for line in block.splitlines() if line.split("\t")[0].isdigit()]
        matches = lexicon.match([row[1] for row in rows])
        for i, row in enumerate(rows):
            children = [child for child in rows[i + 1 :] if child[6] == row[0]]
            if i in matches and matches[i].verb in triggers and " " not in matches[i].verb:
                right.append(any(child[7] in CLAUSES for child in children))
            verbal = [child for child in children if child[4].startswith("VB")]
            if row[2].lower() in triggers and any(child[7] in COMPLEMENTS for child in verbal):
                found.append(i in matches)
    print(f"{mean(right):.0%} of {len(right)} matched verbs govern a clause")
    print(f"{mean(found):.0%} of {len(found)} listed verbs with a verbal complement are matched")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mega_veridicality", type=Path)
    parser.add_argument("treebank", type=Path)
    arguments = parser.parse_args()
    check_factives(arguments.mega_veridicality)
    check_matching(arguments.treebank)


if __name__ == "__main__":
    main()
