"""The command line. Commands import what they need when they run, so that --help is quick."""

import sys

import typer

from lexicons import LexiconError
from spacy_factuality.cli.annotate import annotate
from spacy_factuality.cli.check import check
from spacy_factuality.cli.commitments import commitments
from spacy_factuality.cli.download import download
from spacy_factuality.cli.evaluate import evaluate
from spacy_factuality.cli.recast import recast
from spacy_factuality.cli.train import distill, train
from spacy_factuality.text.errors import FactualityError

app = typer.Typer(
    help="Tell, for every event in English text, whether the writer says that it happened.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (annotate, check, commitments, evaluate, download, train, distill, recast):
    app.command()(command)


def main() -> None:
    try:
        app(prog_name="factuality")
    except (FactualityError, LexiconError) as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        sys.exit(
            f"Error: {error.filename}: {error.strerror}." if error.filename else f"Error: {error}"
        )
