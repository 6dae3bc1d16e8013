from typing import Annotated

import typer

from spacy_factuality.claims.writing.output import Format
from spacy_factuality.cli.options import (
    CompanyOption,
    EncodingOption,
    OutputOption,
    ReportsArgument,
)
from spacy_factuality.io.files import STANDARD_INPUT, cleaning_up_when_terminated, format_for


@cleaning_up_when_terminated()
def commitments(
    files: ReportsArgument,
    company: CompanyOption = None,
    form: Annotated[
        Format | None, typer.Option("--format", help="Default: as --output ends, or else table.")
    ] = None,
    output: OutputOption = None,
    encoding: EncodingOption = None,
) -> None:
    """List what a company says that it will, aims to or plans to do, and by when."""
    output = None if output == STANDARD_INPUT else output
    form = form or format_for(output, Format)

    from spacy_factuality.claims.commitments.output import write
    from spacy_factuality.claims.commitments.run import list_commitments
    from spacy_factuality.claims.reports import Reports

    reports = Reports(files, output=output, company=company, encoding=encoding)
    if listings := list_commitments(reports):
        write(listings, form, output, reports.failures)
    if reports.failures:
        raise typer.Exit(1)
