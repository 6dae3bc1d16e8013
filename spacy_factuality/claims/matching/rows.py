"""A table's row as the sentence that answers a claim."""

import re
from typing import NamedTuple

from spacy_factuality.claims.matching.claim import Claim
from spacy_factuality.claims.matching.figures import Figure, way_between
from spacy_factuality.claims.matching.terms import Statement
from spacy_factuality.claims.records import Passage

_BRACKETS = re.compile(r" ?\(([^()]*)\)")


class _Value(NamedTuple):
    name: str  # the row's, and the column's without its year
    year: int | None
    text: str
    figure: Figure


def restated(row: Passage, claim: Claim) -> str:
    """Such as "Scope 1 was 23.3 Mt in 2023, up from 22.7 Mt in 2022." Other passages stay."""
    values = [value for cell in row.cells if (value := _value(row.label, *cell))]
    if not values:
        return row.text

    def merit(value: _Value) -> tuple[bool, float, bool, bool, int]:
        return (
            value.year == claim.year is not None,
            claim.covered_by(Statement(value.name).meanings),
            any(figure.is_borne_out_by(value.figure) for figure in claim.figures),
            "total" in value.name.lower(),
            value.year or 0,
        )

    new = max(values, key=merit)
    sentence = f"{new.name} was {new.text}" + (f" in {new.year}" if new.year else "")
    earlier = [v for v in values if v.name == new.name and 0 < (v.year or 0) < (new.year or 0)]
    if claim.change and earlier:
        named = {year.value for year in claim.years}
        old = max(earlier, key=lambda value: (value.year in named, value.year))
        way = way_between(old.figure, new.figure)
        sentence += f", {way} from {old.text} in {old.year}"
    return f"{sentence}."


def _value(label: str, column: str, text: str) -> _Value | None:
    years = Statement(column).years
    for year in reversed(years):
        column = column[: year.start] + column[year.end :]
    name = " ".join(f"{label} {column}".split())
    if not (figures := Statement(text).figures):
        return None
    for brackets in _BRACKETS.finditer(name) if figures[0].end == len(text) else ():
        longer = Statement(f"{text} {brackets[1]}").figures
        if not figures[0].unit and longer and longer[0].end > len(text):
            text, figures = f"{text} {brackets[1]}", longer
            name = name.replace(brackets[0], "")
            break
    return _Value(name, years[-1].value if years else None, text, figures[0])
