from pathlib import Path
from typing import Annotated

import typer

from spacy_factuality.claims.reading.claim_list import read_claims, tidy_claims
from spacy_factuality.claims.records import DEFAULT_NLI_MODEL, MethodName
from spacy_factuality.claims.writing.output import Format, write
from spacy_factuality.cli.options import (
    CompanyOption,
    EncodingOption,
    ModelPathOption,
    OutputOption,
    ReportsArgument,
)
from spacy_factuality.io.files import STANDARD_INPUT, cleaning_up_when_terminated, format_for


@cleaning_up_when_terminated()
def check(
    files: ReportsArgument,
    claim: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="A claim. Give as many as you like.")
    ] = None,
    claims: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A claim on each line, or in a column named claim."),
    ] = None,
    company: CompanyOption = None,
    method: Annotated[
        MethodName | None, typer.Option(help="Default: combined, or factuality when offline.")
    ] = None,
    form: Annotated[
        Format | None, typer.Option("--format", help="Default: as --output ends, or else table.")
    ] = None,
    output: OutputOption = None,
    encoding: EncodingOption = None,
    model_path: ModelPathOption = None,
    nli_model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help=f"On Hugging Face, or a folder. Default: {DEFAULT_NLI_MODEL}."
        ),
    ] = None,
) -> None:
    """Tell whether a report bears out your claims, and show the sentences."""
    output = None if output == STANDARD_INPUT else output
    form = form or format_for(output, Format)
    texts = tidy_claims([*(claim or ()), *(read_claims(claims, encoding) if claims else ())])

    from spacy_factuality.claims.reports import Reports
    from spacy_factuality.claims.run import check_files

    reports = Reports(files, output=output, company=company, encoding=encoding, claims=claims)
    findings = check_files(
        reports, texts, method=method, model_path=model_path, nli_model=nli_model
    )
    if findings:
        write(findings, form, output, reports.failures)
    if reports.failures:
        raise typer.Exit(1)
