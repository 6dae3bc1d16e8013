"""The factuality model, as `check` and `commitments` need it."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from spacy_factuality.annotate.annotator import Annotator
from spacy_factuality.annotate.records import Event

_BATCH_SENTENCES = 1_000


class EventFinder:
    def __init__(self, model_path: Path | None = None) -> None:
        self._model_path = model_path
        self._plain = Annotator(model_path, explain=False)

    @cached_property
    def _explaining(self) -> Annotator:
        return Annotator(self._model_path, explain=True)

    def __call__(self, texts: Sequence[str]) -> list[list[Event]]:
        return _events(self._plain, texts)

    def lowering_word(self, text: str, event_start: int) -> tuple[int, int] | None:
        """The word that does most to keep an event from being factual."""
        for event in _events(self._explaining, [text])[0]:
            if event.start == event_start:
                for cue in event.cues or ():
                    if cue.effect < 0:
                        return cue.start, cue.end
        return None


def _events(annotate: Annotator, texts: Sequence[str]) -> list[list[Event]]:
    return [
        [event for sentence in sentences for event in sentence.events]
        for start in range(0, len(texts), _BATCH_SENTENCES)
        for sentences in annotate(texts[start : start + _BATCH_SENTENCES])
    ]
