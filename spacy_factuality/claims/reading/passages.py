"""From paragraphs to the sentences that can be evidence."""

import re
from collections.abc import Iterator, Sequence

from spacy_factuality.claims.reading.typography import Mender
from spacy_factuality.claims.records import Passage
from spacy_factuality.claims.vocabulary import vocabulary
from spacy_factuality.component.segments import Reader
from spacy_factuality.component.tokenizing import ForgetfulTokenizer
from spacy_factuality.readers.list_marks import ITEM_MARK

_MAX_SENTENCE_WORDS = 150  # a longer one is a table, or has lost its punctuation
_MAX_HEADING_WORDS = 6
_WORD = re.compile(r"[^\W\d]{2}")  # a chart leaves figures and single letters
_READ = Reader()


def passages_of(paragraphs: Sequence[Passage]) -> list[Passage]:
    """A list item comes with the words that lead into it, as "We plan to:" changes its sense."""
    mend = Mender(paragraph.text for paragraph in paragraphs)
    tokenize = ForgetfulTokenizer()
    passages: list[Passage] = []
    lead_in = ""
    for text, page, *_ in paragraphs:
        mark = ITEM_MARK.match(text)
        body = mend(text[mark.end() :] if mark else text)
        sentences = [Passage(sentence, page) for sentence in _sentences(body, tokenize)]
        if not sentences:
            continue
        if mark and lead_in:
            sentences[0] = sentences[0]._replace(text=f"{lead_in} {sentences[0].text}")
        elif not mark:
            lead_in = _as_lead_in(sentences[-1].text)
        passages += sentences
    return passages


def _sentences(text: str, tokenize: ForgetfulTokenizer) -> Iterator[str]:
    reading = _READ(tokenize(text))
    for _, _, own in reading.segments:
        for at in range(0, len(own), _MAX_SENTENCE_WORDS):
            start, end = reading.span(own[at : at + _MAX_SENTENCE_WORDS])
            if _WORD.search(text, start, end):
                yield text[start:end]


def _as_lead_in(text: str) -> str:
    if text.endswith(":"):
        return text
    words = text.lower().split()
    is_heading = len(words) <= _MAX_HEADING_WORDS and text[-1].isalnum()
    return f"{text}:" if is_heading and vocabulary().lists["goals"].intersection(words) else ""
