"""Ties list items to the words that lead into them, as "We plan to:" changes their sense."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import takewhile

from lexicons.function_words import DETERMINERS, FINITE_AUXILIARIES, PREPOSITIONS, SUBJECT_PRONOUNS
from lexicons.storage import read_table
from spacy_factuality.readers.list_marks import ITEM_MARK

_MAX_HEADING_WORDS, _MAX_LEAD_IN_WORDS = 8, 60
# A heading with one of these tells whether its items are done or still to do.
_DATING = re.compile(
    r"\b(?:(?:FY ?)?20\d\d|FY ?\d\d|(?:aim|target|goal|objective|ambition|plan|commitment|pledge"
    r"|promise|aspiration|intention|next step|achievement|highlight)s?|priorit(?:y|ies)|will"
    r"|going to|roadmap|outlook|ahead|forward|next|future|planned|progress|achieved|we did)\b",
    re.IGNORECASE,
)
FINISHED = re.compile(r"[.!?][\"'”’)]*$")
_OPEN_END = re.compile(r"(?:[;,]|\b(?:and|or|to|will))$")
_PROSE_OPENERS = SUBJECT_PRONOUNS | DETERMINERS | {"it", "there", "last", "however"}
_VERB_ENDINGS = ("ing", "ed", "ise", "ize", "ify")
_PLURAL = re.compile("[^su]s$")
_PLAIN_HEADING = re.compile(r"[A-Z][A-Za-z'’ ]+(?:20\d\d)?")
_SHAPES = [(r"\d+", "1"), ("[a-z]+", "a"), (r"\s", "")]


@dataclass
class _List:
    lead_in: str
    look: tuple[int, str] | None = None  # its items' indent and kind of mark, once there is one
    last_item: str = ""


class Lists:
    """Takes a report's paragraphs in order."""

    def __init__(self) -> None:
        self._open: list[_List] = []
        self._heading = self._column = ""
        self._look: tuple[int, str] | None = None  # of the section's first list

    def start_section(self, headings: Sequence[str]) -> None:
        """`headings` ends with the nearest."""
        telling = [each for each in headings[-2:] if is_lead_in(each)]
        self._look, self._column = None, ""
        self._heading = _with_colon(telling[-1]) if telling else ""
        self._open = [_List(self._heading)] if telling[-1:] == list(headings[-1:]) != [] else []

    def takes_as_item(self, text: str) -> bool:
        """Whether a line with no mark and no full stop goes on a list, and so is no heading."""
        if not self._open or self._open[-1].look not in (None, (0, "")) or text.endswith(":"):
            return False
        last = self._open[-1].last_item
        names_section = text.startswith(("Our ", "What ")) or (is_lead_in(text) and bool(last))
        return _starts_with_verb(text) or not (names_section or FINISHED.search(last))

    def led_in(self, mark: str, sentences: Sequence[str], column: str = "") -> list[str]:
        """A paragraph's sentences, with their lead-in if any. `mark` includes the indent."""
        look = _look(mark)
        if column != self._column:
            self._column, self._open = column, [_List(_with_colon(column))] * is_lead_in(column)
        while self._open and not _goes_on(self._open[-1], look, sentences):
            self._open.pop()
        lead_in = ""
        if self._open:
            innermost = self._open[-1]
            innermost.look, innermost.last_item = innermost.look or look, sentences[-1]
            lead_in = innermost.lead_in
        elif mark and self._look in (None, look):  # footnotes are numbered too
            lead_in = _with_colon(column) if is_lead_in(column) else self._heading
        elif not mark:
            self._heading = ""
        self._look = self._look or (look if mark else None)
        last = sentences[-1]
        if last.endswith(":") or (not mark and not lead_in and _OPEN_END.search(last)):
            words = f"{lead_in * (len(sentences) == 1)} {_with_colon(last)}".split()
            self._open.append(_List(" ".join(words[-_MAX_LEAD_IN_WORDS:])))
        return [
            f"{lead_in} {each}" if lead_in and not (at and _has_subject(each)) else each
            for at, each in enumerate(sentences)
        ]


def split_mark(text: str) -> tuple[str, str]:
    mark = ITEM_MARK.match(text, len(text) - len(text.lstrip(" ")))
    return (text[: mark.end()], text[mark.end() :]) if mark else ("", text)


def heads_list(line: str, following: str) -> bool:
    """By their words alone, as for "Our goals for 2030" over "Plant trees"."""
    if not _PLAIN_HEADING.fullmatch(line) or not is_lead_in(line):
        return False
    is_phrase = following[:1].isupper() and " " in following and not _has_subject(following)
    return is_phrase or bool(split_mark(following)[0])


def is_lead_in(heading: str) -> bool:
    is_short = len(heading.split()) <= _MAX_HEADING_WORDS
    is_title = "report" in heading.lower().split()
    return heading.endswith(":") or (is_short and bool(_DATING.search(heading)) and not is_title)


def _with_colon(text: str) -> str:
    return text if text.endswith(":") else f"{text}:"


def _look(mark: str) -> tuple[int, str]:
    kind = mark
    for pattern, shape in _SHAPES:
        kind = re.sub(pattern, shape, kind)
    return len(mark) - len(mark.lstrip(" ")), kind


def _goes_on(items: _List, look: tuple[int, str], sentences: Sequence[str]) -> bool:
    if look[1]:
        is_deeper = items.look is not None and look[0] > items.look[0]
        return items.look in (None, look) or is_deeper or items.look == (0, "")
    if items.look not in (None, look):
        return False
    first = sentences[0]
    if first[0].islower() or _OPEN_END.search(items.last_item):
        return True
    if any(map(_has_subject, sentences[1:])) or first.endswith(":"):
        return False
    if FINISHED.search(first):
        return not _has_subject(first)
    return _starts_with_verb(first) or not FINISHED.search(items.last_item)


def _starts_with_verb(text: str) -> bool:
    word = text.split()[0].lower()
    return (word in _forms("base") or word.endswith(_VERB_ENDINGS)) and not _has_subject(text)


def _has_subject(text: str) -> bool:
    """As "Acme opened it" has, and "Cut costs", "Halving it" and "100% solar" have not."""
    word, *rest = text.lower().split()
    if word in _PROSE_OPENERS or _PLURAL.search(word) or FINITE_AUXILIARIES.intersection(rest[:5]):
        return True
    if word == "to" or word.endswith(_VERB_ENDINGS):
        return False
    opening = list(takewhile(lambda each: each not in DETERMINERS | PREPOSITIONS, rest[:3]))
    is_past = any(each.endswith("ed") or each in ("fell", "rose", "grew") for each in opening)
    is_tensed = bool(_forms("third", "past").intersection(opening))
    return word in PREPOSITIONS or is_past or (is_tensed and word not in _forms("base"))


@cache
def _forms(*names: str) -> frozenset[str]:
    return frozenset(row[name] for row in read_table("forms.tsv") for name in names)
