"""The "I $VERB to * $TIME" pattern of Rudinger et al. (2018), and a wider one."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from functools import cache
from typing import Any, NamedTuple

import lexicons


class Match(NamedTuple):
    """`line` is a hash, and `place` tells apart the matches of one line."""

    line: str
    place: int
    verb: str
    verb_tense: str
    time_tense: str

    def to_row(self) -> bytes:
        return "\t".join(map(str, self)).encode() + b"\n"


@dataclass(frozen=True)
class Pattern:
    """Subject, verb group, "to", a gap of a few tokens, and a time phrase."""

    name: str
    subjects: tuple[str, ...]
    # The auxiliary (if any), the form that the verb takes after it, and the tense of the two.
    verb_groups: tuple[tuple[str, str, str], ...]
    adverbs: tuple[str, ...]
    max_gap: int
    # Words and marks that end the gap, because a time phrase after them belongs to another clause.
    gap_stop_words: tuple[str, ...]
    gap_stop_marks: str
    past_times: tuple[str, ...]
    future_times: tuple[str, ...]

    def settings(self) -> dict[str, Any]:
        """All that decides what matches, as JSON data. Runs merge only when these are equal."""
        verbs = json.dumps(sorted(_verb_groups(self).items())).encode()
        return {**json.loads(json.dumps(asdict(self))), "verbs": hashlib.sha256(verbs).hexdigest()}


def _split(text: str) -> tuple[str, ...]:
    return tuple(text.split(", "))


PAPER = Pattern(
    name="paper",
    subjects=("i",),
    verb_groups=(
        ("", "past", "past"),
        *((auxiliary, "gerund", "present") for auxiliary in ("am", "'m")),
        *((auxiliary, "base", "future") for auxiliary in ("will", "'ll")),
    ),
    adverbs=(),
    max_gap=3,
    gap_stop_words=(),
    gap_stop_marks=".!?",
    past_times=_split("earlier today, yesterday, last week, last month, last year"),
    future_times=_split("later today, tomorrow, next week, next month, next year"),
)

_PERIODS = _split(
    "weekend, spring, summer, autumn, fall, winter, semester, "
    "monday, tuesday, wednesday, thursday, friday, saturday, sunday"
)
WIDE = Pattern(
    name="wide",
    subjects=_split("i, we, you, he, she, they"),
    verb_groups=(
        *PAPER.verb_groups,
        *((auxiliary, "base", "past") for auxiliary in ("did", "didn't")),
        *((auxiliary, "gerund", "present") for auxiliary in ("are", "'re", "is", "'s")),
        ("won't", "base", "future"),
        ("", "base", "present"),
        ("", "third", "present"),
    ),
    adverbs=_split(
        "not, never, just, also, even, still, always, somehow, only, actually, finally, really, "
        "totally, completely, eventually, nearly, almost, barely, probably, definitely, originally"
    ),
    max_gap=10,
    gap_stop_words=_split("and, but, because, so, that, when, if, since, from, i"),
    gap_stop_marks=".!?,;:",
    past_times=(
        *PAPER.past_times,
        *_split("ago, last night, earlier tonight, the other day, the other night"),
        *(f"last {period}" for period in _PERIODS),
    ),
    future_times=(*PAPER.future_times, "tonight", *(f"next {period}" for period in _PERIODS)),
)

PATTERNS = {pattern.name: pattern for pattern in (PAPER, WIDE)}


@cache
def _verb_groups(pattern: Pattern) -> dict[tuple[str, str], tuple[str, str]]:
    """Map (auxiliary, inflected verb) to (lemma, tense). "I set" is past: the first group wins."""
    lexicon = lexicons.load()
    groups: dict[tuple[str, str], tuple[str, str]] = {}
    for auxiliary, slot, tense in pattern.verb_groups:
        for verb in lexicon.verbs:
            for word in lexicon.forms(verb).spellings(slot):
                groups.setdefault((auxiliary, word), (verb, tense))
    return groups


class LineMatcher:
    """Applies a pattern to one line. Every reader ends here, so all give the same counts."""

    def __init__(self, pattern: Pattern) -> None:
        self._groups = _verb_groups(pattern)
        self._time_tenses = {
            **dict.fromkeys(pattern.past_times, "past"),
            **dict.fromkeys(pattern.future_times, "future"),
        }
        auxiliaries = {
            word if word.startswith("'") else f" {word}" for word, _ in self._groups if word
        }
        particles = {word.split()[1] for _, word in self._groups if " " in word}
        adverb = f"(?: {_any_of(pattern.adverbs)})?"
        # All but the subject is a look-ahead, so that one match cannot swallow the next.
        self._regex = re.compile(
            rf"\b{_any_of(pattern.subjects)}\b(?={adverb}"
            rf"(?P<auxiliary>{_any_of(auxiliaries)})?"
            rf"{adverb} (?P<verb>[a-z]+(?: {_any_of(particles)})?) to "
            rf"(?:(?!{_any_of(pattern.gap_stop_words)} )"
            rf"[^ ]*[^ {re.escape(pattern.gap_stop_marks)}] ){{1,{pattern.max_gap}}}?"
            rf"(?P<time>{_any_of(self._time_tenses)})\b(?!'s\b))"
        )

    def find(self, line: str) -> Iterator[Match]:
        text = " ".join(line.split())
        # Bytes fold ASCII letters only, as the search for time phrases does.
        folded = text.encode().lower().decode().replace("\u2019", "'").replace("\u2018", "'")
        place = 0
        digest = ""
        for found in self._regex.finditer(folded):
            if group := self._groups.get(((found["auxiliary"] or "").strip(), found["verb"])):
                digest = digest or hashlib.blake2b(text.encode(), digest_size=12).hexdigest()
                yield Match(digest, place, *group, self._time_tenses[found["time"]])
                place += 1


def _any_of(words: Iterable[str]) -> str:
    """A regular expression for any of the words, which never matches when there are none."""
    ordered = sorted(words, key=lambda word: (-len(word), word))
    return f"(?:{'|'.join(map(re.escape, ordered)) or '(?!)'})"
