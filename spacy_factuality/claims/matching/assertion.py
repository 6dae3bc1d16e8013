"""Whether a sentence says that a change took place, or only names it.

"We recognise the importance of reducing waste" has no word that leaves the reduction open, and
yet it reports none.
"""

from spacy_factuality.claims.matching.changes import is_figure
from spacy_factuality.claims.matching.clauses import Clauses
from spacy_factuality.claims.matching.terms import Terms

_FIGURE_REACH = 12


def is_finite_past(terms: Terms, at: int) -> bool:
    """As "cut" is in "we have cut", but not in "will be cut", "to cut" or "use cut flowers"."""
    index = at - 1
    while terms.at(index).is_a("auxiliaries") or terms.at(index).is_adverb:
        index -= 1
    opener, has_auxiliary = terms.at(index), terms.before(at).is_a("auxiliaries")
    is_infinitive = any(
        term.word.rpartition(" ")[2] in ("to", "be") for term in terms[max(index, 0) : at]
    )
    if opener.is_a("modals", "negation") or is_infinitive:
        return False
    if terms[at].word in ("cut", "hit", "set", "beat"):
        has_subject = opener.is_content and not any(t.word == "to" for t in terms[:at])
        return opener.is_a("self") or has_auxiliary or has_subject
    is_adjective = opener.word in ("a", "an", "the", "our", "for", "of", "with", "in", "from")
    is_adjective = is_adjective or (
        terms.at(index - 1).word == "to" and opener.is_a("light", "deeds")
    )
    if terms[at].word in ("was", "were", "had"):
        return True
    return terms[at].is_past and (has_auxiliary or not is_adjective)


def is_general(terms: Terms) -> bool:
    """As "Heat pumps are more efficient" is: it has no doer, no past and no figure."""
    return not any(
        term.is_a("self") or term.word == "our" or term.number or term.is_past for term in terms
    ) and not any(term.word in ("was", "were", "has", "have", "had") for term in terms)


def is_asserted(terms: Terms, clauses: Clauses, at: int) -> bool:
    term, previous, clause = terms[at], terms.before(at), clauses.clause(at)
    pasts = [index for index in range(len(terms)) if is_finite_past(terms, index)]
    if at in pasts or term.number or previous.is_a("auxiliaries", "self"):
        return True
    if any(each.is_a("goals") for each in terms[max(at - 2, 0) : at]):
        return any(index in clause and terms[index].is_a("achievement") for index in pasts)
    if previous.word == "to":
        matrices = [each for each in terms[max(at - 5, 0) : at] if each.is_a("outcomes")]
        return any(m.is_past or m.word.startswith(("continu", "able")) for m in matrices)
    if (
        any(is_figure(terms[index]) for index in clause if abs(index - at) < _FIGURE_REACH)
        or terms.after(at).word == "than"
    ):
        return True
    if term.word.endswith("ing"):
        is_result = previous.word in (",", "by", "thereby", "thus", "while", "and")
        is_done = terms.at(at - 2).is_a("outcomes") or previous.is_a("outcomes")
        return (is_result or is_done) and any(index < at for index in pasts)
    if term.is_a("change nouns") or terms.after(at).word in ("in", "of"):
        is_cause = terms[clause.start].is_a("causes")
        return is_cause or any(index in clause and terms[index].is_a("outcomes") for index in pasts)
    is_comparative = term.word.endswith("er") or term.word in ("less", "more") or term.is_past
    if is_comparative and terms.after(at).is_content:
        has_past = any(index in clause and index != at for index in pasts)
        return (
            has_past
            or terms[clause.start].is_a("causes")
            or any(each.is_a("self") for each in terms[max(at - 3, 0) : at])
        )
    return True
