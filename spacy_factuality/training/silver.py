"""A teacher's labels, made in shards so that a stopped run loses little."""

import hashlib
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from spacy_factuality.corpora.example import EVENT, HINTS, TAG_COLUMNS, Example, unknown_targets
from spacy_factuality.io.files import replacing
from spacy_factuality.io.progress import progress
from spacy_factuality.model.model import Model
from spacy_factuality.model.outputs import TAGS, Outputs
from spacy_factuality.text.scales import SCALES, UNIFIED
from spacy_factuality.training.hints import giving_hints, principal_hints

_LIKELY_EVENT = 0.15
_MAYBE_OPEN = 2.0  # a teacher learns kinds from open events alone
_STORED = ("scores", "hints", "event", *TAGS)  # a shard's columns
# `events="all"` and span heads ask about other words too, so the student sees a few.
_OTHER_WORDS_SHARE = 0.04
_COPULAS = frozenset(["is", "are", "was", "were", "be", "been", "being", "am", "'s", "'re", "'m"])


def label_sentences(
    teacher: Model, teacher_id: str, sentences: list[list[str]], folder: Path, shard_words: int
) -> list[Example]:
    """A shard is named for its teacher and its sentences, so a stale one is never read."""
    examples: list[Example] = []
    hints = principal_hints(teacher, sentences, folder / f"{teacher_id[:16]}.safetensors")
    with giving_hints(teacher, hints), progress("Labelling sentences", len(sentences)) as update:
        for shard in _shards(sentences, shard_words):
            name = hashlib.sha256(json.dumps([teacher_id, shard]).encode()).hexdigest()[:16]
            path = folder / f"{name}.npy"
            if not path.exists():
                outputs = _packed(teacher.predict(shard))
                with replacing(path) as scratch, scratch.open("wb") as file:
                    np.save(file, outputs)
            examples += _examples(teacher, shard, _unpacked(np.load(path), teacher), int(name, 16))
            update(len(examples), "")
    return examples


def take_gold_scales(examples: list[Example], others: list[Example]) -> None:
    """Replaces the scores on every scale but `unified` by another teacher's."""
    columns = [column for column, scale in enumerate(SCALES) if scale != UNIFIED]
    for example, other in zip(examples, others, strict=True):
        example.targets[:, columns] = other.targets[:, columns]


def _shards(sentences: list[list[str]], shard_words: int) -> Iterator[list[list[str]]]:
    start = words = 0
    for end, sentence in enumerate(sentences, 1):
        words += len(sentence)
        if words >= shard_words or end == len(sentences):
            yield sentences[start:end]
            start, words = end, 0


def _packed(outputs: Outputs[np.ndarray]) -> np.ndarray:
    arrays = (getattr(outputs, name) for name in _STORED)
    return np.hstack([array for array in arrays if array is not None]).astype(np.float16)


def _unpacked(packed: np.ndarray, teacher: Model) -> Outputs[np.ndarray]:
    widths = [len(teacher.scales), HINTS, 1, *(TAGS.values() if teacher.kinds_and_sources else ())]
    return Outputs(**dict(zip(_STORED, np.split(packed, np.cumsum(widths)[:-1], 1), strict=False)))


def _examples(
    teacher: Model, shard: list[list[str]], outputs: Outputs[np.ndarray], seed: int
) -> list[Example]:
    scored = np.array([word.lower() in _COPULAS for words in shard for word in words])
    scored |= outputs.event[:, 0] >= _LIKELY_EVENT
    scored |= np.random.default_rng(seed).random(len(scored)) < _OTHER_WORDS_SHARE
    targets = unknown_targets(len(scored), np.float16)
    for column, scale in enumerate(teacher.scales):
        targets[scored, SCALES.index(scale)] = outputs.scores[scored, column]
    if teacher.finds_events:
        targets[:, EVENT] = outputs.event[:, 0]
    is_open = scored & (abs(outputs.scores[:, teacher.column(None)]) < _MAYBE_OPEN)
    for name, words in {"kind": is_open, "side": scored, "phrase": slice(None)}.items():
        if teacher.kinds_and_sources:
            targets[words, TAG_COLUMNS[name]] = getattr(outputs, name)[words]
    ends = np.cumsum([len(words) for words in shard])[:-1]
    assert outputs.hints is not None
    return list(map(Example, shard, np.split(targets, ends), np.split(outputs.hints, ends)))
