"""One file's documents, whatever its format."""

import re
import tempfile
from collections.abc import Iterator
from typing import IO

from spacy_factuality.io.decoding import PARQUET, PDF, ZIP, NotText, binary_kind, decode, unpacked
from spacy_factuality.io.files import suffix_of
from spacy_factuality.readers.csv_reader import find_layout, read_table
from spacy_factuality.readers.header import CHOSEN
from spacy_factuality.readers.json_reader import objects_in, read_json, read_json_lines
from spacy_factuality.readers.lines import Lines
from spacy_factuality.readers.office import is_workbook
from spacy_factuality.readers.records import (
    MAX_FILE_BYTES,
    MAX_ROW_CHARACTERS,
    Document,
    Failure,
    Found,
    Notice,
    Settings,
    quoted,
)
from spacy_factuality.readers.report_text import ReportText
from spacy_factuality.readers.visible_text import VisibleText
from spacy_factuality.text.errors import FactualityError

MARKDOWN = (".md", ".markdown")
_TEXT = (".txt", ".text")
_HTML = (".html", ".htm", ".xhtml")
_TABLES = (".csv", ".tsv", ".tab")
_JSON_LINES = (".jsonl", ".ndjson")
_BINARY = {".pdf": PDF, ".docx": ZIP, ".xlsx": ZIP, ".xlsm": ZIP, ".parquet": PARQUET}
SUFFIXES = (*_TEXT, *MARKDOWN, *_HTML, *_TABLES, *_JSON_LINES, ".json", *_BINARY)

_HEAD_BYTES = 2048
_JSON_START = re.compile(r'\s*(?:\[\s*[\[{]\s*[\[{"]|\[\s*".*"\s*[,\]]|\{\s*".*"\s*:)')
_HTML_START = re.compile(r"\s*(?:<(?:\?xml|!--).*?>\s*)*+<(?:!doctype html|html)\b", re.I | re.S)
# What is left of a byte that did not fit, of UTF-8 read as Windows-1252, or of another code page.
_GARBLED = re.compile("\ufffd|â€|[a-z][À-ÖØ-ÞŒŽŠ]")


def read_file(source: IO[bytes], name: str, settings: Settings) -> Iterator[Found]:
    """Goes on past a bad row, and never raises for what the file holds."""
    try:
        for found in _read(source, name, settings):
            yield within_limit(found, settings) if isinstance(found, Document) else found
    except (FactualityError, OSError) as error:
        yield Failure(
            name, None, f"{error.strerror}." if isinstance(error, OSError) else str(error)
        )


def within_limit(document: Document, settings: Settings) -> Document | Failure:
    if len(document.text) <= (limit := settings.max_characters):
        return document
    line = document.line or document.text.count("\n", 0, limit) + 1
    cause = f"This document passes the limit of {limit:,} characters."
    return Failure(
        document.file, line, f"{cause} Split it into smaller files or rows.", document.unit
    )


def _read(source: IO[bytes], name: str, settings: Settings) -> Iterator[Found]:
    """A binary format goes by its first bytes too, as it could never be read as text."""
    by_name = _BINARY.get(suffix_of(name))
    if source.seekable():
        head = source.read(_HEAD_BYTES)
        source.seek(-len(head), 1)
        if (kind := binary_kind(head)) in _BINARY.values():
            yield from _read_binary(source, kind, name, settings)
            return
    stream = unpacked(source)
    if (kind := binary_kind(stream.peek()) or by_name) not in _BINARY.values():
        yield from _read_text(Lines(decode(stream, settings.encoding)), name, settings)
        return
    with tempfile.TemporaryFile() as copy:  # these formats are read from their end
        while block := stream.read1():
            if copy.write(block) and copy.tell() > MAX_FILE_BYTES:
                raise FactualityError(f"This is over {MAX_FILE_BYTES // 10**6} MB. Split it.")
        copy.seek(0)
        yield from _read_binary(copy, kind, name, settings)


def _read_binary(
    file: IO[bytes], kind: str | None, name: str, settings: Settings
) -> Iterator[Found]:
    # Each library is optional, and slow to import.
    if kind == PDF:
        from spacy_factuality.readers.pdf_reader import read_pdf

        return read_pdf(file, name, settings)
    if kind == PARQUET:
        from spacy_factuality.readers.parquet_reader import read_parquet

        return read_parquet(file, name, settings)
    if is_workbook(file):
        from spacy_factuality.readers.excel_reader import read_excel

        return read_excel(file, name, settings)
    from spacy_factuality.readers.word_reader import read_word

    return read_word(file, name, _collector(settings))


def _collector(settings: Settings) -> VisibleText:
    return ReportText() if settings.as_report else VisibleText()


def _read_text(lines: Lines, name: str, settings: Settings) -> Iterator[Found]:
    garbled = None
    try:
        for found in _read_lines(lines, name, settings):
            if (
                isinstance(found, Document)
                and not garbled
                and (garbled := _GARBLED.search(found.text))
            ):
                sample = quoted([found.text[max(garbled.start() - 20, 0) : garbled.end() + 20]])
                cause = "were decoded wrongly, now or before the file was saved"
                fix = "If now, give --encoding."
                yield Notice(
                    found.file, found.line, f"Some characters {cause}: {sample}. {fix}", found.unit
                )
            yield found
    except NotText as error:
        yield Failure(name, lines.number + 1, str(error))


def _read_lines(lines: Lines, name: str, settings: Settings) -> Iterator[Found]:
    suffix, sample = settings.suffix or suffix_of(name), lines.sample()
    filled = [line for line in sample if line.strip()]
    start, is_unnamed = "".join(filled[:5])[:100_000], suffix not in SUFFIXES
    if suffix in MARKDOWN + _HTML or (is_unnamed and _HTML_START.match(start)):
        from spacy_factuality.readers.html_reader import read_html, read_markdown

        # Markdown is slow to parse, and seldom much longer than its text.
        limit = 2 * settings.max_characters if suffix in MARKDOWN else MAX_ROW_CHARACTERS
        if len(content := lines.read(limit := min(limit, MAX_ROW_CHARACTERS))) > limit:
            raise FactualityError(f"This file is over {limit:,} characters. Split it.")
        return (read_markdown if suffix in MARKDOWN else read_html)(
            content, name, _collector(settings)
        )
    # Most lines decide, so that a broken first line does not make prose of the rest.
    objects = len(objects_in(filled)) if start.lstrip().startswith("{") else 0
    # A single object may well hold an array of them, and is read as JSON where that is allowed.
    is_json_lines = 0 < len(filled) <= 2 * objects and (
        len(filled) > 1 or suffix in _TEXT + _TABLES
    )
    if is_json_lines or (suffix in _JSON_LINES and not re.match(r"\s*\[\s*\{", start)):
        return read_json_lines(lines, name, settings)
    if suffix in (".json", *_JSON_LINES) or (is_unnamed and _JSON_START.match(start)):
        return read_json(lines, name, settings)
    layout = find_layout(sample, name, settings)
    is_chosen = settings.header is not None or (
        settings.column and (is_unnamed or layout.header.evidence >= CHOSEN)
    )
    if suffix in _TABLES or is_chosen or layout.is_unmistakable():
        return read_table(lines, layout, name, settings)
    return iter([Document(lines.read(settings.max_characters), name)])
