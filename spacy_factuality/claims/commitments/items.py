"""Promises that take their cue from a lead-in, a heading or a column: "Our goals for 2030"."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from lexicons.storage import read_table
from spacy_factuality.claims.commitments.cues import GOAL
from spacy_factuality.claims.commitments.deadlines import YEAR, Role
from spacy_factuality.claims.commitments.owners import names_others
from spacy_factuality.claims.commitments.records import KINDS
from spacy_factuality.claims.commitments.sentences import Sentence
from spacy_factuality.claims.records import Passage

_CUE = re.compile(
    r"(?:(?<=\bwe )|(?<=\bwe also ))(?P<verb>will|(?:plan|aim|intend|commit) to)\b"
    rf"|\b(?:{GOAL}|next steps|looking ahead|what['’]s next|future|planned"
    r"|actions?(?= (?:in|for) (?:FY ?)?\d))\b",
    re.IGNORECASE,
)
_LOOKING_BACK = re.compile(
    r"\b(?:progress|achieved|achievements?|met|made|results?|performance|highlights|against"
    r"|accomplish\w+|completed|status|risks?|contingenc\w+)\b",
    re.IGNORECASE,
)
_DONE = re.compile(r"(?:target |goal )?(?:achieved|met|completed?|done|exceeded)\b", re.IGNORECASE)
# The endings that a bare verb lacks, and what a report asks of its reader.
_NO_TASK = re.compile(
    r"(?:see|refer|read|visit|note|please|subject|\w+(?<!e)ed|agreed|\w+[^\Wsu]s|\w{3,}ing)\b",
    re.IGNORECASE,
)
_OWN_VERB = re.compile(
    r"(?:(?!\b(?:that|which|where|who|when|how|if|as)\b)[^(])*?"
    r"\b(?:is|are|was|were|has|had|will|may|can|must|should)\b"
)
_OPENING = re.compile(
    r"\W*(?:(?:In|By|From|Starting|Subject to)\b[^,]{1,40}, |[^,–]{1,30} – )?(?:[Tt]o )?"
)
# Common in lists of goals, and mostly nouns or rare elsewhere.
_GOAL_VERBS = "double halve partner phase pilot plant progress recycle source transition"
_MAX_LEAD_WORDS = 25
_MIN_TASK_WORDS = 2
_OPEN = (*KINDS, "required")  # the model reads a task as an order


class Item(NamedTuple):
    """`cue` matches in the words that announce the item. `start` is in the passage's text."""

    cue: re.Match[str]
    start: int


def cue_in(lead: str) -> re.Match[str] | None:
    """The words, if any, by which a lead-in or a heading announces the company's own goals."""
    is_unfit = _LOOKING_BACK.search(lead) or names_others(lead)
    return None if is_unfit or len(lead.split()) > _MAX_LEAD_WORDS else _CUE.search(lead)


def promised_item(passage: Passage, sentence: Sentence) -> Item | None:
    found = _in_row(passage, sentence) if passage.cells else _in_list(passage, sentence)
    return next(found, None)


def _in_list(passage: Passage, sentence: Sentence) -> Iterator[Item]:
    lead_in, _, text = passage.text.rpartition(": ")
    start, end = len(passage.text) - len(text), len(passage.text)
    signs, is_dated = _signs_of_task(sentence, start, end), _has_limit(sentence, start)
    if cue := cue_in(lead_in):
        is_left_open = cue["verb"] and not _NO_TASK.match(text) and not _OWN_VERB.match(text)
        if signs or is_dated or is_left_open:
            yield Item(cue, start)
        return
    is_sure = signs + is_dated > 1  # a heading stands over prose too, so it takes more
    if is_sure and not _LOOKING_BACK.search(lead_in) and (cue := cue_in(passage.heading)):
        yield Item(cue, start)


def _in_row(passage: Passage, sentence: Sentence) -> Iterator[Item]:
    """A figure will do in the column "2030 target", and a dated goal under "Our targets"."""
    if any(_DONE.match(cell.value) for cell in passage.cells):
        return
    for column, value in passage.cells:
        start = passage.text.rfind(value)
        end = start + len(value)
        is_goal = YEAR.search(f"{column} {value}") or _signs_of_task(sentence, start, end)
        if is_goal and (cue := cue_in(column)) and re.fullmatch(GOAL, cue[0], re.IGNORECASE):
            yield Item(cue, start)
    is_goal = _has_limit(sentence, 0) or _signs_of_task(sentence, 0, len(passage.label)) > 1
    if is_goal and (cue := cue_in(passage.heading)):
        yield Item(cue, 0)


def firm_task(sentence: Sentence) -> re.Match[str] | None:
    """The verb of "Halve waste by 2030" or "Cut waste by 40%", which need no lead-in."""
    is_firm = _has_limit(sentence, 0) or "%" in sentence.text
    is_task = is_firm and _signs_of_task(sentence, 0, len(sentence.text)) > 1
    return re.compile(r"\w+").match(sentence.text, _verb_start(sentence, 0)) if is_task else None


def _has_limit(sentence: Sentence, start: int) -> bool:
    date = sentence.date(start)
    return bool(date and date.role == Role.limit)


def _verb_start(sentence: Sentence, start: int) -> int:
    opening = _OPENING.match(sentence.text, start)
    return opening.end() if opening else start


def _signs_of_task(sentence: Sentence, start: int, end: int) -> int:
    """Of two: that the first word is a known verb, and that the model finds it an open event."""
    start = _verb_start(sentence, start)
    task = sentence.text[start:end]
    if len(words := task.lower().split()) < _MIN_TASK_WORDS:
        return 0
    if _NO_TASK.match(task) or _OWN_VERB.match(task):
        return 0
    is_verb = words[0] in _verbs() or words[0].endswith(("ise", "ize", "ify"))
    return is_verb + any(event.start == start and event.kind in _OPEN for event in sentence.events)


@cache
def _verbs() -> frozenset[str]:
    known = [row["lemma"] for row in read_table("verb_shares.tsv")]
    known += [row["base"] for row in read_table("forms.tsv")]
    return frozenset([*known, *_GOAL_VERBS.split()])
