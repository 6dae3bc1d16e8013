"""What passes from the readers, through a method, to the writers."""

from enum import StrEnum
from typing import NamedTuple

DEFAULT_NLI_MODEL = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
MAX_REPORT_CHARACTERS = 5_000_000
MAX_CLAIMS = 1_000
MAX_CLAIM_CHARACTERS = 500


class Verdict(StrEnum):
    """Where a report's sentences disagree, the first of these holds."""

    supported = "supported"
    contradicted = "contradicted"
    not_yet = "not_yet"
    not_found = "not_found"


class Reason(StrEnum):
    """Why a sentence falls short of a claim."""

    open = "planned or possible"
    not_done = "did not happen"
    opposite = "the opposite"
    other_number = "another number"
    no_number = "without the number"
    other_year = "another year"
    no_year = "without the year"
    only_named = "only mentioned"
    other_party = "someone else"

    @property
    def verdict(self) -> Verdict:
        if self in (Reason.not_done, Reason.opposite, Reason.other_number):
            return Verdict.contradicted
        return Verdict.not_yet if self == Reason.open else Verdict.not_found


class MethodName(StrEnum):
    combined = "combined"
    factuality = "factuality"
    nli = "nli"


class Cell(NamedTuple):
    """A table's value, under all its column's headings: "Managed basis 2023"."""

    column: str
    value: str


class Passage(NamedTuple):
    """A sentence of a report, a list item with its lead-in, or a table's row.

    Attributes:
        text: A row reads "Scope 1 (Mt): 2023: 23.3; 2022: 22.7".
        page: The PDF page on which it starts.
        heading: The heading that it stands under, or a table's caption.
        label: A row's name, with its unit: "Scope 1 (Mt)".
        cells: A row's values.
    """

    text: str
    page: int | None = None
    heading: str = ""
    label: str = ""
    cells: tuple[Cell, ...] = ()


class Judgement(NamedTuple):
    """What one sentence says of one claim.

    Attributes:
        score: How closely the sentence matches the claim, from 0 to 1.
        cue: The start and end, in the sentence, of the word that makes the difference.
        event: Where the event that was judged starts.
    """

    verdict: Verdict
    score: float
    cue: tuple[int, int] | None = None
    reason: Reason | None = None
    event: int | None = None


class Evidence(NamedTuple):
    passage: Passage
    judgement: Judgement

    @property
    def cue(self) -> str | None:
        return self.passage.text[slice(*self.judgement.cue)] if self.judgement.cue else None


class Finding(NamedTuple):
    file: str
    claim: str
    verdict: Verdict
    method: MethodName
    evidence: list[Evidence]
