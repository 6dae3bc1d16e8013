"""Who wrote a report, and of which year."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import dropwhile

from lexicons import function_words as fw
from spacy_factuality.claims.matching.figures import Year, numbers_in
from spacy_factuality.claims.matching.vocabulary import vocabulary

_LEGAL_FORM = (
    r",? (?:inc|ltd|limited|llc|llp|plc|corp|corporation|co|company|group|holdings?|ag|se|gmbh|"
    r"ab|asa|oyj|n\.?v|b\.?v|s\.?a|s\.?p\.?a|a/s)\b\.?"
)
_YEAR = r"((?:19|20)\d\d)"
_TITLE = re.compile(
    rf"{_YEAR}(?: [\w,&]+){{0,5}} report\b|\breport,? (?:for )?(?:FY ?)?{_YEAR}", re.IGNORECASE
)
_THE_COMPANY = r"\bthe (?:company|corporation|group|firm)\b"
_WE = re.compile(r"\b(?:[Ww]e|[Oo]ur)\b")
_NAME = r"[A-Z][\w&-]*(?: [A-Z][\w&-]*){0,3}"
_SELF_INTRODUCTION = re.compile(rf"\bAt ({_NAME}),? we\b")
_ACTOR = re.compile(
    rf"(?:^|(?<=, ))({_NAME})(?=['’]s | (?:is|has|was|will|cut|[a-z]+(?:ed|s)) )|\b({_NAME})['’]s "
)
_BARE_NAME = re.compile(rf"(?<![Tt]he )\b{_NAME}")  # not "the SEC"
_DOER = re.compile(rf"({_NAME})(?:['’]s| (?:has|cut|[a-z]+ed) (?!by |in |to ))")
_DEFINED = re.compile(
    rf"({_NAME})(?:, Inc\.)?(?: and (?:[a-z]+ ){{0,2}}subsidiaries)? "
    r'\([^()]*(?:the [“"]?(?:Company|Corporation|Group)|[“"]we)\b'
)
_IN_THOUSANDS = re.compile(r"\bin thousands\b", re.IGNORECASE)
_NO_NAMES = fw.DETERMINERS | fw.PRONOUNS | fw.PREPOSITIONS | fw.CLAUSE_OPENERS | {"there"}
_PLURAL_VERBS = {"has": "have", "is": "are", "was": "were", "does": "do"}
_TITLE_SENTENCES = 5
_SENTENCES_READ = 2_000
_MIN_MENTIONS = 3
_MIN_YEAR_MENTIONS = 5


@dataclass(frozen=True)
class Reporter:
    company: str | None = None
    year: int | None = None
    counts_in_thousands: bool = False  # so "$9,518" may be 9.5 million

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

    def or_named_in(self, claims: Sequence[str]) -> "Reporter":
        """Where the report does not show its company, that is the claims' commonest doer."""
        doers = (found[1] for claim in claims if (found := _DOER.match(claim)))
        names = Counter(name for name in doers if _may_be_name(name, _NO_NAMES))
        return replace(
            self, company=self.company or max(names, key=names.__getitem__, default=None)
        )

    def in_first_person(self, text: str) -> str:
        """With "we" for the company, so that an NLI model need not know who is who."""
        names = "|".join([_THE_COMPANY, *([self.pattern.pattern] if self.pattern else [])])
        after = rf"(?P<owner>['’]s)?(?: (?P<verb>(?-i:{'|'.join(_PLURAL_VERBS)}))\b)?"
        return re.sub(rf"(?:{names}){after}", _pronoun, text, flags=re.IGNORECASE)


def _pronoun(name: re.Match[str]) -> str:
    before = name.string[: name.start()].split()[-1:]
    is_object = before and before[0].lower() in fw.PREPOSITIONS and not name["verb"]
    pronoun = "our" if name["owner"] else "us" if is_object else "we"
    verb = f" {_PLURAL_VERBS[name['verb']]}" if name["verb"] else ""
    return (pronoun if name.start() else pronoun.title()) + verb


def find_reporter(sentences: Sequence[str], company: str | None = None) -> Reporter:
    """By default the name is the one defined as "the Company", or else the doer named most."""
    company = " ".join((company or "").split()) or _guess_company(sentences[:_SENTENCES_READ])
    return Reporter(company, _year(sentences), any(map(_IN_THOUSANDS.search, sentences)))


def _year(sentences: Sequence[str]) -> int | None:
    """The title's, or else the one that is named most, other than as a deadline or a baseline."""
    if title := _TITLE.search(" ".join(sentences[:_TITLE_SENTENCES])):
        return int(title[1] or title[2])
    years = Counter(
        number.value
        for text in sentences[:_SENTENCES_READ]
        for number in numbers_in(text)
        if isinstance(number, Year) and not number.is_baseline
        if not text.lower().endswith("by ", 0, number.start)
    )
    return next((y for y, count in years.most_common(1) if count >= _MIN_YEAR_MENTIONS), None)


def _may_be_name(name: str, common: Container[str]) -> bool:
    first = name.split()[0].lower()
    return len(name) > 1 and first not in common and not vocabulary().has(first)


def _guess_company(sentences: Sequence[str]) -> str | None:
    common = _NO_NAMES | {word for text in sentences for word in text.split() if word.islower()}
    for defined in filter(None, map(_DEFINED.search, sentences)):
        if words := list(dropwhile(lambda word: word.lower() in common, defined[1].split())):
            return " ".join(words)
    actors = {"".join(found) for text in sentences for found in _ACTOR.findall(text)}
    names = Counter(
        name
        for text in sentences
        for name in sorted(actors.intersection(_BARE_NAME.findall(text)))
        if _may_be_name(name, common)
    )
    for text in sentences:
        for name in _SELF_INTRODUCTION.findall(text):
            names[name] += _MIN_MENTIONS
    for name in names:
        is_in_title = sentences[0].startswith(name) and "report" in sentences[0].lower()
        names[name] += _MIN_MENTIONS * is_in_title
    # Among sentences that say "we", a name that seldom comes up is someone else's.
    least = max(_MIN_MENTIONS, len(sentences) // 50) if any(map(_WE.search, sentences)) else 2
    return next((name for name, count in names.most_common(1) if count >= least), None)
