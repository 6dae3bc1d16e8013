"""Whose deed a sentence tells of: the company's, or someone else's."""

from collections.abc import Sequence
from functools import cache

import lexicons
from lexicons.function_words import PREPOSITIONS
from spacy_factuality.claims.matching.clauses import Clauses
from spacy_factuality.claims.matching.terms import DIRECTIONS, Term, Terms
from spacy_factuality.claims.vocabulary import vocabulary

_COMMON_ENDINGS = tuple(
    "ion ment ing ity ness ship ance ence ure ed ly al ive ous ful age ics ies ers ts ns ls ds".split()  # noqa: SIM905
)
_lexicon = cache(lexicons.load)


def is_name(terms: Terms, at: int) -> bool:
    """A capital letter shows little at the start of a sentence, so the word must be unknown too."""
    term = terms.at(at)
    if not (term.is_content and term.text[0].isupper()) or vocabulary().has(term.word):
        return False
    if " " in term.word or terms.at(at - 1).word == ":":
        return False
    return at > 0 or not (term.word.endswith(_COMMON_ENDINGS) or _lexicon().lemma(term.word))


def acts(terms: Terms, at: int) -> bool:
    """Whether the term is followed as a subject or an owner is."""
    following = terms.after(at)
    is_verb = following.is_past or following.is_a("auxiliaries", "modals", "deeds", *DIRECTIONS)
    return following.word in ("'s", "who") or (is_verb and not following.is_a("change nouns"))


def other_party(
    terms: Terms, clauses: Clauses, at: int, topic: Sequence[int], *, knows_company: bool
) -> Term | None:
    """Who does the deed at `at`, if not the company. `topic` is what the claim names itself."""
    phrase = clauses.phrase(at)
    first = min((index for index in topic if index in phrase), default=at)
    owner = [term.word for term in terms[max(first - 3, phrase.start) : first]]
    if "our" in owner and not any(term.is_a("other parties") for term in terms[first - 2 : first]):
        return None
    if terms.at(first - 1).is_a("whole world") and first - 1 not in topic and first < 2:
        return terms[first - 1]
    speaks_as_we = knows_company or any(term.word in ("we", "our") for term in terms)
    for index in range(max(at, first) - 1, -1, -1):
        term = terms[index]
        if index in topic and not term.is_a("other parties") and not is_name(terms, index):
            continue
        if term.is_a("self") and not _is_in_name(terms, index) and _is_doer(terms, index):
            return None
        is_named = is_name(terms, index) or _is_in_name(terms, index)
        if term.is_a("other parties") or (is_named and speaks_as_we):
            if index in topic:
                return None
            if _is_subject(terms, index, is_named=is_named, is_near=index in phrase):
                return term
    return None


def _is_in_name(terms: Terms, at: int) -> bool:
    """As "Group" is in "Tolmark Group"."""
    return terms[at].text.istitle() and terms[at].word != "we" and is_name(terms, at - 1)


def _opener(terms: Terms, at: int) -> Term:
    """The word before the noun phrase that ends at `at`."""
    index = at - 1
    while (term := terms.at(index)).word in ("the", "our", "its", "a", "an") or (
        term.is_content and not term.is_past and term.word not in ("help", "helps", "helping")
    ):
        index -= 1
    return term


def _is_doer(terms: Terms, at: int) -> bool:
    return _opener(terms, at).word not in ("unlike", "than", "of") or terms.at(at + 1).word == "'s"


def _is_subject(terms: Terms, at: int, *, is_named: bool, is_near: bool) -> bool:
    opener, following = _opener(terms, at), terms.after(at)
    if is_named:
        # "Our Leeds plant" and "the Board" are parts of the company.
        start = terms.index(opener) + 1 if opener.word else 0
        is_part = any(term.word in ("our", "the", "its") for term in terms[start:at])
        return not is_part and opener.word not in PREPOSITIONS and acts(terms, at)
    if opener.word in PREPOSITIONS - {"of", "from", "among", "across", "in"} or opener.word in (
        "unlike",
        "than",
    ):
        return False
    if opener.word in PREPOSITIONS and not is_near:
        return opener.word == "of" and following.word == "," and is_name(terms, at + 2)
    is_introduced = is_name(terms, at + 1) or (following.word == "," and is_name(terms, at + 2))
    is_whole = following.word in ("as a whole", "to", "in", "using", "that") and not is_named
    owns = terms[at].word.endswith("s") and following.is_a("measures")
    return acts(terms, at) or is_introduced or is_whole or owns
