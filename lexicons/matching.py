"""Find the triggers in a tokenised sentence, and the frame each one is used in, with no tagger.

A frame is a complement ("to", "that", "ing", ...) with or without an object before it. Each test
looks a fixed number of words ahead, so time is linear in the sentence.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from lexicons import function_words as fw
from lexicons.records import Entry, Forms

MAX_ADVERBS = 3
MAX_OBJECT_WORDS = 5
MAX_NOUN_MODIFIERS = 3
PLAIN_SHARE = 0.8  # "leave" is plainly a verb, but in "made a phone call" "call" is not

_END = ""
_PADDING = [_END] * 32  # longer than any look-ahead, so no test needs a bounds check
_ENDS_NOUN_PHRASE = fw.CLAUSE_OPENERS | fw.FINITE_AUXILIARIES | fw.SUBJECT_PRONOUNS | fw.TO
_NEVER_VERBS = (
    fw.DETERMINERS | fw.PRONOUNS | fw.CLAUSE_OPENERS | fw.FINITE_AUXILIARIES | fw.PREPOSITIONS
) - {"like"}
_SUBJECT_OPENERS = fw.DETERMINERS | fw.PRONOUNS | {"there"}
_ONE_WORD_OBJECTS = fw.PRONOUNS - fw.SUBJECT_PRONOUNS - {"her"}
_BEFORE_NOUNS_ONLY = fw.DETERMINERS - {"her"}
_BEFORE_PASSIVES = fw.BE | {"not", "n't", "never"}

_Test = Callable[[list[str], int, Entry], bool]


@dataclass
class _Phrase:
    """The entries of one lemma or phrase, by what comes between it and the complement."""

    particles: list[str]
    noun: list[str]
    direct: list[tuple[_Test, Entry]] = field(default_factory=list)
    after_object: list[tuple[_Test, Entry]] = field(default_factory=list)
    after_adjective: list[tuple[_Test, Entry]] = field(default_factory=list)


@dataclass
class _Trigger:
    """One reading of a word: "bore" has two."""

    is_participle: bool
    phrases_by_noun: dict[str, list[_Phrase]]
    phrases: list[_Phrase]


class Matcher:
    def __init__(
        self, entries: Iterable[Entry], forms: Mapping[str, Forms], verb_shares: Mapping[str, float]
    ) -> None:
        self._plain_verbs = {word for word, share in verb_shares.items() if share >= PLAIN_SHARE}
        self._infinitives = set(verb_shares).union(
            *(row.spellings("base") for row in forms.values())
        )
        self._past_forms = frozenset(
            word for row in forms.values() for word in row.spellings("past") if word != row.base
        )
        self._have_to: Entry | None = None
        self._triggers: dict[str, list[_Trigger]] = {}
        for head, phrases in self._group(entries).items():
            by_noun: dict[str, list[_Phrase]] = {}
            for phrase in phrases:
                if phrase.noun:
                    by_noun.setdefault(phrase.noun[0], []).append(phrase)
            others = sorted((p for p in phrases if not p.noun), key=lambda p: -len(p.particles))
            row = forms.get(head)
            for word in row.spellings() if row else [head]:
                is_participle = row is not None and word in row.spellings("participle")
                readings = self._triggers.setdefault(word, [])
                # A word's own entries go first: the adjective "determined" before "determine".
                place = 0 if word == head else len(readings)
                readings.insert(place, _Trigger(is_participle, by_noun, others))

    def _group(self, entries: Iterable[Entry]) -> dict[str, list[_Phrase]]:
        tests: dict[str, _Test] = {
            "to": self._to_infinitive,
            "from": _gerund_after("from"),
            "into": _gerund_after("into"),
            "in": _gerund_after("in"),
            "ing": _gerund,
            "bare": self._bare_infinitive,
            "that": self._clause,
        }
        order = list(tests)
        by_head: dict[str, dict[str, _Phrase]] = {}
        for entry in sorted(entries, key=lambda entry: order.index(entry.frame.split()[-1])):
            head, *rest = entry.verb.split()
            particles = rest[:1] if rest and rest[0] in fw.PARTICLES else []
            noun = [word for word in rest[len(particles) :] if word not in fw.DETERMINERS]
            phrase = by_head.setdefault(head, {}).setdefault(entry.verb, _Phrase(particles, noun))
            before, _, complement = entry.frame.rpartition(" ")
            group = {"": phrase.direct, "np": phrase.after_object, "adj": phrase.after_adjective}
            group[before].append((tests[complement], entry))
            if (entry.verb, entry.frame) == ("have", "to"):
                self._have_to = entry
        return {head: list(phrases.values()) for head, phrases in by_head.items()}

    def match(self, words: Sequence[str]) -> dict[int, Entry]:
        # Runs of white space are tokens to spaCy, and must not hide a frame.
        positions = [i for i, word in enumerate(words) if word and not word.isspace()]
        lowered = [words[i].lower().replace("\u2019", "'") for i in positions] + _PADDING
        found = {}
        for i, position in enumerate(positions):
            for trigger in self._triggers.get(lowered[i], ()):
                if entry := self._match_trigger(lowered, i, trigger):
                    found[position] = entry
                    break
        return found

    def _match_trigger(self, words: list[str], i: int, trigger: _Trigger) -> Entry | None:
        if trigger.phrases_by_noun and (entry := self._match_noun_phrase(words, i, trigger)):
            return entry
        auxiliary = _auxiliary_before(words, i) if trigger.is_participle else _END
        for phrase in trigger.phrases:
            start = i + 1 + len(phrase.particles)
            if words[i + 1 : start] != phrase.particles:
                continue
            if entry := self._match_frame(words, start, phrase, trigger, auxiliary in fw.BE):
                means_must = words[i] == "got" and (auxiliary in fw.HAVE or words[start] == "ta")
                return self._have_to if means_must and entry.frame == "to" else entry
        return None

    def _match_noun_phrase(self, words: list[str], i: int, trigger: _Trigger) -> Entry | None:
        """Phrasal implicatives: "took the trouble to", "threw away her last chance to"."""
        particles = words[i + 1 : i + 2] if words[i + 1] in fw.PARTICLES else []
        first = i + 1 + len(particles)
        for at in range(first, first + MAX_NOUN_MODIFIERS + 1):
            word = words[at]
            noun = word if word in trigger.phrases_by_noun else _singular(word)
            for phrase in trigger.phrases_by_noun.get(noun, ()):
                end = at + len(phrase.noun)
                fits = phrase.particles == particles and words[at + 1 : end] == phrase.noun[1:]
                if fits and (entry := _first_fit(phrase.direct, words, _skip_adverbs(words, end))):
                    return entry
            if _ends_noun_phrase(word) or word in fw.PREPOSITIONS or word in self._past_forms:
                break
        return None

    def _match_frame(
        self, words: list[str], start: int, phrase: _Phrase, trigger: _Trigger, passive: bool
    ) -> Entry | None:
        at = _skip_adverbs(words, start)
        if passive:
            # The object has moved: "was forced to" is "force NP to", and "was thought to" is not
            # "think to". Only a clause stays as it is: "it is known that".
            clauses = [pair for pair in phrase.direct if pair[1].frame == "that"]
            return _first_fit(clauses, words, at) or _first_fit(phrase.after_object, words, at)
        if entry := _first_fit(phrase.direct, words, at):
            return entry
        if phrase.after_object:
            for end in _object_ends(words, start):
                if entry := _first_fit(phrase.after_object, words, _skip_adverbs(words, end)):
                    return entry
            # A reduced passive: "people forced to leave".
            if trigger.is_participle and (words[at] in fw.TO or words[at] in ("from", "into")):
                return _first_fit(phrase.after_object, words, at)
        if phrase.after_adjective and not _ends_noun_phrase(words[start]):
            ends = _object_ends(words, start + 2) if words[start + 1] == "for" else [start + 1]
            for end in ends:
                if entry := _first_fit(phrase.after_adjective, words, end):
                    return entry
        return _clause_after_adjunct(words, at, phrase)

    def _to_infinitive(self, words: list[str], at: int, entry: Entry) -> bool:
        if words[at] not in fw.TO:
            return False
        verb = words[_skip_adverbs(words, at + 1)]
        if verb in self._infinitives:
            return True
        if entry.verb in fw.VERBS_WITH_A_GOAL:
            return False
        if not _is_word(verb):
            return entry.frame == "to"  # the verb is left out: "she managed to."
        looks_plural = verb.endswith("s") and not verb.endswith(("ss", "us"))
        return verb[0].isalpha() and not (verb in _NEVER_VERBS or looks_plural or _is_gerund(verb))

    def _bare_infinitive(self, words: list[str], at: int, entry: Entry) -> bool:
        before = words[at - 1]
        if words[at] == "to":  # the passive restores "to": "was made to leave"
            is_passive = before in ("made", "seen", "heard") and words[at - 2] in _BEFORE_PASSIVES
            return is_passive and self._to_infinitive(words, at, entry)
        if entry.verb == "have" and (before not in fw.PRONOUNS or before in ("you", "it")):
            return False  # far more often the auxiliary, or "have a look"
        if before in fw.PRONOUNS or before == "'s":
            return words[at] in self._infinitives
        if before in fw.DETERMINERS or before in fw.PREPOSITIONS:
            return False
        return words[at] in (self._infinitives if entry.frame == "bare" else self._plain_verbs)

    def _clause(self, words: list[str], at: int, entry: Entry) -> bool:
        first = words[at]
        if first == "that":
            return _that_opens_clause(words, at)
        if entry.verb in fw.NEVER_DROP_THAT or words[at - 2] in ("a", "an", "the"):
            return False  # after an article the trigger is a noun or adjective: "a certain period"
        if _is_gerund(first):
            return False
        if first in fw.SUBJECT_PRONOUNS:
            return _is_word(words[at + 1])
        if first in fw.OBJECT_PRONOUNS or (entry.frame != "that" and first not in _SUBJECT_OPENERS):
            return False
        # With "that" dropped, a clause shows as a noun phrase and then a finite verb.
        is_pronoun = first in fw.PRONOUNS or first in ("there", "this")
        for end in _object_ends(words, at):
            verb = words[_skip_adverbs(words, end)]
            if verb in fw.FINITE_AUXILIARIES or verb in ("have", "do"):
                return True
            if words[end - 1] in fw.DETERMINERS and not is_pronoun:
                continue
            if verb in self._past_forms or (verb.endswith("ed") and not verb.endswith("eed")):
                return True
            if is_pronoun and end == at + 1:
                stem = verb if first == "you" else _singular(verb) if verb.endswith("s") else _END
                if verb == "'s" or stem in self._infinitives:
                    return True
        return False


def _first_fit(candidates: list[tuple[_Test, Entry]], words: list[str], at: int) -> Entry | None:
    for test, entry in candidates:
        if test(words, at, entry):
            return entry
    return None


def _clause_after_adjunct(words: list[str], at: int, phrase: _Phrase) -> Entry | None:
    """A prepositional phrase before "that": "explained to Mary that", "said in a letter that"."""
    if words[at] not in ("to", "in", "on", "from", "at"):
        return None
    for _, entry in phrase.direct:
        if entry.frame == "that" and entry.verb != "be":
            for end in _object_ends(words, at + 1):
                if words[end] == "that" and _that_opens_clause(words, end):
                    return entry
    return None


def _that_opens_clause(words: list[str], at: int) -> bool:
    """Rule out "I know that." and "I know that man."."""
    following = words[at + 1]
    if following == _END or following in (".", "!", "?", ";"):
        return False
    return _is_word(words[at + 2]) or (not _is_word(following) or words[at + 3] != _END)


def _gerund(words: list[str], at: int, entry: Entry) -> bool:
    return _is_gerund(words[at]) and words[at - 1] not in _BEFORE_NOUNS_ONLY


def _gerund_after(preposition: str) -> _Test:
    def test(words: list[str], at: int, entry: Entry) -> bool:
        return words[at] == preposition and _is_gerund(words[_skip_adverbs(words, at + 1)])

    return test


def _object_ends(words: list[str], start: int) -> list[int]:
    """Each index at which a noun phrase that begins at `start` could end, nearest first."""
    if words[start] in fw.PREPOSITIONS:
        return []
    if words[start] in _ONE_WORD_OBJECTS and words[start + 1] != "all":
        return [start + 1]
    ends = []
    for at in range(start, start + MAX_OBJECT_WORDS):
        word = words[at]
        if _ends_noun_phrase(word) or (at > start and word in fw.PRONOUNS):
            break
        if word not in ("a", "an", "the") and word not in fw.PREPOSITIONS:
            ends.append(at + 1)
    return ends


def _auxiliary_before(words: list[str], i: int) -> str:
    at = i - 1
    while at > 0 and i - at <= MAX_ADVERBS and _is_adverb(words[at]):
        at -= 1
    return words[at] if at >= 0 else _END


def _skip_adverbs(words: list[str], at: int) -> int:
    limit = at + MAX_ADVERBS
    while at < limit and _is_adverb(words[at]):
        at += 1
    return at


def _is_adverb(word: str) -> bool:
    return word in fw.ADVERBS or (word.endswith("ly") and word not in fw.NOT_ADVERBS_IN_LY)


def _is_gerund(word: str) -> bool:
    return word.endswith("ing") and word not in fw.NOT_GERUNDS


def _is_word(word: str) -> bool:
    return word[:1].isalnum() or word[-1:].isalnum()


def _ends_noun_phrase(word: str) -> bool:
    return word in _ENDS_NOUN_PHRASE or not (_is_word(word) or word in ("-", "$", "%", "&"))


def _singular(word: str) -> str:
    return word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s")
