"""Whether a sentence that the word lists cannot match may be left to the NLI model."""

from collections.abc import Sequence

from spacy_factuality.claims.matching.claim import Claim
from spacy_factuality.claims.matching.figures import number_mismatch, year_mismatch
from spacy_factuality.claims.matching.parties import other_party
from spacy_factuality.claims.matching.sentence import Sentence
from spacy_factuality.claims.reporter import Reporter
from spacy_factuality.documents.records import Event
from spacy_factuality.scales import UNCERTAIN


def may_paraphrase(
    claim: Claim, sentence: Sentence, events: Sequence[Event], reporter: Reporter
) -> bool:
    """It has none of what NLI models overlook: a plan, another doer, another figure or year."""
    terms = sentence.terms
    if sentence.is_heading or claim.is_plan or any(term.is_a("goals") for term in terms):
        return False
    if claim.name and not claim.name.meanings & sentence.meanings:
        return False
    wanted = {meaning for term, _ in claim.topics for meaning in term.meanings}
    shared = [at for at, term in enumerate(terms) if wanted.intersection(term.implies)]
    named = [*shared, *(at for at, term in enumerate(terms) if term.word in claim.alias)]
    knows = bool(reporter.pattern or claim.alias)
    figures = [at for at, term in enumerate(terms) if term.number]
    return not (
        any(event.label == UNCERTAIN for event in events)
        or any(
            other_party(terms, sentence.clauses, at, named, knows_company=knows) for at in shared
        )
        or number_mismatch(claim, terms, figures, None)
        or year_mismatch(claim, terms, figures, reporter.year)
    )
