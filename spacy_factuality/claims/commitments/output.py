"""The formats that `commitments` writes."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from spacy_factuality.claims.commitments.records import Commitment, Listing
from spacy_factuality.claims.writing.output import Format
from spacy_factuality.io.files import as_text, opened
from spacy_factuality.io.jsonl import json_line
from spacy_factuality.io.pages import render
from spacy_factuality.io.progress import printable
from spacy_factuality.io.spreadsheet import write_rows
from spacy_factuality.readers.records import Failure

_FIELDS = ("file", "page", "text", "cue", "kind", "deadline")
_FILE_WIDTH = 120


def write(
    listings: Sequence[Listing], form: Format, path: Path | None, failures: Sequence[Failure] = ()
) -> None:
    """To standard output if `path` is None. A file is replaced only once it is whole."""
    with opened(path) as output:
        if form == Format.jsonl:
            output.writelines(map(json_line, _records(listings)))
        elif form == Format.csv:
            write_rows(_FIELDS, _records(listings), output, for_excel=path is not None)
        elif form == Format.html:
            page = render(
                "claims/commitments/page.html.jinja",
                listings=listings,
                failures=failures,
                by_deadline=_by_deadline,
                counted=_counted,
            )
            output.writelines(piece.encode() for piece in page)
        else:
            _write_table(listings, as_text(output))


def _records(listings: Sequence[Listing]) -> Iterator[dict[str, Any]]:
    for file, commitments in listings:
        for passage, cue, _, kind, deadline in commitments:
            values = (file, passage.page, passage.text, cue, kind, deadline)
            yield dict(zip(_FIELDS, values, strict=True))


def _by_deadline(commitments: Sequence[Commitment]) -> dict[int | None, list[Commitment]]:
    """The nearest first, and those with none last."""
    groups: dict[int | None, list[Commitment]] = {}
    for each in sorted(commitments, key=lambda each: (each.deadline is None, each.deadline)):
        groups.setdefault(each.deadline, []).append(each)
    return groups


def _counted(commitments: Sequence[Commitment]) -> str:
    return f"{len(commitments) or 'no'} commitment{'s' * (len(commitments) != 1)}"


def _write_table(listings: Sequence[Listing], output: IO[str]) -> None:
    console = Console(file=output)
    if not console.is_terminal:
        console.width = _FILE_WIDTH
    for number, (file, commitments) in enumerate(listings):
        heading = "\n" * bool(number) + f"{printable(file)} ({_counted(commitments)})"
        console.print(Text(heading, "dim"), soft_wrap=True)
        table = Table(box=None, pad_edge=False)
        table.add_column("page", justify="right", no_wrap=True)
        table.add_column("deadline", style="bold", no_wrap=True)
        table.add_column("kind", no_wrap=True)
        table.add_column("cue", overflow="fold", max_width=14)
        table.add_column("commitment", overflow="fold")
        for each in commitments:
            before, cue, after = map(printable, each.around_cue())
            cells = (each.passage.page, each.deadline, each.kind, printable(each.cue))
            quoted = Text.assemble(before, (cue, "underline"), after)
            table.add_row(*(Text(str(cell or "")) for cell in cells), quoted)
        if commitments:
            console.print(table)
