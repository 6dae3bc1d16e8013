"""The reports that a command is given, one at a time, with a record of those that failed."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from spacy_factuality.claims.reading.report import read_report, report_inputs
from spacy_factuality.claims.records import Passage
from spacy_factuality.claims.reporter import Reporter, find_reporter
from spacy_factuality.io.decoding import starts_like
from spacy_factuality.io.files import check_output, is_same_file
from spacy_factuality.io.progress import printable, say
from spacy_factuality.readers.inputs import name_of, warn
from spacy_factuality.readers.records import Failure, Notice
from spacy_factuality.text.errors import FactualityError

# How the CSV, JSONL, page and table of `check` and `commitments` start.
_OWN_START = re.compile(
    r"file,(?:claim,verdict,page,evidence|page,text,cue,kind,deadline)\s"
    r'|\{"file": "(?:[^"\\]|\\.)*+", '
    r'(?:"claim": .*"entailed": |"page": .*"cue": .*"deadline": )'
    r'|(?s:<!doctype html>.{0,500}<meta name="generator" content="spacy-factuality">)'
    r"|.* \(method: \w+\)\s+verdict +page +claim and evidence"
    r"|.* \((?:no commitments\)\s|\d+ commitments?\)\s+page +deadline +kind)"
)


class Report(NamedTuple):
    name: str
    passages: list[Passage]
    reporter: Reporter


class Reports:
    """Gives each report that can be read, and a line on standard error for each that cannot.

    Attributes:
        failures: The files and folders that could not be read, so far.
    """

    def __init__(
        self,
        paths: Sequence[Path],
        *,
        output: Path | None,
        company: str | None = None,
        encoding: str | None = None,
        claims: Path | None = None,
    ) -> None:
        """Refuses an `output` that is an input or cannot be written.

        A folder's reports do not include the `claims` file, or the results of an earlier run.
        """
        self._inputs = report_inputs(paths, encoding)
        self._company = company
        self._files = [p for p in self._inputs.files if p in paths or _is_report(p, claims)]
        self.failures: list[Failure] = []
        check_output(output, [*self._files, claims])
        for failure in self._inputs.failures:
            self._fail(failure)
        if not self._files and not self.failures:
            raise FactualityError("These folders hold no report, only claims or earlier results.")

    def __iter__(self) -> Iterator[Report]:
        for path in self._files:
            name = name_of(path)
            try:
                passages = read_report(self._inputs.read(path), name)
            except FactualityError as error:
                self._fail(Failure(name, None, str(error).removeprefix(name).lstrip(":, ")), error)
                continue
            reporter = find_reporter([passage.text for passage in passages], self._company)
            if reporter.company and not self._company:
                guess = f'Taking "{reporter.company}" as the company; --company changes that.'
                say(printable(f"{name}: {guess}"))
            yield Report(name, passages, reporter)

    def _fail(self, failure: Failure, error: FactualityError | None = None) -> None:
        say(printable(f"Error: {error or failure}"))
        self.failures.append(failure)


def _is_report(path: Path, claims: Path | None) -> bool:
    if starts_like(path, _OWN_START):
        warn(Notice(str(path), None, "Skipped, as it holds the results of an earlier run."))
        return False
    return not (claims and is_same_file(path, claims))
