"""A Doc as a model reads it: normalised words, in sentences."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import compress, pairwise
from operator import add
from typing import Any, NamedTuple

from spacy.attrs import IDX, LENGTH, ORTH, SENT_START, SPACY
from spacy.tokens import Doc

from spacy_factuality.component.tokenizing import ForgetfulTokenizer
from spacy_factuality.text.edits import EditedText
from spacy_factuality.text.errors import FactualityError
from spacy_factuality.text.lines import AUTO, LINE_BREAKS, SPLIT, statements
from spacy_factuality.text.normalising import mending
from spacy_factuality.text.read_as import ReadAs
from spacy_factuality.text.sentences import split_sentences
from spacy_factuality.text.trees import ParsedWords

BULLET = "•"  # how every list marker is read
_LEAD_IN_WORDS = 60
# The spacing tells which way these face, and the splitter sees none.
_FACING = re.compile(r"""["'?]""")
_CURLED = {'"': "“”", "'": "‘’", "?": "¿?"}


class Segment(NamedTuple):
    """A sentence, with what is read beside it: a list item's lead-in, or a lead-in's first item."""

    indexes: list[int]  # among the reading's words
    words: list[str]
    own: range  # the sentence itself, among the reading's words


class Reading(NamedTuple):
    """Offsets are those of `text`, the Doc's own. The segments' own words tile `words`."""

    text: str
    words: list[str]
    starts: list[int]
    ends: list[int]
    segments: list[Segment]

    def span(self, words: range) -> tuple[int, int]:
        return self.starts[words[0]], self.ends[words[-1]]


class _Words(NamedTuple):
    """A Doc's tokens without those of white space."""

    text: str
    words: list[str]
    starts: list[int]
    ends: list[int]

    def extend(self, words: list[str], starts: list[int], ends: list[int], shift: int) -> None:
        self.words.extend(words)
        self.starts.extend(start + shift for start in starts)
        self.ends.extend(end + shift for end in ends)


class Reader:
    def __init__(self, line_breaks: str = AUTO, read_as: Mapping[str, str] | None = None) -> None:
        if line_breaks not in LINE_BREAKS:
            raise FactualityError(
                f"line_breaks is {line_breaks!r}. Use one of: {', '.join(LINE_BREAKS)}."
            )
        self._line_breaks = line_breaks
        self._read_as = ReadAs(read_as or {})
        self._tokenize = ForgetfulTokenizer()

    def __call__(
        self,
        doc: Doc,
        is_word: Callable[[str], bool] | None = None,
        *,
        trees: bool = False,
        own_boundaries: bool = True,
    ) -> Reading:
        """The Doc is not changed. With `trees`, a parsed Doc is read token by token."""
        given = read = _words_of(doc)
        starts, ends = given.starts, given.ends
        firsts = None
        if own_boundaries and doc.has_annotation("SENT_START"):
            marks = doc.to_array([IDX, SENT_START])
            firsts = marks[marks[:, 1] == 1, 0].tolist()
        if trees and doc.has_annotation("DEP"):
            return _parsed(doc, given, firsts or [])
        edits = mending(given.text, joins_lines=self._line_breaks != SPLIT, is_word=is_word)
        edited = EditedText(given.text, [*self._read_as.edits(given.text), *edits])
        has_merged_tokens = len(" ".join(given.words).split()) > len(given.words)
        if edited.is_edited or has_merged_tokens:
            # Merging may have joined words with no space between them too, so none is kept.
            kept = [] if has_merged_tokens else _untouched(given, edited)
            read, starts, ends = self._reread(given, edited, kept)
        boundaries = None if firsts is None else sorted({bisect_left(starts, f) for f in firsts})
        segments = list(self._segments(read, boundaries))
        return Reading(given.text, read.words, starts, ends, segments)

    def _reread(
        self, given: _Words, edited: EditedText, kept: Iterable[tuple[slice, int]]
    ) -> tuple[_Words, list[int], list[int]]:
        """Tokenizes what lies between the kept runs. Also gives offsets in the Doc's text."""
        read = _Words(edited.text, [], [], [])
        starts: list[int] = []
        ends: list[int] = []

        def tokenize_up_to(stop: int) -> None:
            at = read.ends[-1] if read.ends else 0
            if (stretch := edited.text[at:stop]).strip():
                _, words, new_starts, new_ends = _words_of(self._tokenize(stretch))
                read.extend(words, new_starts, new_ends, at)
                for start, end in zip(new_starts, new_ends, strict=True):
                    start, end = edited.original_span(at + start, at + end)
                    starts.append(start)
                    ends.append(end)

        for run, shift in kept:
            tokenize_up_to(given.starts[run.start] + shift)
            read.extend(given.words[run], given.starts[run], given.ends[run], shift)
            starts += given.starts[run]
            ends += given.ends[run]
        tokenize_up_to(len(edited.text))
        return read, starts, ends

    def _segments(self, read: _Words, boundaries: list[int] | None) -> Iterator[Segment]:
        found = statements(read.text, self._line_breaks)
        words = read.words
        edges = [0, *(bisect_left(read.starts, each.start) for each in found[1:]), len(words)]
        for first, each in zip(edges, found, strict=False):
            for index in range(first, bisect_left(read.starts, each.body)):
                # "•Fever" is one token.
                words[index] = read.text[each.body : read.ends[index]] or BULLET
        faced = _with_facing_marks(read) if boundaries is None else words
        sentences = [list(_sentences(faced, *pair, boundaries)) for pair in pairwise(edges)]
        lead_ins: list[list[int]] = []  # for each statement, the words that lead into it
        for number, (each, own) in enumerate(zip(found, sentences, strict=True)):
            lead_in = []
            if each.lead_in is not None and (leading := sentences[each.lead_in]):
                outer = lead_ins[each.lead_in] if len(leading) == 1 else []
                lead_in = [*outer, *leading[-1][-_LEAD_IN_WORDS:]][-_LEAD_IN_WORDS:]
            lead_ins.append(lead_in)
            leads = number + 1 < len(found) and found[number + 1].lead_in == number
            for sentence in own:
                before = lead_in if sentence is own[0] else []
                after = sentences[number + 1][:1] if leads and sentence is own[-1] else []
                if before or after:
                    indexes = [*before, *sentence, *(after[0] if after else ())]
                    yield Segment(indexes, [words[index] for index in indexes], sentence)
                else:
                    yield Segment(list(sentence), words[sentence.start : sentence.stop], sentence)


