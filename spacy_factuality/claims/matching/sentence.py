"""A report's sentence, read once for all the claims."""

import re
from collections.abc import Sequence
from functools import cached_property

from spacy_factuality.claims.matching.changes import Change, changes_in
from spacy_factuality.claims.matching.claim import Claim
from spacy_factuality.claims.matching.clauses import Clauses
from spacy_factuality.claims.matching.parties import other_party
from spacy_factuality.claims.matching.terms import Term, terms_of
from spacy_factuality.claims.reporter import Reporter


class Sentence:
    def __init__(self, text: str, company: re.Pattern[str] | None) -> None:
        self.text = text
        self.terms = terms_of(text, company)
        self.meanings = frozenset(meaning for term in self.terms for meaning in term.implies)

    @cached_property
    def clauses(self) -> Clauses:
        return Clauses(self.terms)

    @cached_property
    def changes(self) -> list[Change]:
        return changes_in(self.terms, self.clauses)

    @property
    def is_heading(self) -> bool:
        """As is "Reducing our emissions", which does not say that they fell."""
        if self.text.rstrip("\"'”’)").endswith((".", "!", "?")):
            return False
        verbs = ("auxiliaries", "modals", "intransitive")
        return not any(
            t.is_past or t.number or t.is_a(*verbs) or t.text in ("We", "we") for t in self.terms
        )

    def may_bear_on(self, claim: Claim) -> bool:
        """It is no heading, and it mentions whoever the claim names."""
        return not (self.is_heading or (claim.name and not claim.name.meanings & self.meanings))

    def other_party(
        self, claim: Claim, reporter: Reporter, at: int, topic: Sequence[int]
    ) -> Term | None:
        """Who does the deed at `at`, if not the company, by its own name or the claim's for it."""
        named = [*topic, *(i for i, term in enumerate(self.terms) if term.word in claim.alias)]
        knows = bool(reporter.pattern or claim.alias)
        return other_party(self.terms, self.clauses, at, named, knows_company=knows)

    def overlap(self, claim: Claim) -> float:
        """The share of the claim's topics that occur anywhere in the sentence."""
        total = sum(weight for _, weight in claim.topics)
        found = sum(weight for term, weight in claim.topics if term.meanings & self.meanings)
        return found / total if total else 0
