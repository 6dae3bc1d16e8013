"""Promises in a sentence: a cue, the company as its owner, and an event that is still open."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from spacy_factuality.annotate.records import Event
from spacy_factuality.claims.commitments import cues
from spacy_factuality.claims.commitments.deadlines import Date, Role, dates_in
from spacy_factuality.claims.commitments.owners import Owners, names_others
from spacy_factuality.claims.commitments.records import FUTURE, INTENDED, KINDS
from spacy_factuality.text.scales import FACTUAL, NONFACTUAL

_EVENT_REACH = 60  # characters from a cue to the event that it governs
_DATE_REACH = 80  # characters from "scheduled" to its date
_BACK_REACH = 500  # characters; it bounds the work on a table's long row
_NOT_PROMISED = ("conditional", "asked", "claimed")
_PAST = re.compile(r"\b(?:(?<!are )(?<!is )(?<!remain )\w\w+ed|set|made)\b")
_PLACE = re.compile(r" (?:in|at|across) (?:[\w-]+ ){1,3}$")
_CLAUSE_START = re.compile(r".*(?:[,;:]|\b(?:and|but|that|so)\b)", re.DOTALL)

Cue = re.Match[str]
Promise = tuple[Cue, str]  # with its kind


@dataclass
class Sentence:
    text: str
    events: Sequence[Event]
    owners: Owners  # of a plan
    doers: Owners  # before "will"
    report_year: int | None

    def promise(self) -> Promise | None:
        """The first that has a date, or else the first."""
        found = [*self._will(), *self._intentions(), *self._goals(), *self._refusals()]
        found = found or [*self._dated_aims()]
        return min(found, key=lambda p: (not self.date(p[0].start()), p[0].start()), default=None)

    def date(self, cue_start: int) -> Date | None:
        """The best one, and among equals the first. "In 2025, we will" outranks a later "by"."""

        def rank(date: Date) -> tuple[int, int]:
            is_fronted = date.start < cue_start and date.role == Role.during
            return Role.limit if is_fronted else date.role, date.start

        own = (date for date in self._dates if self._bears_on(date, cue_start))
        return min(own, key=rank, default=None)

    def is_past(self, year: int | None) -> bool:
        return bool(year and self.report_year and year < self.report_year)

    @cached_property
    def _dates(self) -> list[Date]:
        return list(dates_in(self.text, self.report_year))

    def _bears_on(self, date: Date, cue_start: int) -> bool:
        """Not the year of another clause, or of the telling: "In 2020, we set a goal"."""
        if date.role != Role.limit and self.is_past(date.year):
            return False
        if date.start >= cue_start:
            return True
        if cue_start - date.start > _BACK_REACH:
            return False
        between = self.text[date.start : cue_start]
        if date.role == Role.label:
            return "," not in between
        clause = _CLAUSE_START.match(self.text, 0, date.start)
        if any((clause.end() if clause else 0) <= e.start < date.start for e in self.events):
            return False
        cue_word = self.text[cue_start:].partition(" ")[0]
        return date.role == Role.limit or not _PAST.search(between + cue_word)

    def _is_dated(self, cue: Cue, role: Role = Role.limit) -> bool:
        return (date := self.date(cue.start())) is not None and date.role <= role

    def _before(self, cue: Cue) -> str:
        return self.text[max(0, cue.start() - _BACK_REACH) : cue.start()]

    def _will(self) -> Iterator[Promise]:
        for cue in cues.WILL.finditer(self.text):
            before = self._before(cue)
            if cues.FORECAST.search(before) or not self._is_own(cue, self.doers):
                continue
            if kind := self._kind_of_deed(cue):
                yield cue, kind

    def _intentions(self) -> Iterator[Promise]:
        for cue in cues.INTENTION.finditer(self.text):
            if self._is_own(cue, self.owners) and (kind := self._kind_of_deed(cue)):
                yield cue, kind
        for cue in cues.DATED_INTENTION.finditer(self.text):
            is_own = self.owners.is_subject(self._before(cue))
            is_firm = self._is_dated(cue) or cues.FIRM_OBJECT.match(self.text, cue.end())
            if is_own and is_firm and not self._is_barred(cue):
                yield cue, INTENDED

    def _is_own(self, cue: Cue, owners: Owners) -> bool:
        """What "our fleet will" do is a forecast, unless it is dated or the model finds a wish."""
        before, event = self._before(cue), self._event_after(cue)
        is_ours = owners.possesses(before) or owners.possesses(_PLACE.sub(" ", before))
        is_wished = bool(event and event.source and event.kind == INTENDED)
        return owners.is_subject(before) or (is_ours and (is_wished or self._is_dated(cue)))

    def _goals(self) -> Iterator[Promise]:
        for cue in cues.GOAL_NOUN.finditer(self.text):
            if not self._has_ended(cue) and not self._is_barred(cue) and self._states_goal(cue):
                yield cue, INTENDED

    def _states_goal(self, cue: Cue) -> bool:
        """Without a date, a goal that is not stated or set is only mentioned: "our goal of"."""
        before = self._before(cue)
        is_ours = self.owners.possesses(before)
        if link := cues.GOAL_IS.match(self.text, cue.end()):
            is_the_goal = cues.THE_GOAL.fullmatch(before) and not names_others(link[0])
            is_whose = not link["whose"] or self.doers.names_company(link["whose"])
            return is_ours or bool(is_the_goal and (is_whose or self._is_dated(cue)))
        if cue["vague"]:
            return False
        is_set = self._is_set(cue) or bool(cues.IT_IS_OUR.search(before))
        if not is_ours and not is_set:
            return False
        if self._is_dated(cue):
            return True
        if self._is_dated(cue, Role.label) and cues.GOAL_FIGURE.match(self.text, cue.end()):
            return True
        link = cues.GOAL_TO.match(self.text, cue.end())
        return bool(is_set and link and self._kind_of_deed(link))

    def _is_set(self, cue: Cue) -> bool:
        before = self._before(cue)
        if not (verb := cues.SETS.search(before)) or names_others(verb[0]):
            return False
        subject = before[: verb.start()]
        if verb[0].startswith("with"):  # "we are expanding, with plans to"
            stands_apart = subject.endswith(", ") or self._is_dated(cue)
            return stands_apart and self.doers.is_subject(f"{subject}and")
        return self.owners.is_subject(subject)

    def _dated_aims(self) -> Iterator[Promise]:
        """However it is worded, an aim or a schedule that has a date and is nobody else's."""
        for cue in cues.ANY_AIM.finditer(self.text):
            before, date = self._before(cue), self.date(cue.start())
            if not date or date.role == Role.label or names_others(before):
                continue
            if cues.FORECAST.search(before) or self._has_ended(cue) or self._is_barred(cue):
                continue
            if cues.NO_DEED.match(self.text, cue.end()):
                continue
            is_ours = date.role == Role.limit and self.owners.speaks_of_company(self.text)
            # A schedule names no doer, who is then the writer.
            is_scheduled = cue["schedule"] and date.start - cue.end() < _DATE_REACH
            if is_ours or (is_scheduled and any(event.kind in KINDS for event in self.events)):
                yield cue, self._kind_of_deed(cue) or INTENDED

    def _refusals(self) -> Iterator[Promise]:
        """A denied event has no kind, so the cue gives it."""
        for cue in cues.REFUSAL.finditer(self.text):
            before, event = self._before(cue), self._event_after(cue)
            if cues.FORECAST.search(before) or not self.doers.is_subject(before):
                continue
            if cues.NO_DEED.match(self.text, cue.end()) or cues.STATE.match(self.text, cue.end()):
                continue
            if event and event.label != FACTUAL and not self._is_not_ours(event):
                yield cue, FUTURE if cue["will"] else INTENDED

    def _has_ended(self, cue: Cue) -> bool:
        before = self._before(cue)
        return bool(cues.GOAL_ENDED.search(before) or cues.WAS_ENDED.match(self.text, cue.end()))

    def _kind_of_deed(self, cue: Cue) -> str | None:
        if cues.NO_DEED.match(self.text, cue.end()) or self._is_barred(cue):
            return None
        is_forecast = cue.re is cues.WILL or cue[0].lower().startswith("expect")
        if is_forecast and cues.STATE.match(self.text, cue.end()) and not self._is_dated(cue):
            return None
        event = self._event_after(cue)
        return event.kind if event and event.kind in KINDS else None

    def _is_barred(self, cue: Cue) -> bool:
        """Whether the model finds the event denied, supposed, or someone else's to want."""
        event = self._event_after(cue)
        return bool(event and (event.label == NONFACTUAL or self._is_not_ours(event)))

    def _is_not_ours(self, event: Event) -> bool:
        if event.kind in _NOT_PROMISED:
            return True
        return bool(event.source and not self.owners.names_company(self.text[slice(*event.source)]))

    def _event_after(self, cue: Cue) -> Event | None:
        reach = range(cue.end(), cue.end() + _EVENT_REACH)
        return next((event for event in self.events if event.start in reach), None)
