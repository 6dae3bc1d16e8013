"""Cuts a sentence's terms into clauses, and those into phrases, without a parser."""

from spacy_factuality.claims.matching.terms import DIRECTIONS, Term, Terms

_PAUSES = frozenset(",()–—-")
_LIST_REACH = 7


class Clauses:
    """A clause ends at a conjunction, and a phrase also at a comma."""

    def __init__(self, terms: Terms) -> None:
        self._clause_of: list[int] = []
        self._phrase_of: list[int] = []
        clause = phrase = 0
        for at, term in enumerate(terms):
            if _opens_clause(terms, at, clause):
                clause = phrase = at
            elif term.word in _PAUSES and not _is_in_list(terms, at):
                phrase = at
            self._clause_of.append(clause)
            self._phrase_of.append(phrase)

    def clause(self, at: int) -> range:
        return _run(self._clause_of, at)

    def phrase(self, at: int) -> range:
        return _run(self._phrase_of, at)

    def distance(self, one: int, other: int) -> int:
        """In terms, with a toll for each boundary between the two."""
        between = slice(min(one, other), max(one, other) + 1)
        clauses, phrases = (len(set(of[between])) - 1 for of in (self._clause_of, self._phrase_of))
        return abs(one - other) + 20 * clauses + 8 * phrases


def _run(starts: list[int], at: int) -> range:
    return range(starts[at], starts[at] + starts.count(starts[at]))


def _opens_clause(terms: Terms, at: int, start: int) -> bool:
    word, following = terms[at].word, terms.after(at)
    if word in ("by", "from") and following.word.endswith("ing") and following.is_content:
        return word == "by"
    if word == "as":
        return terms.at(at - 1).word == "," or any(map(_is_predicate, terms[at + 2 : at + 8]))
    if word == "and":
        ahead = terms[at + 1 : at + 1 + _LIST_REACH]
        starts_anew = following.word in ("we", "it") or following.is_a("goals", "deeds")
        has_two = any(map(_is_predicate, terms[start:at])) and any(map(_is_predicate, ahead))
        return has_two or (starts_anew and not following.is_a("measures"))
    return word == ";" or terms[at].is_a("clause breaks")


def _is_predicate(term: Term) -> bool:
    return term.is_past or term.is_a("auxiliaries", "modals", *DIRECTIONS)


def _is_in_list(terms: Terms, at: int) -> bool:
    """As the comma is in "energy, water and waste"."""
    if terms[at].word != "," or not terms.at(at - 1).is_content:
        return False
    for term in terms[at + 1 : at + 1 + _LIST_REACH]:
        if term.word in ("and", "or"):
            return True
        if _is_predicate(term) or not (term.is_content or term.word == ","):
            break
    return False
