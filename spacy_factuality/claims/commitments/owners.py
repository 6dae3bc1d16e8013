"""Whether a plan is the company's own, from the words before it: there is no parse."""

import re

_GENERIC = (
    r"we|management|the (?:company|group|firm|board(?: of directors)?"
    r"|(?-i:Corporation|Bank|Trust|REIT|Partnership))"
)
_OTHERS = (
    r"(?:customer|client|supplier|vendor|partner|tenant|competitor|peer|government|regulator"
    r"|investor|shareholder|stakeholder|consumer|contractor|countr(?:y|ie)|nation|industry"
    r"|producer|companies|ministry|agency|council|agreement)s?"
)
# For a text that gives no other sign of whose it is. Before "will", a plural is no name.
ANY_NAME = r"(?-i:(?!(?:Th(?:e|is|at|ese|ey)|It|He|She|You|I|And|But|So)\b)[A-Z][\w&.+-]*)"
ANY_FIRM = rf"{ANY_NAME}(?-i:(?<![a-z]s))"
_VENTURE = r"(?:the|this) (?:[\w-]+ )?(?:project|program(?:me)?|initiative|strategy|venture)"
_ADVERB = (
    r"\w+ly|also|now|still|then|therefore|thus|further|always|again|already|however|both|all|too"
    r"|very|hard|together"
)
# No modal, "not" or past tense: "may plan to" and "had planned to" promise nothing.
_HELPERS = re.compile(
    rf"(?:[ ,]+(?:{_ADVERB}|am|is|are|has|have|been|do|does|remains?|continues? to)|['’](?:re|ve))*"
    r"[ ,]*$",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"(?:, (?:together|along|in|as|with|through|like)\b[^,]*| \([^()]*\))$")
_JOINED = re.compile(r"\b(?:and|but)$")
_NEW_CLAUSE = re.compile(r"\b(?:that|which|who|they)\b", re.IGNORECASE)
_OTHER = re.compile(rf"\b{_OTHERS}\b", re.IGNORECASE)
_MODIFIER = r"(?: (?!(?:and(?! \d)|to|of|for|in|on|with|that|which|the|a|their)\b)[\w&/%()-]+)"
_REACH = 300  # characters


class Owners:
    """`before` is a sentence's words up to a cue."""

    def __init__(self, company: str | None) -> None:
        """`company` is a pattern."""
        names = filter(None, [_GENERIC, company])
        name = rf"(?<![\w-])(?:{'|'.join(names)})(?: group)?(?![\w-])"
        self._mention = re.compile(rf"{name}|\bour\b", re.IGNORECASE)
        self._actor = re.compile(rf"{name}(?!['’]s)", re.IGNORECASE)
        # A name after a preposition is not the subject: "demand for Acme will grow".
        self._subject = re.compile(
            rf"(?<!\bof )(?<!\bfor )(?<!\bto )(?<!\bwith )(?<!\bby )(?<!\bon ){name}$|\bwe$",
            re.IGNORECASE,
        )
        self._possessor = re.compile(
            rf"(?:\bour|\b{_VENTURE}|{name}['’]s?|(?P<its>\bits)){_MODIFIER}{{0,7}} ?$",
            re.IGNORECASE,
        )

    def names_company(self, source: str) -> bool:
        is_ours = self._mention.search(source) or re.fullmatch(f"(?i)it|{_VENTURE}", source)
        return bool(is_ours) and not _OTHER.search(source)

    def speaks_of_company(self, text: str) -> bool:
        return bool(self._mention.search(text))

    def is_subject(self, before: str) -> bool:
        """As in "we also", "Acme said that it" and "we built one plant and"."""
        subject = _subject_end(before)
        if self._subject.search(subject):
            return not _OTHER.fullmatch(subject.rpartition(" ")[2])
        if subject.lower().endswith(" it"):
            return any(actor[0].lower() != "we" for actor in self._actor.finditer(subject))
        actors = list(self._actor.finditer(subject)) if _JOINED.search(subject) else []
        return bool(actors) and not _NEW_CLAUSE.search(subject, actors[-1].end())

    def possesses(self, before: str) -> bool:
        """As in "our long-term", but not "our suppliers'"."""
        found = self._possessor.search(_subject_end(before))
        if not found or _OTHER.search(found[0]):
            return False
        return not found["its"] or bool(self._actor.search(before))


def names_others(text: str) -> bool:
    return bool(_OTHER.search(text))


def _subject_end(before: str) -> str:
    return _ASIDE.sub("", _HELPERS.sub("", before[-_REACH:], count=1))
