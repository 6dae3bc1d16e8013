"""Who wrote a report, and of which year."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from spacy_factuality.claims.matching.parties import acts, is_name
from spacy_factuality.claims.matching.terms import terms_of
from spacy_factuality.claims.vocabulary import vocabulary

_LEGAL_FORM = (
    r",? (?:inc|ltd|limited|llc|llp|plc|corp|corporation|co|company|group|holdings?|ag|se|gmbh|"
    r"ab|asa|oyj|n\.?v|b\.?v|s\.?a|s\.?p\.?a|a/s)\b\.?"
)
_YEAR = r"((?:19|20)\d\d)"
_TITLE = re.compile(
    rf"{_YEAR}(?: [\w,&]+){{0,5}} report\b|\breport,? (?:for )?(?:FY ?)?{_YEAR}", re.IGNORECASE
)
_THE_COMPANY = r"\bthe (?:company|group|firm)\b"
_WE = re.compile(r"\b(?:[Ww]e|[Oo]ur)\b")
_NAME = r"[A-Z][\w&-]*(?: [A-Z][\w&-]*){0,3}"
_SELF_INTRODUCTION = re.compile(rf"\bAt ({_NAME}),? we\b")
_TITLE_SENTENCES = 5
_SENTENCES_READ = 500
_MIN_MENTIONS = 3


@dataclass(frozen=True)
class Reporter:
    company: str | None = None
    year: int | None = None

    @cached_property
    def pattern(self) -> re.Pattern[str] | None:
        """The name, with or without its legal form, and its first word if that is distinctive."""
        if not self.company:
            return None
        name = re.sub(rf"(?i)^the |(?:{_LEGAL_FORM})+$", "", self.company).replace("’", "'")
        first, *rest = (name or self.company).split()
        is_distinctive = len(first) > 3 and not vocabulary().has(first.lower())
        tail = "".join(rf"\s+{re.escape(word)}" for word in rest)
        tail = rf"(?:{tail}|(?-i:(?! [A-Z][a-z])))" if rest and is_distinctive else tail
        # A capital tells Target and Shell from the common nouns.
        capital = "" if first[0].islower() and not first.islower() else "(?-i:(?![a-z]))"
        return re.compile(
            rf"(?<!\w){capital}{re.escape(first)}{tail}(?:{_LEGAL_FORM})*(?!\w)", re.IGNORECASE
        )

    def in_first_person(self, text: str) -> str:
        """With "we" for the company, so that an NLI model need not know who is who."""
        names = "|".join([_THE_COMPANY, *([self.pattern.pattern] if self.pattern else [])])
        return re.sub(rf"(?:{names})(?P<owner>['’]s)?", _pronoun, text, flags=re.IGNORECASE)


def _pronoun(name: re.Match[str]) -> str:
    pronoun = "our" if name["owner"] else "we"
    return pronoun if name.start() else pronoun.title()


def find_reporter(sentences: Sequence[str], company: str | None = None) -> Reporter:
    """The year comes from the title. Unless it is given, the name is the one that acts most."""
    title = _TITLE.search(" ".join(sentences[:_TITLE_SENTENCES]))
    company = " ".join((company or "").split()) or _guess_company(sentences[:_SENTENCES_READ])
    return Reporter(company, int(title[1] or title[2]) if title else None)


def _guess_company(sentences: Sequence[str]) -> str | None:
    names = Counter(name for text in sentences if (name := _subject_name(text)))
    for text in sentences:
        for name in _SELF_INTRODUCTION.findall(text):
            names[name] += _MIN_MENTIONS
    for name in names:
        is_in_title = sentences[0].startswith(name) and "report" in sentences[0].lower()
        names[name] += _MIN_MENTIONS * is_in_title
    # Among sentences that say "we", a name that comes up once is someone else's.
    least = _MIN_MENTIONS if any(map(_WE.search, sentences)) else 2
    return next((name for name, count in names.most_common(1) if count >= least), None)


def _subject_name(text: str) -> str | None:
    if not (found := re.match(_NAME, text)):
        return None
    terms = terms_of(text)
    last = max((at for at, term in enumerate(terms) if term.start < found.end()), default=0)
    return found[0] if is_name(terms, 0) and acts(terms, last) else None
