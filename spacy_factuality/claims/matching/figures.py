"""Numbers with their units, and years, in figures or in words."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from spacy_factuality.claims.matching.units import CURRENCY, PERCENT, unit_of


class Figure(NamedTuple):
    """A number.

    Attributes:
        unit: What it measures, such as "gram" or "US$". It is empty for a count.
        digits: The number as written, before any scale or unit.
        step: The worth of the last digit written: 0.1 for "2.5", 100,000 for "2.5 million".
        bound: 1 for "over", -1 for "under", and 0 for "about".
        unit_size: The worth of the unit as written: 1,000 for "kg".
    """

    start: int
    end: int
    value: float
    unit: str
    digits: float
    step: float = 1
    bound: int | None = None
    unit_size: float = 1

    @property
    def is_money(self) -> bool:
        return re.fullmatch(CURRENCY, self.unit) is not None

    def is_comparable(self, other: "Figure") -> bool:
        return self.unit == other.unit or ("$" in self.unit and "$" in other.unit)

    def is_borne_out_by(self, stated: "Figure") -> bool:
        """Whether a claim may give the stated figure as this one."""
        units = {self.unit, stated.unit}
        if len(units) > 1 and "" in units and PERCENT not in units:
            # A table may leave its unit unsaid.
            stated = stated._replace(value=stated.value * self.unit_size / stated.unit_size)
        elif len(units) > 1 and not ("$" in units and self.is_comparable(stated)):
            return False
        if self.bound and (stated.value - self.value) * self.bound >= 0:
            return stated.value <= 2 * self.value or self.unit == PERCENT
        # "2 million" is no way to say 1.5 million.
        room = min(self.step / 2, self.value / 10)
        share = 1e-9 if self.bound is None else 0.1
        return math.isclose(stated.value, self.value, rel_tol=share, abs_tol=room)


class Year(NamedTuple):
    start: int
    end: int
    value: int
    is_baseline: bool  # what a figure is compared with


_SMALL = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: value for value, word in enumerate(_SMALL.split(), 1)} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_FRACTIONS = {"half": 2, "third": 3, "quarter": 4, "fifth": 5, "sixth": 6, "tenth": 10}
_FACTORS = {"halv": 50, "doubl": 100, "tripl": 200}
_FRACTION_STEP = 4
_NUMBER = re.compile(
    rf"""
    # A number that is part of a name or a date.
    \b(?:scopes?\ [123](?:(?:,\ ?|,?\ and\ |\ ?[&+/-]\ ?)(?:scope\ )?[123]\b(?![.,]?\d|%))*
        |(?:iso|ohsas|sa|covid|sdg|tier|level|phase|page|category|january|february|march|april|may
           |june|july|august|september|october|november|december)
         [\ -]?(?!(?:19|20)\d\d\b)\d+(?![.,]?\d|\ ?%))
    |\b(?:(?P<parts>an?|{"|".join(_WORDS)})
         (?:[\ -](?P<fraction>{"|".join(_FRACTIONS)})s?
           |\ (?:in|out\ of)\ (?P<of>{"|".join(_WORDS)}))
        |(?<!first\ )(?<!second\ )(?P<half>half)(?!\ a\ [mb]illion))\b
        (?![\ -](?:part(?:y|ies)|year|consecutive|time))
    |\b(?P<factor>{"|".join(_FACTORS)})(?:e[ds]?|ing)\b
    |\b(?:[fc]y|fiscal\ )['\ ]?(?P<short_year>\d\d)\b
    |(?:\b[fc]y|(?<![\w.$€£])(?<!\d,))(?P<year>(?:19|20)\d\d)(?:[/–-](?P<year_end>\d\d)\b)?
        (?![.,]\d|\w|\ ?%|\ (?:tonnes|tons|hours|people|employees|trees|[kmg]wh?)\b)
    |(?:(?:(?P<currency>{CURRENCY})\ ?|(?<![\w.]))
        (?P<figures>(?:\d{{1,3}}(?:[,\ ]\d{{3}})+(?!\d)|\d{{1,15}})(?:[.,]\d{{1,6}})?)
        (?!\d|(?:st|nd|rd|th)\b)
      |\b(?P<word>{"|".join(_WORDS)}|(?:half\ )?a(?=\ [mb]illion))
        (?:[\ -](?P<ones>{"|".join(_SMALL.split()[:9])}))?\b)
    """,
    re.IGNORECASE | re.VERBOSE | re.ASCII,
)
_THOUSANDS_MARK = re.compile(r"[, ](?=\d{3}(?!\d))")
_BOUNDS = {
    1: "more than|over|above|at least|in excess of|upwards of",
    -1: "less than|fewer than|under|below|up to|at most",
    0: "about|around|approximately|roughly|nearly|almost|some|circa|close to|~",
}
_BOUND = re.compile(rf"(?<!\w)(?:{'|'.join(f'({w})' for w in _BOUNDS.values())}) ?$", re.I)
_BEFORE_BASELINE = re.compile(
    r"\b(?:(?:against|versus|vs\.?|compared|relative to)(?: [^\s,;]+(?:,\d+)*){0,6}"
    r"|from [$€£]?\d\S*(?: (?!to\b)[^\s,;]+){0,3} in"
    r"|(?:from|than|since|between)(?: (?:an?|the|our|in|fiscal)){0,2}) $",
    re.IGNORECASE,
)
_AFTER_BASELINE = re.compile(r" (?:base|levels?\b)", re.IGNORECASE)
_LOOK_BACK = 60


def hedge_start(text: str, figure: Figure) -> int:
    """Where a figure starts, with any "over" or "about" before it."""
    hedge = _BOUND.search(text, 0, figure.start)
    return hedge.start() if hedge else figure.start


def way_between(old: Figure, new: Figure) -> str:
    return "up" if new.value > old.value else "down" if new.value < old.value else "flat"


def numbers_in(text: str) -> Iterator[Figure | Year]:
    done = 0
    for found in _NUMBER.finditer(text):
        if found.start() >= done and (number := _number(found)):
            done = number.end
            yield number


def _number(found: re.Match[str]) -> Figure | Year | None:
    parts = {name: part.lower() for name, part in found.groupdict("").items()}
    text, (start, end) = found.string, found.span()
    before = text[max(start - _LOOK_BACK, 0) : start]
    if parts["year"] or parts["short_year"]:
        year = parts["year"] or "20"
        is_baseline = _BEFORE_BASELINE.search(before) or _AFTER_BASELINE.match(text, end)
        value = int(year[:2] + (parts["year_end"] or parts["short_year"] or year[2:]))
        return Year(start, end, value, bool(is_baseline))
    hedge = _BOUND.search(before)
    bound = list(_BOUNDS)[hedge.lastindex - 1] if hedge and hedge.lastindex else None
    if parts["parts"] or parts["half"] or parts["factor"]:
        whole = _WORDS.get(parts["of"]) or _FRACTIONS[parts["fraction"] or "half"]
        share = _FACTORS.get(parts["factor"], 100 * _WORDS.get(parts["parts"], 1) / whole)
        return Figure(start, end, share, PERCENT, share, _FRACTION_STEP, bound)
    if parts["figures"]:
        figures = _THOUSANDS_MARK.sub("", parts["figures"]).replace(",", ".")
        digits, step = float(figures), 10.0 ** -len(figures.partition(".")[2])
    elif word := parts["word"]:
        digits = _WORDS.get(word, 1 if word == "a" else 0.5) + _WORDS.get(parts["ones"], 0)
        step = min(digits, 1)
    else:
        return None
    end, scale, size, unit = unit_of(text, end, parts["currency"])
    if parts["word"] == "one" and not unit and scale == 1:
        return None
    return Figure(start, end, digits * scale * size, unit, digits, step * scale * size, bound, size)
