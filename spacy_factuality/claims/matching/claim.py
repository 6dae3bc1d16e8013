"""What a claim asks for: a topic, perhaps a change in it, figures and a year."""

from collections.abc import Sequence

from spacy_factuality.annotate.records import Event
from spacy_factuality.claims.matching.terms import Statement, Term
from spacy_factuality.claims.reporter import Reporter
from spacy_factuality.text.scales import NONFACTUAL, UNCERTAIN

DIRECTIONS = ("down", "up", "better", "worse", "flat")
_COMPARING = frozenset(["up", "down", "more", "less", "fewer", "higher", "lower"])
_WEIGHTS = {"light": 0.1, "goals": 0.3, "deeds": 0.6}


class Claim(Statement):
    """A claim, taken apart.

    Attributes:
        topics: The words that a passage must bear out, each with its weight.
        is_plan: It claims only an intention: "We aim to cut waste".
        subject: The name that it starts with, unless that is the company's.
    """

    def __init__(self, text: str, events: Sequence[Event], reporter: Reporter) -> None:
        super().__init__(text, reporter.pattern)
        self.reporter = reporter
        self.events = events
        terms = self.terms
        starts = {event.start for event in events}
        # Not the adjective in "lower-carbon steel", nor the noun in "a reduction target".
        changes = (
            term
            for term, after in zip(terms, [*terms[1:], None], strict=False)
            if term.is_a(*DIRECTIONS) and (term.start in starts or term.word in _COMPARING)
            if not (text.startswith("-", term.end) or (after and after.is_a("goals")))
        )
        self.change = next(changes, None)
        self.is_denial = any(term.is_a("negation") and term.word != "zero" for term in terms) or (
            any(event.label == NONFACTUAL for event in events)
        )
        is_achieved = any(term.is_a("achievement") for term in terms)
        self.is_plan = any(term.is_a("goals") for term in terms) and not is_achieved
        self.is_open = any(event.label == UNCERTAIN for event in events)
        self.year = max((year.value for year in self.years if not year.is_baseline), default=None)
        self.is_of_self = any(term.is_self for term in terms[:2])
        self.subject = terms[0] if terms and self.is_name(terms[0]) else None
        self.topics: dict[Term, float] = {}
        previous: frozenset[str] = frozenset()
        for term in terms:
            # "Carbon emissions" is one topic.
            if term.is_content and term is not self.change and not term.meanings & previous:
                self.topics[term] = next((w for n, w in _WEIGHTS.items() if term.is_a(n)), 1)
            previous = term.meanings

    def covered_by(self, meanings: frozenset[str]) -> float:
        """The share of the topics that these meanings bear out."""
        found = sum(weight for term, weight in self.topics.items() if term.meanings & meanings)
        return found / sum(self.topics.values()) if found else 0
