import json
from enum import StrEnum
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from spacy_factuality.cli.options import DataOption, ExamplesOption, ModelPathOption
from spacy_factuality.errors import FactualityError
from spacy_factuality.scales import DATASETS, UNIFIED

_CONSTRUCTIONS = "constructions"
_NAMES = (*DATASETS, UNIFIED, _CONSTRUCTIONS)


class Split(StrEnum):
    dev = "dev"
    test = "test"


def evaluate(
    data: DataOption = None,
    dataset: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help=f"{', '.join(_NAMES)}. Default: all the model can do."),
    ] = None,
    examples: ExamplesOption = None,
    split: Split = Split.test,
    model_path: ModelPathOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not tables.")] = False,
) -> None:
    """Measure a model: MAE and r on each data set, and label accuracy."""
    if unknown := [name for name in dataset or () if name not in _NAMES]:
        raise FactualityError(f"Unknown data set {unknown[0]!r}. Use one of: {', '.join(_NAMES)}.")

    from spacy_factuality.corpora.download import data_folder
    from spacy_factuality.corpora.own import own_examples
    from spacy_factuality.evaluation import (
        PAPER,
        evaluate_dataset,
        evaluate_examples,
        evaluate_labels,
    )
    from spacy_factuality.progress import say
    from spacy_factuality.storage import load_model
    from spacy_factuality.unified.markup import read_marked

    model = load_model(model_path)
    results = {str(path): evaluate_examples(model, own_examples([path])) for path in examples or ()}
    possible = [name for name in _NAMES if name in model.scales or name not in DATASETS]
    for name in dataset or ([] if examples else possible):
        if name == UNIFIED:  # it has no test split
            results[name] = evaluate_labels(model, read_marked("dev.tsv")) | {"split": "dev"}
        elif name == _CONSTRUCTIONS:
            sentences = read_marked(f"constructions-{split}.tsv")
            results[name] = evaluate_labels(model, sentences) | {"split": split}
        else:
            data = data_folder(data, say)
            results[name] = evaluate_dataset(model, data, name, split)
            if split == Split.test and name in PAPER:
                results[name]["paper"] = PAPER[name]
    if as_json:
        print(json.dumps(results, indent=2))
    else:
        _print_tables(results, split)


def _figures(*values: float | None) -> list[str]:
    return ["" if value is None else f"{value:.3f}" for value in values]


def _print_tables(results: dict[str, dict[str, Any]], split: str) -> None:
    scores = Table(
        *(split, "events", "MAE", "r", "always +3\nMAE", "paper\nMAE", "paper\nr"),
        box=None,
        caption="Paper: L-biLSTM(2)-S of Rudinger et al. 2018." if split == "test" else None,
    )
    labels = Table("", "events", "label\naccuracy", "always\nfactual", "MAE", "r", box=None)
    for name, result in results.items():
        if "accuracy" in result:
            figures = _figures(*map(result.get, ("accuracy", "baseline_accuracy", "mae", "r")))
            title = f"{name} ({result['split']}, model-labelled)" if "split" in result else name
            labels.add_row(Text(title), str(result["n"]), *figures)
        else:
            paper = result.get("paper", {})
            own = _figures(result["mae"], result["r"], result["baseline_mae"])
            scores.add_row(name, str(result["n"]), *own, *_figures(*map(paper.get, ("mae", "r"))))
    console = Console()
    for table in (scores, labels):
        if table.rows:
            console.print(table, "")
    for name, result in results.items():
        if result.get("left_out"):
            console.print(
                f"{name}: {result['left_out']} targets are not one word, and are left out."
            )
