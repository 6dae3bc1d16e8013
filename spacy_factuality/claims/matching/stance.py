"""Whether a passage gives the claim's words as done, as still open, or as not done."""

from collections.abc import Callable

from spacy_factuality.annotate.records import Event
from spacy_factuality.claims.matching.details import Details
from spacy_factuality.claims.matching.pair import Features, Located, Pair
from spacy_factuality.text.scales import FACTUAL, NONFACTUAL, UNCERTAIN

_OBJECT_REACH = 4
_AHEAD = ("future", "intended")


class Stance:
    """`focus` is the part of the passage that answers the claim, and `event` the event there."""

    def __init__(self, pair: Pair, details: Details) -> None:
        self._pair, self._details = pair, details
        starts = {event.start for event in pair.claim.events}
        deeds = [found for topic, found in pair.matches.items() if topic.start in starts]
        self._has_deed = bool(deeds)
        self.focus: Located | None = (
            pair.nearest(filter(None, [details.change, details.opposite]))
            or pair.nearest(term for found in deeds for term in found)
            or details.figure
            or pair.nearest(term for found in pair.matches.values() for term in found)
        )
        self.event = pair.event_over(self.focus)
        self.goal = pair.nearest(term for term in pair.passage.terms if term.is_a("goals"))

    def features(self) -> Features:
        pair, claim, terms = self._pair, self._pair.claim, self._pair.passage.terms
        label = self.event.label if self.event else None
        at_figure = pair.event_over(self._details.figure)
        later = (y for y in pair.passage.years if y.value > (claim.reporter.year or y.value))
        deadlines = (y for y in pair.passage.years if pair.passage.text.endswith("y ", 0, y.start))
        leading = [term for term in terms if self.focus and term.start <= self.focus.start]
        openness = {
            "open": label == UNCERTAIN,
            "ahead": self.event is not None and self.event.kind in _AHEAD,
            "topics open": self._share(lambda event: event.label == UNCERTAIN),
            "figure open": at_figure is not None and at_figure.label == UNCERTAIN,
            "ahead nearby": self._near(lambda event: event.kind in _AHEAD),
            "open nearby": self._near(lambda event: event.label == UNCERTAIN),
            "goal": pair.nearness(self.goal),
            "under a goal": pair.nearness(pair.nearest(t for t in leading if t.is_a("goals"))),
            "goal in heading": any(term.is_a("goals") for term in pair.context[0].terms),
            "later year": pair.nearness(pair.nearest([*later, *deadlines])),
            "begun": pair.nearness(pair.nearest(t for t in terms if t.is_a("beginnings"))),
        }
        if self._is_under_a_met_goal():
            openness = dict.fromkeys(openness, 0)
        denial = {
            "denied": label == NONFACTUAL,
            "topics denied": self._share(lambda event: event.label == NONFACTUAL),
            "denied nearby": self._near(lambda event: event.label == NONFACTUAL),
        }
        return {
            "claims a plan": claim.is_plan,
            "claims something open": claim.is_open,
            "claims a denial": claim.is_denial,
            "has the deed": self._has_deed,
            "done": label == FACTUAL,
            "done nearby": self._near(lambda event: event.label == FACTUAL),
            "no event": label is None,
            "achieved": pair.nearness(pair.nearest(t for t in terms if t.is_a("achievement"))),
            "open, as claimed": claim.is_plan * max(openness.values()),
            "not denied, as claimed": claim.is_denial and not any(denial.values()),
            "denied, as claimed": claim.is_denial * max(denial.values()),
            **{name: value * (not claim.is_plan) for name, value in openness.items()},
            **{name: value * (not claim.is_denial) for name, value in denial.items()},
        }

    def _is_under_a_met_goal(self) -> bool:
        """In "we met our goal to cut waste", the cut is both intended and done."""
        terms = self._pair.passage.terms
        if not (self.goal and self.focus and self.goal.start < self.focus.start):
            return False
        done = {event.start for event in self._pair.events if event.label == FACTUAL}
        before = terms[: terms.index(self.goal)][-_OBJECT_REACH:]
        return any(term.is_a("achievement") and term.start in done for term in before)

    def _near(self, is_wanted: Callable[[Event], bool]) -> float:
        return self._pair.nearness(self._pair.nearest(filter(is_wanted, self._pair.events)))

    def _share(self, is_wanted: Callable[[Event], bool]) -> float:
        """Of the claim's words in the passage, those that such an event is over."""
        pair, weights = self._pair, self._pair.claim.topics
        events = {topic: pair.event_over(pair.nearest(at)) for topic, at in pair.matches.items()}
        found = sum(weights[topic] for topic, event in events.items() if event and is_wanted(event))
        return found / sum(map(weights.__getitem__, events)) if found else 0
