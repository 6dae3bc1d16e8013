"""Numbers and years, in figures or in words."""

import math
import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple


class Kind(Enum):
    amount = auto()
    percent = auto()
    year = auto()


class Number(NamedTuple):
    """`step` is the unit of the last digit written: 0.1 for "2.5", 100,000 for "2.5 million"."""

    start: int
    end: int
    kind: Kind
    value: float
    step: float = 1


_SMALL = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(_SMALL.split(), 1)} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_FRACTIONS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "tenth": 10}
_SCALES = {"hundred": 1e2, "thousand": 1e3, "k": 1e3, "kt": 1e3, "kilotonnes": 1e3}
_SCALES |= {"million": 1e6, "m": 1e6, "mn": 1e6, "billion": 1e9, "bn": 1e9, "trillion": 1e12}
_NUMBER = re.compile(
    rf"""
    # A number that is part of a name.
    \b(?:scopes?\ [123](?:(?:,\ ?|,?\ and\ |\ ?[&+/-]\ ?)(?:scope\ )?[123]\b(?![.,]?\d|%))*
        |(?:iso|ohsas|sa|covid|sdg|tier|level|phase|page|category)[\ -]?\d+(?![.,]?\d|\ ?%))
    |\b(?:(?P<parts>an?|one|two|three|four)[\ -](?P<fraction>{"|".join(_FRACTIONS)})s?
        |(?<!first\ )(?<!second\ )(?P<half>half))\b(?![\ -](?:part(?:y|ies)|year|consecutive|time))
    |\b(?:fy|fiscal\ )['\ ]?(?P<short_year>\d\d)\b
    |(?:\bfy|(?<![\w.$€£])(?<!\d,))(?P<year>(?:19|20)\d\d)(?:[/–-](?P<year_end>\d\d)\b)?
        (?![.,]\d|\w|\ ?%|\ (?:tonnes|tons|hours|people|employees|trees|[kmg]wh?)\b)
    |(?:(?:(?<![\w.])|(?<=eur)|(?<=usd))
        (?P<figures>(?:\d{{1,3}}(?:[,\ ]\d{{3}})+(?!\d)|\d{{1,15}})(?:[.,]\d{{1,6}})?)
        (?!\d|(?:st|nd|rd|th)\b)
      |\b(?P<word>{"|".join(_WORDS)})(?:[\ -](?P<units>{"|".join(_SMALL.split()[:9])}))?\b)
     (?:\ ?(?P<scale>{"|".join(_SCALES)})\b)?
     (?P<percent>\ ?(?:%|per\ ?cent(?:age\ points?)?\b|pct\b))?
    """,
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_THOUSANDS_MARK = re.compile(r"[, ](?=\d{3}(?!\d))")


def numbers_in(text: str) -> Iterator[Number]:
    for found in _NUMBER.finditer(text):
        if meaning := _meaning({name: part.lower() for name, part in found.groupdict("").items()}):
            yield Number(found.start(), found.end(), *meaning)


def _meaning(parts: dict[str, str]) -> tuple[Kind, float, float] | None:
    if parts["fraction"] or parts["half"]:
        share = _WORDS.get(parts["parts"], 1) / _FRACTIONS[parts["fraction"] or "half"]
        return Kind.percent, 100 * share, 4
    if parts["year"] or parts["short_year"]:
        year = parts["year"] or "20"
        return Kind.year, int(year[:2] + (parts["year_end"] or parts["short_year"] or year[2:])), 1
    if parts["figures"]:
        figures = _THOUSANDS_MARK.sub("", parts["figures"]).replace(",", ".")
        value, step = float(figures), 10.0 ** -len(figures.partition(".")[2])
    elif parts["word"] and (parts["word"] != "one" or parts["scale"] or parts["percent"]):
        value, step = _WORDS[parts["word"]] + _WORDS.get(parts["units"], 0), 1
    else:
        return None
    scale = _SCALES.get(parts["scale"], 1)
    return Kind.percent if parts["percent"] else Kind.amount, value * scale, step * scale


def rounds_to(stated: float, claimed: Number, *, roughly: bool = False) -> bool:
    """Whether a claim may give the stated number as it does."""
    # "2 million" is no way to say 1.5 million.
    room = min(claimed.step / 2, claimed.value / 10)
    return math.isclose(stated, claimed.value, rel_tol=0.1 if roughly else 1e-9, abs_tol=room)
