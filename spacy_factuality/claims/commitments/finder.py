"""A report's commitments, in the order in which it makes them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest

from spacy_factuality.annotate.records import Event
from spacy_factuality.claims.commitments import items
from spacy_factuality.claims.commitments.deadlines import YEAR, Role, year_of
from spacy_factuality.claims.commitments.owners import ANY_FIRM, ANY_NAME, Owners
from spacy_factuality.claims.commitments.records import FUTURE, INTENDED, Commitment
from spacy_factuality.claims.commitments.sentences import Sentence
from spacy_factuality.claims.records import Passage
from spacy_factuality.claims.reporter import Reporter

FindEvents = Callable[[Sequence[str]], list[list[Event]]]
_WE = re.compile(r"\b(?:[Ww]e|[Tt]he (?:Company|Group|Corporation))\b")
_DUE = re.compile(r"\b(?:target|goal|due|deadline|by|timeline)\b", re.IGNORECASE)
_MAX_HEADING_WORDS = 8
_BATCH = 500  # passages between two steps of the progress bar


def find_commitments(
    passages: Sequence[Passage],
    reporter: Reporter,
    find_events: FindEvents,
    on_progress: Callable[[int], None] = lambda done: None,
) -> list[Commitment]:
    if reporter.pattern or sum(bool(_WE.search(passage.text)) for passage in passages) > 1:
        owners = doers = Owners(reporter.pattern.pattern if reporter.pattern else None)
    else:
        owners, doers = Owners(ANY_NAME), Owners(ANY_FIRM)
    statements = list(_statements(passages))
    found = []
    for done in range(0, len(statements), _BATCH):
        on_progress(done)
        batch = statements[done : done + _BATCH]
        for passage, events in zip(batch, find_events([p.text for p in batch]), strict=True):
            sentence = Sentence(passage.text, events, owners, doers, reporter.year)
            commitment = _as_sentence(passage, sentence) or _as_item(passage, sentence)
            if commitment and not sentence.is_past(commitment.deadline):
                found.append(commitment)
    return found


def _statements(passages: Sequence[Passage]) -> Iterator[Passage]:
    """No lead-ins or short headings: what stands under them has the commitments."""
    for passage, following in zip_longest(passages, passages[1:]):
        is_heading = following and passage.text in following.heading
        is_short = len(passage.text.split()) <= _MAX_HEADING_WORDS and passage.text[-1] != "."
        if not passage.text.endswith(":") and not (is_heading and is_short):
            yield passage


def _as_sentence(passage: Passage, sentence: Sentence) -> Commitment | None:
    if not (promise := sentence.promise()):
        return None
    cue, kind = promise
    deadline = _deadline(sentence, cue.start(), [passage.heading])
    return Commitment(passage, cue[0], cue.start(), kind, deadline)


def _as_item(passage: Passage, sentence: Sentence) -> Commitment | None:
    if item := items.promised_item(passage, sentence):
        cue, lead = item.cue[0], item.cue.string
        lead_start = passage.text.rfind(lead, 0, item.start)
        start = None if lead_start < 0 else lead_start + item.cue.start()
        kind = FUTURE if cue.lower() == "will" else INTENDED
        deadline = _deadline(sentence, item.start, [lead, passage.heading])
        if passage.cells and deadline is None:
            deadline = _year_of_row(passage)
        return Commitment(passage, cue, start, kind, deadline)
    if verb := items.firm_task(sentence):
        return Commitment(passage, verb[0], verb.start(), INTENDED, _deadline(sentence, 0, []))
    return None


def _year_of_row(row: Passage) -> int | None:
    """From a column such as "Target year"."""
    cells = (cell for cell in row.cells if _DUE.search(cell.column))
    return next((year_of(year) for cell in cells if (year := YEAR.fullmatch(cell.value))), None)


def _deadline(sentence: Sentence, start: int, leads: Iterable[str]) -> int | None:
    date = sentence.date(start)
    if date and date.role != Role.label:
        return date.year
    for lead in filter(items.cue_in, leads):
        if (year := YEAR.search(lead)) and not sentence.is_past(year_of(year)):
            return year_of(year)
    return date.year if date else None
