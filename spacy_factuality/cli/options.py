"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer


def _known_encoding(name: str | None) -> str | None:
    try:
        "a".encode(name or "utf-8")
    except (LookupError, ValueError):
        raise typer.BadParameter(f"{name!r} is unknown. Try cp1250 or mac_roman.") from None
    return name


CompanyOption = Annotated[
    str | None,
    typer.Option(metavar="NAME", help='The name that counts as "we". Default: a guess.'),
]
DataOption = Annotated[
    Path | None,
    typer.Option(
        metavar="DIR", help="The gold data. Default: $FACTUALITY_DATA, then your cache folder."
    ),
]
EncodingOption = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        callback=_known_encoding,
        help="Of text files, such as mac_roman. Default: Unicode or Windows-1252, as detected.",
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
OutputOption = Annotated[
    Path | None, typer.Option(metavar="PATH", help="Default: standard output.")
]
ReportsArgument = Annotated[
    list[Path],
    typer.Argument(
        metavar="FILE...",
        readable=False,  # one such file should not stop the rest
        help="Reports, as PDF, Word, HTML or text; folders; - for standard input.",
    ),
]
