"""The rows that a lexicon is made of."""

import re
from dataclasses import dataclass

SLOTS = ("base", "third", "past", "participle", "gerund")
FRAMES = (
    "to",
    "that",
    "ing",
    "from",
    "in",
    "bare",
    "np to",
    "np that",
    "np ing",
    "np from",
    "np into",
    "np bare",
    "adj to",
)
PUBLISHED = "published:rudinger-2018"
MINED = "mined"

_SIGNATURE = re.compile(r"[-+o]\|[-+o]")


class LexiconError(ValueError):
    """A lexicon is missing, damaged or too new for this release."""


@dataclass(frozen=True, slots=True)
class Entry:
    """What a trigger implies about its complement in one frame.

    `signature` is "X|Y": X holds when the trigger is affirmed and Y when it is negated. "+" means
    that the complement is true, "-" that it is false and "o" that nothing follows. A `weak`
    implication is usual, but the writer can cancel it.
    """

    verb: str
    frame: str
    signature: str
    weak: bool
    source: str

    def __post_init__(self) -> None:
        if not self.verb.strip():
            raise ValueError("an entry has no verb")
        if self.frame not in FRAMES:
            raise ValueError(f"{self.verb!r} has the unknown frame {self.frame!r}")
        if not _SIGNATURE.fullmatch(self.signature):
            raise ValueError(f"{self.verb!r} has the malformed signature {self.signature!r}")


@dataclass(frozen=True, slots=True)
class Forms:
    """A verb's inflections. `variants` pairs a slot with another spelling: ("past", "learnt")."""

    base: str
    third: str
    past: str
    participle: str
    gerund: str
    source: str
    variants: tuple[tuple[str, str], ...] = ()

    def spellings(self, slot: str | None = None) -> tuple[str, ...]:
        """Every spelling of one slot ("past", say), or of all of them."""
        pairs = (*((name, getattr(self, name)) for name in SLOTS), *self.variants)
        return tuple(dict.fromkeys(word for name, word in pairs if slot in (None, name)))


@dataclass(frozen=True, slots=True)
class Agreement:
    """A tense-agreement score. A published one comes without counts or an interval."""

    verb: str
    source: str
    score: float
    matches: int | None = None
    agreeing: int | None = None
    low: float | None = None
    high: float | None = None

    def __post_init__(self) -> None:
        if not 0 <= self.score <= 1:
            raise ValueError(f"{self.verb!r} has the score {self.score}, outside 0 to 1")
