"""The word lists in data/words.txt, and the stems by which they are looked up."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, lru_cache
from importlib.resources import files
from typing import NamedTuple

import snowballstemmer

_BRITISH = (
    (re.compile(r"(?<=\w{3}[iy])s(?=(?:e[ds]?|ing|ations?)$)"), "z"),
    (re.compile(r"(?<=\w{3})our(?=(?:s|ed|ing|hoods?)?$)"), "or"),
    (re.compile(r"(?<=\w{2}[tb])re(?=s?$)"), "er"),
)
_INFLECTION = re.compile(r"(?<=\w{3})(?<![su])s$|(?:(?<=\w{3})|(?<=^us))(?:(?<!e)ed|ing)s?$")
_LOOSE_END = re.compile(r"(?<=\w{2})e$|(?<=([b-df-hj-np-tv-z]))\1$")
_SECTION = re.compile(r"^\[(.+)\]$", re.MULTILINE)
_COMMENT = re.compile(r"^#.*", re.MULTILINE)
_TABLES = ("synonyms", "irregular")
_STEMMER = snowballstemmer.stemmer("english")

_Key = tuple[str, ...]


class Sense(NamedTuple):
    """What the lists say of a word or phrase.

    Attributes:
        length: How many words it has.
        classes: The names of the lists that it is in.
        meanings: Its root, and the synonym groups that it is in.
        implies: The meanings that it bears out: its own, and broader ones.
    """

    length: int
    classes: frozenset[str]
    meanings: frozenset[str]
    implies: frozenset[str]


class Vocabulary:
    def __init__(self, source: str) -> None:
        _, *parts = _SECTION.split(_COMMENT.sub("", source))
        sections = dict(zip(parts[::2], parts[1::2], strict=True))
        self.irregular = dict(pair.split() for pair in _entries(sections["irregular"]))
        self.lists = {
            name: frozenset(_entries(body))
            for name, body in sections.items()
            if name not in _TABLES
        }
        self._classes: dict[_Key, set[str]] = defaultdict(set)
        self._groups: dict[_Key, set[str]] = defaultdict(set)
        self._groups_by_root: dict[str, set[str]] = defaultdict(set)
        self._broader: dict[_Key, set[str]] = defaultdict(set)
        for name, entries in self.lists.items():
            for entry in entries:
                self._classes[self._key(entry)].add(name)
        for line in sections["synonyms"].strip().splitlines():
            equal, _, narrower = line.partition(">")
            for table, words in ((self._groups, equal), (self._broader, narrower)):
                for entry in _entries(words):
                    table[self._key(entry)].add(equal)
            for word in filter(str.isalpha, _entries(equal)):
                self._groups_by_root[_root(word)].add(equal)
        self._keys = {*self._classes, *self._groups, *self._broader}
        self._longest: dict[str, int] = {}
        for key in sorted(self._keys, key=len):
            first = self.stem(key[0].removesuffix("!")) if key[0].endswith("!") else key[0]
            self._longest[first] = len(key)

    def stem(self, word: str) -> str:
        """Without its inflection only, as an operator is no operation and a consumer no use."""
        return _stem(self.irregular.get(word, word))

    def has(self, word: str) -> bool:
        return not self._keys.isdisjoint(self._keys_of([word]))

    def look_up(self, words: Sequence[str], at: int) -> Sense:
        """The longest entry that starts at `at`, in words that are in lower case."""
        longest = min(self._longest.get(self.stem(words[at]), 1), len(words) - at)
        for length in range(longest, 0, -1):
            keys = self._keys_of(words[at : at + length])
            if not self._keys.isdisjoint(keys):
                break
        classes, groups, broader = (
            frozenset(name for key in keys for name in table.get(key, ()))
            for table in (self._classes, self._groups, self._broader)
        )
        if length > 1:
            # A phrase hides its words, unless it is only an operator, as "under construction" is.
            parts = [] if groups else [self.look_up([word], 0) for word in words[at : at + length]]
            meanings = groups | {" ".join(keys[0])}
            return Sense(
                length, classes, meanings, meanings.union(broader, *(p.implies for p in parts))
            )
        root = _root(self.irregular.get(words[at], words[at]))
        if not (groups or broader or classes):
            groups = frozenset(self._groups_by_root.get(root, ()))
        return Sense(length, classes, groups | {root}, groups | broader | {root})

    def _keys_of(self, words: Sequence[str]) -> tuple[_Key, _Key]:
        return tuple(map(self.stem, words)), tuple(f"{word}!" for word in words)

    def _key(self, entry: str) -> _Key:
        return self._keys_of(entry.removesuffix("!").split())[entry.endswith("!")]


@cache
def vocabulary() -> Vocabulary:
    source = files("spacy_factuality.claims").joinpath("data/words.txt")
    return Vocabulary(source.read_text("utf-8"))


def _entries(body: str) -> list[str]:
    return [entry for part in re.split(r"[,\n]", body) if (entry := part.strip())]


@lru_cache(maxsize=100_000)
def _stem(word: str) -> str:
    word = _INFLECTION.sub("", _in_american(word))
    return re.sub("y$", "i", _LOOSE_END.sub("", word))


@lru_cache(maxsize=100_000)
def _root(word: str) -> str:
    """The same for "install" and "installation"."""
    return _STEMMER.stemWord(_in_american(word))


def _in_american(word: str) -> str:
    word = unicodedata.normalize("NFKC", word)
    for pattern, american in _BRITISH:
        word = pattern.sub(american, word)
    return word
