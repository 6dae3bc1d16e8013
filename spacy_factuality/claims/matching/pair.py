"""A claim beside a passage: where in the passage the claim's words are."""

import math
from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar

from spacy_factuality.annotate.records import Event
from spacy_factuality.claims.matching.claim import Claim
from spacy_factuality.claims.matching.terms import Statement

Features = dict[str, float]
_REACH, _PHRASE = 10, 3  # in words


class Located(Protocol):
    @property
    def start(self) -> int: ...
    @property
    def end(self) -> int: ...


Part = TypeVar("Part", bound=Located)


class Pair:
    """`context` is the passage's heading, and the passages before and after it."""

    def __init__(
        self,
        claim: Claim,
        passage: Statement,
        context: Sequence[Statement],
        events: Sequence[Event],
    ) -> None:
        self.claim, self.passage, self.context, self.events = claim, passage, context, events
        self.matches = {
            topic: found
            for topic in claim.topics
            if (found := [term for term in passage.terms if term.implies & topic.meanings])
        }

    def nearness(self, part: Located | None) -> float:
        """From 0 to 1: how closely the claim's words gather round this part of the passage."""
        if part is None or not self.matches:
            return 0
        place, weights = self.passage.place, self.claim.topics
        return sum(
            weights[topic]
            * math.exp(-min(abs(place(t.start) - place(part.start)) for t in found) / _REACH)
            for topic, found in self.matches.items()
        ) / sum(weights[topic] for topic in self.matches)

    def strangers(self, part: Located | None) -> float:
        """From 0 to 1: how far the words round this part are other than the claim's.

        They make "the cost of emissions reporting fell" another matter than "emissions fell".
        """
        if part is None:
            return 1
        place, own = self.passage.place, {t for found in self.matches.values() for t in found}
        closeness = {
            term: math.exp(-abs(place(term.start) - place(part.start)) / _PHRASE)
            for term in self.passage.terms
            if term.is_content and not term.is_a("light") and term.start != part.start
        }
        others = sum(value for term, value in closeness.items() if term not in own)
        return others / sum(closeness.values()) if others else 0

    def nearest(self, parts: Iterable[Part]) -> Part | None:
        return max(parts, key=self.nearness, default=None)

    def event_over(self, part: Located | None) -> Event | None:
        """The event that a part of the passage is, or else the nearest, which most often leads."""
        if part is None:
            return None
        place = self.passage.place

        def distance(event: Event) -> int:
            ahead = place(event.start) - place(part.start)
            return 2 * ahead if ahead > 0 else -ahead

        return min(self.events, key=distance, default=None)
