"""From the rows of a CSV file or a sheet to documents."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from spacy_factuality.readers.blocks import Block, is_figure, is_year, text_of
from spacy_factuality.readers.columns import named_columns, text_column
from spacy_factuality.readers.header import SURE, Header, Row, is_statement
from spacy_factuality.readers.records import Document, Failure, Found, Notice, Settings, quoted
from spacy_factuality.text.errors import FactualityError

SAMPLE_ROWS = 200


def read_rows(
    rows: Iterable[Row | Failure | Notice],
    sample: Sequence[Row],
    header: Header,
    file: str,
    settings: Settings,
) -> Iterator[Found]:
    """`rows` are all of them, from the top, and `sample` the first few."""
    if settings.as_report and _holds_figures(sample, header, settings):
        yield from _read_whole(rows, file, settings)
        return
    start = header.row.line if header.row else 0
    body = [row for row in sample if row.line > start and row.filled]
    names = _names(header.row.texts if header.row else [], body) or {0: "column_1"}
    records = [_fields(row, names) for row in body]
    advice = " Give --header its line, or 0 for none." * ("--header" in settings.flags)
    try:
        text_name = yield from text_column(list(names.values()), records, settings, file)
    except FactualityError as error:
        yield Failure(file, start or 1, str(error))
        return
    if titles := [" ".join(row.filled) for row in sample if row.line < start and row.filled]:
        yield Notice(file, None, f"Left out, above the header: {quoted(titles)}.")
    if header.row and header.evidence < min(SURE, len(header.row.filled)):
        guess = f"Taking this row as the header: {quoted(header.row.filled)}."
        yield Notice(file, start, guess + advice)
    text_at = next(at for at, name in names.items() if name == text_name)
    for row in rows:
        if not isinstance(row, Row):
            yield row if (row.line or 0) > start else Notice(file, row.line, row.cause)
        elif row.line > start and row.filled:
            fields = _fields(row, names)
            text = fields.pop(text_name)
            if len(row.cells) <= text_at:
                cause = f"This row ends before the column {text_name!r}: {quoted(row.filled)}."
                yield Notice(file, row.line, cause)
            yield Document("" if text is None else str(text), file, row.line, fields)


def _holds_figures(sample: Sequence[Row], header: Header, settings: Settings) -> bool:
    """Whether this is a table of data, and not a report's sentences, one to a row."""
    rows = [row.filled for row in sample if len(row.filled) > 1]
    has_sentences = sum(
        any(cell.endswith(".") and is_statement(cell) for cell in row) for row in rows
    )
    has_figures = sum(any(is_figure(cell) or is_year(cell) for cell in row[1:]) for row in rows)
    is_named = header.row and named_columns(header.row.texts, settings)
    return not is_named and has_figures > has_sentences


def _read_whole(
    rows: Iterable[Row | Failure | Notice], file: str, settings: Settings
) -> Iterator[Found]:
    grid, size = [], 0
    for row in rows:
        if not isinstance(row, Row):
            yield row
        elif size <= settings.max_characters:
            grid.append(tuple(row.texts))
            size += len("\t".join(grid[-1])) + 1
    blocks = (Block(grid=tuple(grid)),)
    yield Document(text_of(blocks), file, blocks=blocks)


def _names(header: list[str], body: Sequence[Row]) -> dict[int, str]:
    """By position, for each column that has a name or a value."""
    rows = [header, *(row.texts for row in body)]
    used = {at for texts in rows for at, text in enumerate(texts) if text}
    names: dict[int, str] = {}
    taken: set[str] = set()
    for at in sorted(used):
        name = (header[at] if at < len(header) else "") or f"column_{at + 1}"
        while name in taken:
            name = f"{name}_{at + 1}"
        names[at] = name
        taken.add(name)
    return names


def _fields(row: Row, names: dict[int, str]) -> dict[str, Any]:
    fields = {name: row.cells[at] if at < len(row.cells) else "" for at, name in names.items()}
    for at, text in enumerate(row.texts):
        if text and at not in names:
            fields[f"column_{at + 1}"] = row.cells[at]
    return fields
