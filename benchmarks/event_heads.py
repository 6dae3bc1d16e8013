"""Precision and recall of the event heads, on UDS-IH2 and UW.

python benchmarks/event_heads.py DATA_DIR [--split dev|test] [--model-path DIR]

DATA_DIR holds factuality/ (with UW's .conll files) and treebank/, whose tags say which unmarked
words are nouns or adjectives. The gold data leaves those out, so they are no false alarms.
"""

import argparse
import gzip
from pathlib import Path

import spacy
from spacy.tokens import Doc

from spacy_factuality.corpora.gold import read_gold


def tags_by_sentence(text: str, tag_column: int) -> dict[tuple[str, ...], list[str]]:
    tags = {}
    for block in text.strip().split("\n\n"):
        rows = [line.split("\t") for line in block.splitlines() if line.split("\t")[0].isdigit()]
        tags[tuple(row[1] for row in rows)] = [row[tag_column] for row in rows]
    return tags


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="test")
    parser.add_argument("--model-path")
    arguments = parser.parse_args()
    data, split = arguments.data, arguments.split
    treebank = gzip.decompress((data / f"treebank/en-ud-{split}.conllu.gz").read_bytes())
    tagged = {
        "uds-ih2": tags_by_sentence(treebank.decode(), 4),
        "uw": tags_by_sentence((data / f"factuality/uw/{split}.conll").read_text(), 3),
    }
    nlp = spacy.blank("en")
    nlp.add_pipe("factuality", config={"model_path": arguments.model_path})
    print("| Data set | Recall | Precision | Precision, counting nouns and states |\n" + "|---" * 4)
    for dataset, tags in tagged.items():
        rows = read_gold(data / "factuality", dataset, split)
        docs = nlp.pipe(Doc(nlp.vocab, words=row.words) for row in rows)
        hits = gold = found = false_alarms = 0
        for row, doc in zip(rows, docs, strict=True):
            heads = {span.start for span in doc.spans["factuality"]}
            unmarked = [tags[tuple(row.words)][index] for index in heads - row.scores.keys()]
            hits += len(heads) - len(unmarked)
            gold += len(row.scores)
            found += len(heads)
            false_alarms += sum(not tag.startswith(("NN", "JJ")) for tag in unmarked)
        figures = hits / gold, hits / (hits + false_alarms), hits / found
        print(f"| {dataset} | " + " | ".join(f"{figure:.3f}" for figure in figures) + " |")


if __name__ == "__main__":
    main()
