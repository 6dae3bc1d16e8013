"""Texts in, sentences and events out, in one process."""

from collections.abc import Sequence
from pathlib import Path

from spacy_factuality.component import FactualityComponent
from spacy_factuality.documents.analysis import find_cues, sentences_of
from spacy_factuality.documents.plain_text import PlainText
from spacy_factuality.documents.records import Sentence
from spacy_factuality.documents.tokenizing import ForgetfulTokenizer


class Annotator:
    def __init__(self, model_path: Path | None, explain: bool) -> None:
        self._component = FactualityComponent(model_path=model_path, scale=None, events="auto")
        self._tokenize = ForgetfulTokenizer()
        self._explain = explain

    def __call__(self, texts: Sequence[str]) -> list[list[Sentence]]:
        plain = [PlainText(text) for text in texts]
        docs = list(self._component.pipe(self._tokenize(each.text) for each in plain))
        cues = find_cues(self._component, docs) if self._explain else [None] * len(docs)
        return [
            sentences_of(doc, doc_cues, each.original_span)
            for doc, doc_cues, each in zip(docs, cues, plain, strict=True)
        ]
