"""Look-ups over a lexicon's rows, and its JSON form."""

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import astuple
from typing import Any

from lexicons.function_words import DETERMINERS
from lexicons.matching import Matcher
from lexicons.records import MINED, SLOTS, Agreement, Entry, Forms, LexiconError

FORMAT_VERSION = 1
MIN_MATCHES = 5


class Lexicon:
    """Signatures, verb forms and tense-agreement scores. Get one from `lexicons.load()`.

    Attributes:
        entries: One signature for each trigger and frame.
        verbs: The lemmas of the clause-embedding verbs.
        agreements: Every score, published or mined, with its counts and source.
        min_matches: A mined score that rests on fewer matches counts as unknown.
        mining: How the mined scores were made: the pattern and the runs.
    """

    def __init__(
        self,
        *,
        entries: Iterable[Entry],
        forms: Iterable[Forms],
        verbs: Iterable[str],
        verb_shares: Mapping[str, float],
        agreements: Iterable[Agreement],
        min_matches: int = MIN_MATCHES,
        mining: Mapping[str, Any] | None = None,
    ) -> None:
        """Where two `entries` share a verb and frame, the earlier one holds.

        `verb_shares` gives how often a word is used as a verb, to tell "to go" from "to London".
        """
        self._entries: dict[tuple[str, str], Entry] = {}
        for entry in entries:
            self._entries.setdefault((_key(entry.verb), entry.frame), entry)
        self._forms = {row.base: row for row in forms}
        self._verb_shares = dict(verb_shares)
        self.entries = tuple(self._entries.values())
        self.verbs = tuple(verbs)
        self.agreements = tuple(agreements)
        self.min_matches = min_matches
        self.mining = dict(mining or {})

        self._lemmas = {word: base for base, row in self._forms.items() for word in row.spellings()}
        self._lemmas.update((base, base) for base in self._forms)  # "bore" is not "bear"
        self._scores = {row.verb: row.score for row in self.agreements if row.source != MINED}
        self._scores.update(
            (row.verb, row.score)
            for row in self.agreements
            if row.source == MINED and (row.matches or 0) >= min_matches
        )
        self._matcher = Matcher(self.entries, self._forms, self._verb_shares)

    def signature(self, verb: str, frame: str) -> Entry | None:
        """The entry for a verb (in any form) or a phrase ("take the trouble") in one frame."""
        key = _key(verb)
        head, space, rest = key.partition(" ")
        lemma = self._lemmas.get(head, head) + space + rest
        return self._entries.get((key, frame)) or self._entries.get((lemma, frame))

    def match(self, words: Sequence[str]) -> dict[int, Entry]:
        """Map each trigger's index in a tokenised sentence to the entry whose frame fits there."""
        if isinstance(words, str):
            raise TypeError("match() takes a sentence's tokens, not a string: split it first")
        return self._matcher.match(words)

    def lemma(self, word: str) -> str | None:
        """The base form of a known verb, or None."""
        return self._lemmas.get(word.lower())

    def forms(self, lemma: str) -> Forms:
        """A verb's inflections. Raises KeyError for a lemma that the lexicon lacks."""
        try:
            return self._forms[lemma.lower()]
        except KeyError:
            raise KeyError(f"{lemma!r} is not the base form of a verb in the lexicon") from None

    def tense_agreement(self, word: str) -> float | None:
        """A verb's mined score, or else its published one, or else None. Takes any form."""
        return self._scores.get(self._lemmas.get(word.lower(), ""))

    def with_mined(
        self, mined: Iterable[Agreement], *, min_matches: int, mining: Mapping[str, Any]
    ) -> "Lexicon":
        """A copy whose mined scores are `mined`. The published ones stay."""
        return Lexicon(
            entries=self.entries,
            forms=self._forms.values(),
            verbs=self.verbs,
            verb_shares=self._verb_shares,
            agreements=[*(row for row in self.agreements if row.source != MINED), *mined],
            min_matches=min_matches,
            mining=mining,
        )

    def to_dict(self) -> dict[str, Any]:
        """The whole lexicon as JSON-ready data."""
        return {
            "format_version": FORMAT_VERSION,
            "entries": [list(astuple(entry)) for entry in self.entries],
            "forms": [
                [*(getattr(row, slot) for slot in SLOTS), row.source, list(map(list, row.variants))]
                for row in self._forms.values()
            ],
            "verbs": list(self.verbs),
            "verb_shares": dict(self._verb_shares),
            "agreements": [list(astuple(row)) for row in self.agreements],
            "min_matches": self.min_matches,
            "mining": deepcopy(self.mining),
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Lexicon":
        """Rebuild a lexicon from `to_dict()`, taking nothing from the packaged one."""
        version = data.get("format_version") if isinstance(data, Mapping) else None
        if not isinstance(version, int) or version < 1:
            raise LexiconError("the lexicon is damaged (it has no format version): build it again")
        if version > FORMAT_VERSION:
            raise LexiconError(
                f"the lexicon has format {version}, and this release reads up to "
                f"{FORMAT_VERSION}: upgrade spacy-factuality"
            )
        try:
            return cls(
                entries=[Entry(*row) for row in data["entries"]],
                forms=[_forms_from_row(row) for row in data["forms"]],
                verbs=data["verbs"],
                verb_shares=data["verb_shares"],
                agreements=[Agreement(*row) for row in data["agreements"]],
                min_matches=int(data["min_matches"]),
                mining=data["mining"],
            )
        except KeyError as error:
            raise LexiconError(
                f"the lexicon is damaged (it lacks {error}): build it again"
            ) from error
        except (AttributeError, TypeError, ValueError) as error:
            raise LexiconError(f"the lexicon is damaged ({error}): build it again") from error


def _forms_from_row(row: Sequence[Any]) -> Forms:
    base, third, past, participle, gerund, source, variants = row
    pairs = tuple((slot, word) for slot, word in variants)
    return Forms(base, third, past, participle, gerund, source, pairs)


def _key(phrase: str) -> str:
    """Drop determiners, which vary freely in "miss the/a/her chance"."""
    words = phrase.lower().split()
    return " ".join([*words[:1], *(word for word in words[1:] if word not in DETERMINERS)])
