"""The year by which something is to be done."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

_FULL = r"(?:19|20|21)\d\d"
# A range, or a year that straddles two, counts by its end.
YEAR = re.compile(
    rf"(?<![\w$€£.,])(?:(?:[FC]Y ?)?(?P<full>{_FULL})|(?:[FC]Y ?['’]?|['’])(?P<short>\d\d))"
    rf"(?:(?: ?[-–/] ?| (?:to|through) )(?:[FC]Y ?)?(?P<end>{_FULL})|[-–/](?P<short_end>\d\d))?"
    r"(?![\w%]|[.,]\d| (?:tonnes|tons|[kMGT]Wh?|units|jobs|people|hours|hectares|acres|km)\b)"
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_PART_OF_YEAR = (
    rf"(?:the|our|of|or|around|about|end|year|fiscal|financial|calendar|early|mid|late|{_MONTH}"
    r"|first|second|third|fourth|last|half|quarter|[QH]\d|\d\d?(?:st|nd|rd|th)?|\(?[FC]Y\)?"
    r"|spring|summer|autumn|fall|winter|start|beginning|middle|close|period|ending|years)"
)
_TO_YEAR = rf"(?:[ ,-]+{_PART_OF_YEAR}){{0,8}}[ ,-]+$"
_LIMIT = re.compile(
    r"\b(?:by|before|until|till|through(?: to)?|later than|(?:between|from) \S+ (?:and|to))"
    + _TO_YEAR,
    re.IGNORECASE,
)
_DURING = re.compile(rf"\b(?:in|during|throughout|within|over|for){_TO_YEAR}", re.IGNORECASE)
_STARTING_POINT = re.compile(
    r"\b(?:(?:start|beginn|commenc)ing|base(?:line)?|than|compared (?:to|with)|levels?"
    rf"|\w+ed(?<!planned)(?<!scheduled)(?<!expected)(?<!targeted)|set) (?:in|for){_TO_YEAR}",
    re.IGNORECASE,
)
_TO_BE_DONE = re.compile(rf"\bbe (?:\w+ly )?\w+ in{_TO_YEAR}", re.IGNORECASE)
_NAMED = re.compile(r" (?:base|levels?\b|values?\b|figures?\b|onwards?\b|(?-i:[A-Z][a-z]))", re.I)
_OF_A_GOAL = re.compile(
    r"(?: [\w-]+){0,3}? (?:goal|target|ambition|objective|commitment|priorit|action)", re.I
)
_COUNTS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_RELATIVE = re.compile(
    r"\b(?:(?P<century>mid-?\s?century|middle of (?:the|this) century)"
    r"|(?P<decade>end of (?:the|this) decade|decade['’]s end)"
    r"|(?P<next>(?:next|(?:the )?(?:coming|upcoming)) (?:fiscal |financial )?year|year ahead)"
    r"|(?P<this>(?:this|current|end of the) (?:fiscal |financial )?year|by year[ -]end)"
    r"|(?:within|(?:over|in|during|for|within) the (?:next|coming)) "
    rf"(?:(?P<count>\d\d?|twelve|{'|'.join(_COUNTS)}) (?P<unit>year|month)s?|(?P<ten>decade))"
    r")\b(?!['’]s)",
    re.IGNORECASE,
)
_REACH = 80  # characters before a year that can bear on it


class Role(IntEnum):
    """How a year is named. The first of these makes the best deadline."""

    limit = 0  # by 2030
    during = 1  # in 2024
    relative = 2  # next year
    label = 3  # our 2030 target


class Date(NamedTuple):
    """`year` is None for "next year" in a report whose own year is unknown."""

    role: Role
    start: int
    year: int | None


def dates_in(text: str, report_year: int | None) -> Iterator[Date]:
    """Those that could be deadlines: no baselines, starting dates or years in names."""
    for found in YEAR.finditer(text):
        if (role := _role(text, found)) is not None:
            yield Date(role, found.start(), year_of(found))
    for found in _RELATIVE.finditer(text):
        is_limit = _LIMIT.search(_before(found)) or found[0].lower().startswith("by")
        role = Role.limit if is_limit else Role.relative
        yield Date(role, found.start(), _counted(found, report_year))


def year_of(found: re.Match[str]) -> int:
    year = int(found["end"] or found["full"] or f"20{found['short']}")
    return year + 1 if found["short_end"] == f"{(year + 1) % 100:02}" else year


def _before(date: re.Match[str]) -> str:
    return date.string[max(0, date.start() - _REACH) : date.start()]


def _role(text: str, year: re.Match[str]) -> Role | None:
    before = _before(year)
    if _LIMIT.search(before):
        return Role.limit
    if _OF_A_GOAL.match(text, year.end()) and not _DURING.search(before):
        return Role.label
    if _STARTING_POINT.search(before) and not _TO_BE_DONE.search(before):
        return None
    is_named = before.lower().endswith(("the ", "our "))  # in the 2024 Proxy Statement
    if _DURING.search(before) and not (is_named and _NAMED.match(text, year.end())):
        return Role.during
    return None


def _counted(phrase: re.Match[str], year: int | None) -> int | None:
    if phrase["century"]:
        return 2050
    if year is None or phrase["this"]:
        return year
    if phrase["decade"]:
        return year // 10 * 10 + 10
    if not (count := phrase["count"]):
        return year + (10 if phrase["ten"] else 1)
    words = {word: value for value, word in enumerate(_COUNTS, 1)} | {"twelve": 12}
    number = words.get(count.lower()) or int(count)
    return year + (number if phrase["unit"].lower() == "year" else -(-number // 12))