def _words_of(doc: Doc) -> _Words:
    # Several times faster than making each Token.
    hashes, spaces, starts, lengths = doc.to_array([ORTH, SPACY, IDX, LENGTH]).T.tolist()
    words: list[Any] = list(map(doc.vocab.strings.__getitem__, hashes))
    text = "".join(map(add, words, map(("", " ").__getitem__, spaces)))
    ends = list(map(add, starts, lengths))
    if all(kept := list(map(str.strip, words))):
        return _Words(text, words, starts, ends)
    return _Words(text, *(list(compress(each, kept)) for each in (words, starts, ends)))


def _untouched(given: _Words, edited: EditedText) -> Iterator[tuple[slice, int]]:
    """The runs of words that white space parts from every edit, and how far each has moved."""
    text, _, starts, ends = given
    for start, end, shift in edited.kept_pieces():
        first = bisect_right(starts, start) if start else 0
        stop = bisect_left(ends, end) if end < len(text) else len(ends)
        while 0 < first < stop and ends[first - 1] == starts[first]:
            first += 1
        while first < stop < len(ends) and ends[stop - 1] == starts[stop]:
            stop -= 1
        if first < stop:
            yield slice(first, stop), shift


def _sentences(words: list[str], start: int, end: int, given: list[int] | None) -> Iterator[range]:
    if given is None:
        for part in split_sentences(words[start:end]):
            yield range(start + part.start, start + part.stop)
    elif start < end:
        within = given[bisect_left(given, start + 1) : bisect_left(given, end)]
        yield from (range(*pair) for pair in pairwise([start, *within, end]))


def _parsed(doc: Doc, given: _Words, firsts: list[int]) -> Reading:
    tree = ParsedWords([t.text for t in doc], [t.head.i for t in doc], [t.dep_ for t in doc])
    tokens = [token.i for token in doc if token.text.strip()]
    boundaries = sorted({bisect_left(given.starts, first) for first in firsts})
    segments = [
        Segment(list(own), tree.select(tokens[own.start : own.stop]), own)
        for own in _sentences(given.words, 0, len(given.words), boundaries)
    ]
    return Reading(*given, segments)


def _with_facing_marks(read: _Words) -> list[str]:
    """An opening quote, and the "?" of "?sepsis", must not be taken for the end of a sentence."""
    text, faced = read.text, list(read.words)
    for found in _FACING.finditer(text):
        mark, at = found[0], found.start()
        index = bisect_left(read.starts, at)
        if index == len(faced) or read.starts[index] != at or faced[index] != mark:
            continue
        before, after = text[at - 1] if at else " ", text[at + 1 : at + 2] or " "
        if before.isspace() != after.isspace():
            faced[index] = _CURLED[mark][after.isspace()]
        elif mark == "?":
            faced[index] = "¿" if index and faced[index - 1] in (",", ":", ";", "(", "-") else mark
        elif not before.isspace():
            faced[index] = _CURLED[mark][not after.isalnum()]
    return faced
