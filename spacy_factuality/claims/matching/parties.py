"""Whose deed a sentence tells of: the company's, or someone else's."""

import re
from collections.abc import Sequence
from functools import cache

import lexicons
from lexicons.function_words import PREPOSITIONS
from spacy_factuality.claims.matching.clauses import Clauses
from spacy_factuality.claims.matching.terms import DIRECTIONS, Term, Terms
from spacy_factuality.claims.vocabulary import vocabulary

_COMMON_ENDING = re.compile(
    r"(?:ion|ment|ing|ity|ness|ship|[ae]nce|ure|ed|ly|al|ive|ous|ful|age|[ctnld]s|ies|ers)$"
)
_STAFF = ("employee", "staff", "colleague")
_OWNING = {"of", "from", "among", "across", "in"}
_lexicon = cache(lexicons.load)


def is_name(terms: Terms, at: int) -> bool:
    """A capital letter shows little at the start of a sentence, so the word must be unknown too."""
    term = terms.at(at)
    if not (term.is_content and term.text[0].isupper()) or vocabulary().has(term.word):
        return False
    if " " in term.word or terms.at(at - 1).word == ":":
        return False
    return at > 0 or not (_COMMON_ENDING.search(term.word) or _lexicon().lemma(term.word))


def acts(terms: Terms, at: int) -> bool:
    """Whether the term is followed as a subject or an owner is."""
    following = terms.after(at)
    is_verb = following.is_past or following.is_a("auxiliaries", "modals", *DIRECTIONS)
    is_verb = is_verb or following.word in ("uses", "set", "hit", "put")
    is_verb = is_verb or (following.is_a("deeds") and following.word.endswith("s"))
    return following.word in ("'s", "who") or (is_verb and not following.is_a("change nouns"))


def other_party(
    terms: Terms, clauses: Clauses, at: int, topic: Sequence[int], *, knows_company: bool
) -> Term | None:
    """Who does the deed at `at`, if not the company. `topic` is what the claim names itself."""
    phrase = clauses.phrase(at)
    first = min((index for index in topic if index in phrase and index != at), default=at)
    owners = terms[max(first - 3, phrase.start) : first]
    if any(t.word == "our" for t in owners) and not any(t.is_a("other parties") for t in owners):
        return None
    if first == 1 and terms[0].is_a("whole world") and 0 not in topic:
        return terms[0]
    start = max(at, first)
    for index in range(start - 1, -1, -1):
        term = terms[index]
        if index not in phrase and _is_in_aside(terms, clauses, index, start):
            continue
        is_named = is_name(terms, index) or _is_in_name(terms, index)
        if term.is_a("self") and not is_named:
            if _is_another_company(terms, index):
                return term
            if _is_doer(terms, index):
                return None
        if term.is_a("other parties") or (
            is_named and (knows_company or _is_set_apart(terms, index))
        ):
            if index in topic:
                return None
            if _is_subject(terms, index, is_named=is_named, is_near=index in phrase):
                return term
    return None


def _is_set_apart(terms: Terms, name: int) -> bool:
    """With the company's name unknown, whether the sentence shows this to be someone else's."""
    signs = ("our", "unlike", "whereas", "while", "which")
    return any(
        term.word in signs
        or (term.is_a("other parties") and (term.text.islower() or not term.start))
        for term in terms[: name + 4]
    )


def _is_in_aside(terms: Terms, clauses: Clauses, at: int, verb: int) -> bool:
    """As "we" is in "The port, from which we lease berths, published a plan"."""
    main = clauses.phrase(verb).start
    resumes = terms.after(main).is_past or terms.after(main).is_a("auxiliaries")
    opener = clauses.clause(at).start
    return resumes and terms[opener].word in ("which", "who", "whose", "where")


def _is_another_company(terms: Terms, at: int) -> bool:
    """As in "Tolmark, a Danish firm, ...", but not "As a company, ..."."""
    articles = [i for i in range(max(at - 3, 1), at) if terms[i].word in ("a", "an", "another")]
    return terms[at].word in ("company", "firm") and any(terms[i - 1].word == "," for i in articles)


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


def _is_ours(terms: Terms, at: int, is_named: bool) -> bool:
    """A name may be that of a part of the company: "our Leeds plant", "the Board"."""
    opener = _opener(terms, at)
    before = terms[terms.index(opener) + 1 if opener.word else 0 : at]
    is_role = any(term.is_a("other parties") for term in before)
    return is_named and not is_role and any(term.word in ("our", "the", "its") for term in before)


def _is_subject(terms: Terms, at: int, *, is_named: bool, is_near: bool) -> bool:
    opener, following = _opener(terms, at), terms.after(at)
    if (
        is_named
        and terms.at(at - 1).word == ","
        and is_name(terms, at - 2)
        and following.word == ","
    ):
        return False  # "in Calgary, Alberta"
    if following.word == "," and terms.at(at + 2).word in ("which", "who", "from", "with", "whose"):
        return (
            opener.word not in PREPOSITIONS
            and not opener.is_past
            and not _is_ours(terms, at, is_named)
        )
    if is_named:
        return (
            not _is_ours(terms, at, is_named)
            and opener.word not in PREPOSITIONS
            and acts(terms, at)
        )
    if opener.word in ("and", "or") and terms.at(at - 2).word.startswith(_STAFF):
        return False  # "no employee or contractor"
    if opener.word == "from" and not terms.at(terms.index(opener) - 1).is_a("measures"):
        return False  # "purchases from suppliers" are ours, and "emissions from suppliers" theirs
    if opener.word in (PREPOSITIONS - _OWNING) | {"unlike", "than"}:
        return False
    if opener.word in PREPOSITIONS and not is_near:
        return opener.word == "of" and following.word == "," and is_name(terms, at + 2)
    is_introduced = is_name(terms, at + 1) or (following.word == "," and is_name(terms, at + 2))
    is_whole = following.word in ("as a whole", "to", "in", "using", "that")
    owns = terms[at].word.endswith("s") and following.is_a("measures")
    return acts(terms, at) or is_introduced or is_whole or owns
