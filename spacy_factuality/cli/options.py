"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

DataOption = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR", help="The gold data. Default: $FACTUALITY_DATA, then your cache folder."
    ),
]
ExamplesOption = Annotated[
    list[Path] | None,
    typer.Option(metavar="FILE", help="Your own labelled .jsonl, .conll or .spacy file."),
]
ModelPathOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="A model folder. Default: the packaged model."),
]
