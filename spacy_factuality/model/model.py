"""A trained model: words in, scores out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from spacy_factuality.model.architectures import Parts
from spacy_factuality.model.outputs import TAGS, Outputs
from spacy_factuality.text.batching import batches_by_length
from spacy_factuality.text.errors import FactualityError
from spacy_factuality.text.scales import MAX_SCORE, Thresholds
from spacy_factuality.text.sentences import windows

_BATCH_WORDS = 1024  # more falls out of the cache, and fewer leaves the CPU waiting


@dataclass
class Model:
    architecture: str
    settings: dict[str, Any]
    scales: list[str]
    default_scale: str
    parts: Parts
    thresholds: Thresholds = field(default_factory=Thresholds)
    finds_events: bool = True
    kinds_and_sources: bool = False
    obeys_lexicon: bool = False  # it was trained to read a verb by its signature alone
    training: dict[str, Any] = field(default_factory=dict)
    # By scale: the corners of a rising curve, as the network's scores and what they become.
    calibration: dict[str, list[list[float]]] = field(default_factory=dict)
    tree_schemes: dict[str, str] = field(default_factory=dict)  # by scale, as it was trained

    def column(self, scale: str | None) -> int:
        """Where `scores` has a scale; None is the default scale."""
        if scale is not None and scale not in self.scales:
            raise FactualityError(
                f"This model has no scale {scale!r}. Use one of: {', '.join(self.scales)}."
            )
        return self.scales.index(scale or self.default_scale)

    def predict(self, sentences: Sequence[Sequence[str]]) -> Outputs[np.ndarray]:
        """A row for each word, sentence after sentence."""
        encoder = self.parts.encoder
        # The words to read together; where those that count start among them, and how many.
        jobs: list[tuple[Sequence[str], int, int]] = []
        for words in sentences:
            if len(words) > encoder.max_words:
                jobs += (
                    (words[context.start : context.stop], kept.start - context.start, len(kept))
                    for context, kept in windows(len(words), encoder.max_words)
                )
            elif words:
                jobs.append((words, 0, len(words)))
        if not jobs:
            return Outputs(np.empty((0, len(self.scales))), np.empty((0, 1)))
        readings, *numbers = zip(*jobs, strict=True)
        firsts, counts = map(np.array, numbers)
        shifts = counts.cumsum() - counts - firsts  # from a place in a reading to a row
        logits: Outputs[np.ndarray] | None = None
        batches = batches_by_length(list(map(encoder.length, readings)), _BATCH_WORDS)
        # All first, as the network would push the encoder's tables out of the CPU's cache.
        inputs = [encoder([readings[index] for index in batch]) for batch in batches]
        for batch, padded in zip(batches, map(self.parts.network, inputs), strict=True):
            logits = logits or padded.each(lambda a: np.empty((counts.sum(), a.shape[-1]), a.dtype))
            places = np.arange(padded.event.shape[1]) - firsts[batch, None]
            job, place = ((places >= 0) & (places < counts[batch, None])).nonzero()
            rows = shifts[batch][job] + place
            for whole, part in zip(logits, padded, strict=True):
                if whole is not None and part is not None:
                    whole[rows] = part[job, place]
        assert logits is not None
        return self._from_logits(logits)

    def _from_logits(self, logits: Outputs[np.ndarray]) -> Outputs[np.ndarray]:
        scores = logits.scores.clip(-MAX_SCORE, MAX_SCORE)
        for scale, (raw, adjusted) in self.calibration.items():
            column = self.column(scale)
            scores[:, column] = np.interp(scores[:, column], raw, adjusted)
        tags = {name: _softmax(getattr(logits, name)) for name in TAGS if self.kinds_and_sources}
        return logits._replace(scores=scores, event=(1 + np.tanh(logits.event / 2)) / 2, **tags)


def _softmax(logits: np.ndarray) -> np.ndarray:
    # NumPy reduces along a long axis several times as fast as along a short one.
    columns = np.ascontiguousarray(logits.T)
    powers = np.exp(columns - columns.max(0))
    return (powers / powers.sum(0)).T
