"""A report's structure, whatever its format: paragraphs, headings and tables."""

import re
from collections.abc import Iterable
from typing import NamedTuple

# Rows of cells. Spaces before a row's first cell are its indent.
Grid = tuple[tuple[str, ...], ...]

TOP_RANK = 7  # a heading of level 1 has one less
UNIT = re.compile(
    r"[%$€£¥]|CO[2₂]|['’]000|(?<![\w-])(?:[kMGT]?Wh?|[kMGT]?Whs?|e[kMG]Wh|[MGTP]J|[kMG]?t|k?g|[kM]L"
    r"|k?m[23²³]?|ha|USD|EUR|GBP|(?i:(?:mega)?(?:tonne|ton|litre|liter|gallon|hectare|million|billion"
    r"|thousand|metre|meter)s?|per ?cent(?:age)?))(?![\w-])"
)
UNIT_WITH_POWER = re.compile(r"(?<!\S)[^\sa-z$€£¥]*(?:\S*/)?(?:k?m|ft)$")
_YEAR = r"(?:(?:[FC]Y ?)?(?:19|20)\d\d|[FC]Y ?['’]?\d\d)(?:[/–-]\d\d(?:\d\d)?)?"
_NUMBER = r"[<>~≈≤≥]? ?[(+−–-]{0,2} ?(?:[A-Z]{0,3}[$€£¥] ?)?[(−-]?\d+(?:[.,]\d+| \d{3})*\)?"
_SHORT_UNIT = (
    r"%|pp|x|k|m|mn|bn?|million|billion|[kMG]?t|[kMGT]Wh?|[GTP]J|ha|tonnes|tons|[kM]?t ?CO2-?e"
)
_NOTE = r" ?(?:[*†‡#^]*|\([a-z\d]\))"
_NO_FIGURE = r"[–—-]|n/[adr]|na|n\.a\.|nil|yes|no|not (?:applicable|available|reported|measured)"
_IS_YEAR = re.compile(f"{_YEAR}{_NOTE}")
_IS_FIGURE = re.compile(rf"{_NUMBER} ?(?:{_SHORT_UNIT})?\)?{_NOTE}|{_NO_FIGURE}", re.I)
_SECTION_NUMBER = rf"0\d|\d\d?(?:\.\d+)*\.? (?!(?:{_SHORT_UNIT}|Million|Billion)\b)[A-Z]|\d\.$"
_IS_CALL_OUT = re.compile(
    rf"(?i:(?:over|up to|more than|nearly|about) )?(?!{_YEAR}\b|{_SECTION_NUMBER})"
    rf"{_NUMBER}\S*(?: \S+){{0,2}}"
)


class Block(NamedTuple):
    """A paragraph, a heading or a table.

    Attributes:
        rank: Above 0 for a heading, and higher than that of the headings under it.
        column: The heading of the column that it stands in, where it does not follow that heading.
    """

    text: str = ""
    rank: float = 0
    column: str = ""
    grid: Grid = ()


def text_of(blocks: Iterable[Block]) -> str:
    return "\n\n".join(block.text or "\n".join(map("\t".join, block.grid)) for block in blocks)


def is_year(cell: str) -> bool:
    return bool(_IS_YEAR.fullmatch(cell))


def is_figure(cell: str) -> bool:
    """Whether it is a table's number, or what stands for a missing one. A year is not."""
    return bool(_IS_FIGURE.fullmatch(cell)) and not is_year(cell)


def is_call_out(text: str) -> bool:
    """Whether it is a figure that says nothing without the words that follow."""
    return bool(_IS_CALL_OUT.fullmatch(text))
