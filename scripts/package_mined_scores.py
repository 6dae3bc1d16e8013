"""Make a lexicon folder's mined scores the packaged ones.

Usage: python -m scripts.package_mined_scores LEXICON_DIR --corpus "what was mined"
"""

import argparse
import json
from pathlib import Path

import lexicons
from lexicons.records import MINED
from mining.scores import scores_table

DATA = Path(__file__).resolve().parents[1] / "lexicons" / "data"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lexicon", type=Path)
    parser.add_argument("--corpus", required=True, help="stands in for the runs' file names")
    arguments = parser.parse_args()
    lexicon = lexicons.load(arguments.lexicon)
    mined = [row for row in lexicon.agreements if row.source == MINED]
    runs = [run | {"inputs": [arguments.corpus]} for run in lexicon.mining["runs"]]
    (DATA / "mined.tsv").write_bytes(scores_table(mined, "source"))
    (DATA / "mined.json").write_text(json.dumps(lexicon.mining | {"runs": runs}, indent=1) + "\n")


if __name__ == "__main__":
    main()
