"""The words with which a company promises, and those that take a promise back."""

import re


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{pattern})\b", re.IGNORECASE)


GOAL = (
    r"(?:goal|target|aim|ambition|objective|commitment|pledge|plan|intention|intent|aspiration)s?"
    r"|priority|priorities"
)
WILL = _words(r"(?:will|shall)(?! (?:not(?! only)|never|no longer)\b)|going to|(?<=\w)['’]ll")
INTENTION = _words(
    r"(?:aim|plan|intend|seek|aspire|endeavou?r|want|undertake|promise|pledge|commit|strive|look"
    r"|expect)s? to|(?:aim|plann|intend|seek|striv|committ|pledg|look|work|prepar|expect"
    r"|endeavou?r)ing to|(?:pledged|promised|determined|decided|on track|on course) to"
    r"|(?:(?<=are )|(?<=is ))set to|committed to(?! (?:an?|the|our|\w+(?:ence|ity|ness|ship))\b)"
    r"|aim(?:s|ing)? (?:for|at)|working towards?|(?:anticipates?|plan(?:s|ning)? on)(?= \w+ing\b)"
)
# These promise nothing without a date, a sum or "net zero": "we are targeting young families".
DATED_INTENTION = _words(
    r"target(?:s|ing)?|pursuing|planning|commit(?:s|ted)? to|aim(?:s|ing)? (?:for|at)|focused on"
    r"|working towards?|on track for|pledged|committed"
)
REFUSAL = _words(
    r"(?P<will>(?:will|shall) (?:not(?! only)|never|no longer)|won['’]t)"
    r"|(?:commit(?:s|ted)?|pledged?|promised?|undertaken?|decided) (?:not|never) to"
)

FIRM_OBJECT = re.compile(r" (?:[\w-]+[ -]){0,2}(?:zero|neutral|[A-Z]{0,3}[$€£¥])", re.IGNORECASE)
GOAL_NOUN = _words(rf"{GOAL}|(?P<vague>strategy|focus)")
ANY_AIM = _words(
    r"(?P<schedule>(?:planned|scheduled|slated)(?: to| for)?|due for|targeted|aiming|committed"
    r"|(?:will|expected to) be(?= \w+(?:ed|lt)\b))"
    rf"|{GOAL}|commit(?:s|ting)?|aimed|pledged|targeting|on track|intends?|vision"
)
GOAL_IS = re.compile(
    r"(?P<whose> (?:for|in|of|on|over|going|this|next|now|as)\b[^,.;:]{0,50}?)?"
    r" (?:(?:is|are|remains?) (?:now |also |still |therefore |not only )?to|will be (?:on|to))\b"
)
GOAL_TO = re.compile(r"(?: for \S+)? (?:to|of)\b")
GOAL_FIGURE = re.compile(r"(?: for \S+)? (?:is|are|of|to)\b[^,;]{0,60}(?:\d|zero|neutral)")
THE_GOAL = re.compile(r"\W*The (?:[\w-]+ )?")
IT_IS_OUR = re.compile(r"\bit (?:is|remains) (?:\w+ )?our (?:[\w-]+ )?$", re.IGNORECASE)
SETS = re.compile(
    r"\b(?:set|setting|adopted|announced|(?:re)?affirmed|established|made|has|have|pursuing"
    r"|committed to|with):?(?: our(?:selves)?| its(?:elf)?)?"
    r"(?: (?!(?:to|of|in|on|no|that|which|our|its|their)\b)[\w&/-]+){0,7} $",
    re.IGNORECASE,
)
GOAL_ENDED = re.compile(
    r"\b(?:met|achieved|reached|exceed(?:ed|ing)|surpassed|beat|missed|fulfilled|delivered on"
    r"|dropped|abandoned|withdr[ae]wn?|original|previous|had|if|unable)\b[^,;]{0,60}$|\bnot $",
    re.IGNORECASE,
)
WAS_ENDED = re.compile(
    r"[^;]{0,150}?\b(?:was|were|has been|have been|which we(?: have)?) (?:\w+ )?"
    r"(?:met|achieved|reached|exceeded|surpassed|missed|dropped)\b"
)

# A "will" under one of these, in the same clause, is a forecast.
FORECAST = re.compile(
    r"\b(?:(?:believe|think|expect|anticipate|estimate|predict|forecast|assume|hope)s?|we project"
    r"|(?:expect|assum|think)ing|assumptions?|implies|confident|confidence|assurances?"
    r"|guarantees?|whether|how|what)\b(?:(?!\b(?:and|but|so) we\b)[^;:])*$",
    re.IGNORECASE,
)
_LEAD = r"\W*(?:(?:\w+ly|also|then|still|now|continue to|continue|start)\W+)*"
# What befalls a company or its contracts, and what a text says of itself.
NO_DEED = re.compile(
    rf"{_LEAD}(?:(?:need|see|incurr?|gain|receiv|benefit|recogni[sz]|experienc|fac|depend|reali[sz]"
    r"|record|requir|los|win|suffer|ow|rely|expir|matur|vest|amorti[sz]|affect|impact|result"
    r"|contain|fil|comment|say|tell|thank|let|know|hear|believ)(?:e|ed|ing)?|have to|included|paid"
    r"|(?:rise|fall|decline|grow|increase|decrease|double)"
    r"(?=\W*$|[,;]| (?:by|in|to|from|as|\w+ly)\b)"
    r"|be (?:able|unable|required|subject|obliged|obligated|liable|exposed)"
    r"|generat\w+(?! [^,.]{0,40}(?:electricity|energy|power|jobs|[kMGT]Wh?\b)))\b",
    re.IGNORECASE,
)
STATE = re.compile(rf"{_LEAD}(?:be(?! (?:\w+ly )?\w+ing\b)|have|get)\b", re.IGNORECASE)
