"""Convert the public signature lists to the tables in lexicons/data.

Usage: python scripts/import_signatures.py LEXICAL_DIR (docs/lexicons.md lists its files)
"""

import argparse
import csv
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

DATA = Path(__file__).resolve().parents[1] / "lexicons" / "data"
COMPLEMENTS = {"COMPEXthat": "that", "XCOMPinf": "to", "XCOMPbase": "bare"}
# The source gives "pn", but "used the money to buy a car" implies the purchase.
PHRASAL_CORRECTIONS = {("USE", "ASSET"): "pp"}
# Past forms of "feel" and "see", which the list also has as lemmas.
NOT_LEMMAS = {"felt", "saw"}

Row = tuple[str, str, str, str, str]


def make_row(verb: str, frame: str, code: str, source: str) -> Row:
    """In a code such as "pn|np", each pair is the context's polarity and then the complement's."""
    implied = {pair[0]: {"p": "+", "n": "-"}[pair[1]] for pair in code.split("|")}
    signature = f"{implied.get('p', 'o')}|{implied.get('n', 'o')}"
    return verb, frame, signature, "yes" if "*" in code else "no", source


def simple_implicatives(folder: Path) -> Iterator[Row]:
    for line in (folder / "simple-implicatives.txt").read_text().splitlines():
        verb, subcategorization, code = line.split()[:3]
        frame = next(name for tag, name in COMPLEMENTS.items() if tag in subcategorization)
        if "-OBJ" in subcategorization:
            frame = f"np {frame}"
        if particle := re.search(r"prt\(([a-z]+)", subcategorization):
            verb = f"{verb} {particle[1]}"
        yield make_row(verb, frame, code, "nairn-2006")


def read_fields(path: Path) -> list[list[str]]:
    return [line.strip().split("\t") for line in path.read_text().splitlines() if line.strip()]


def phrasal_implicatives(folder: Path) -> Iterator[Row]:
    verbs = {name: members for name, _, *members in read_fields(folder / "verb-families.txt")}
    nouns = {name: members for name, _, *members in read_fields(folder / "noun-families.txt")}
    for verb_family, noun_family, code, _ in read_fields(folder / "phrasal-implicatives.txt"):
        corrected = PHRASAL_CORRECTIONS.get((verb_family, noun_family))
        source = "karttunen-2012:corrected" if corrected else "karttunen-2012"
        for verb in verbs[verb_family]:
            for noun in nouns[noun_family]:
                yield make_row(f"{verb} the {noun}", "to", corrected or code, source)


def ross_pavlick(folder: Path) -> Iterator[Row]:
    for verb, frame, signature in read_fields(folder / "ross-pavlick-signatures.tsv")[1:]:
        if verb not in NOT_LEMMAS:
            yield verb, frame, signature.replace("/", "|"), "no", "ross-pavlick-2019"


def write(name: str, rows: Iterable[Row]) -> None:
    first: dict[tuple[str, str], Row] = {}
    for row in rows:
        first.setdefault(row[:2], row)
    with (DATA / name).open("w", newline="") as file:
        writer = csv.writer(file, delimiter="\t", lineterminator="\n")
        writer.writerow(["verb", "frame", "signature", "weak", "source"])
        writer.writerows(sorted(first.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    write("simple_implicatives.tsv", simple_implicatives(folder))
    write("phrasal_implicatives.tsv", phrasal_implicatives(folder))
    write("ross_pavlick.tsv", ross_pavlick(folder))


if __name__ == "__main__":
    main()
