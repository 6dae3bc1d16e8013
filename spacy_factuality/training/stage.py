"""One stage of training: from a config's sources to changed weights."""

from itertools import accumulate
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
import torch

from spacy_factuality.corpora.example import EVENT, HINTS, TAG_COLUMNS, Example
from spacy_factuality.io.progress import progress, say
from spacy_factuality.model.architectures import Encoder
from spacy_factuality.model.model import Model
from spacy_factuality.model.outputs import Outputs
from spacy_factuality.networks.torch_network import module_of
from spacy_factuality.text.batching import pad
from spacy_factuality.text.errors import FactualityError
from spacy_factuality.text.scales import SCALES
from spacy_factuality.text.trees import ParsedWords, scheme_of
from spacy_factuality.training.best_epoch import BestEpoch
from spacy_factuality.training.calibration import calibrate
from spacy_factuality.training.config import Config
from spacy_factuality.training.hiding import hiding_encoder
from spacy_factuality.training.hints import giving_hints, hint_layer
from spacy_factuality.training.loop import Batch, fit
from spacy_factuality.training.schedule import plan_epochs
from spacy_factuality.training.sources import Sources

CHECKPOINT = "checkpoint.safetensors"
BEST_EPOCH = "checkpoint-best.safetensors"


def run_stage(
    model: Model, config: Config, number: int, sources: Sources, folder: Path
) -> dict[str, Any]:
    """Gives what is worth recording beside the stage's settings."""
    stage, seed = config.stages[number], config.seed * 1000 + number
    examples = sources.load(stage, seed, trees=model.parts.reads_trees)
    if model.parts.reads_trees:
        _note_tree_schemes(model, examples)
    random = np.random.default_rng(seed)
    epochs = plan_epochs(stage, examples, model.parts.encoder.max_words, random)
    batches = [batch for epoch in epochs for batch in epoch]
    if not batches:
        raise FactualityError(f"Stage {number + 1} has no sentences. Raise its sources' shares.")
    if model.parts.has_event_output:
        model.finds_events |= any((e.targets[:, EVENT] == 0).any() for b in batches for e in b)
    model.calibration = {}
    title = f"Stage {number + 1} of {len(config.stages)}"
    say(f"{title}: {sum(len(e.words) for batch in batches for e in batch):,} words")

    best = None
    if stage.keep_best:
        best = BestEpoch(model, sources.data, stage.keep_best, folder / BEST_EPOCH)
    epoch_ending_at = {end: epoch for epoch, end in enumerate(accumulate(map(len, epochs)), 1)}
    if stage.head_only:
        for name, parameter in module_of(model.parts).named_parameters():
            parameter.requires_grad_(name.startswith("head."))
    encoder, chance = model.parts.encoder, Random()
    if stage.hidden_verbs or "made-up" in stage.sources:
        encoder = hiding_encoder(model, stage.hidden_verbs, chance)
        model.obeys_lexicon = True

    def batch_at(step: int) -> Batch:
        chance.seed(f"{seed} {step}")  # so that a resumed run hides the same verbs
        return _batch(model, encoder, batches[step], with_hints=bool(stage.hint_weight))

    losses: list[float] = []
    torch.manual_seed(seed)
    hints = hint_layer(model) if stage.hint_weight else None
    with giving_hints(model, hints), progress(title, len(batches)) as update:

        def on_step(done: int, loss: float) -> None:
            losses.append(loss)
            update(done, f"(loss {np.mean(losses[-50:]):.3f})")
            if best and done in epoch_ending_at:
                with giving_hints(model, None):
                    best.consider(epoch_ending_at[done])

        fit(
            module_of(model.parts),
            batch_at=batch_at,
            steps=len(batches),
            learning_rate=stage.learning_rate,
            head_learning_rate=stage.head_learning_rate,
            scale_weights=[stage.scale_weights.get(scale, 1.0) for scale in model.scales],
            huber_deltas=[stage.huber_deltas.get(scale, 1.0) for scale in model.scales],
            hint_weight=stage.hint_weight,
            constant_rate=stage.constant_rate,
            checkpoint=folder / CHECKPOINT,
            on_step=on_step,
        )
    outcome = {"best_epoch": best.restore()} if best else {}
    if stage.calibrate:
        calibrate(model, sources.data, stage.calibrate)
    return outcome


def _note_tree_schemes(model: Model, examples: dict[str, list[Example]]) -> None:
    for source, sentences in examples.items():
        if not all(isinstance(example.words, ParsedWords) for example in sentences):
            raise FactualityError(
                f"This model reads dependency trees, and the source `{source}` lacks some. Use "
                "CoNLL files with heads, or a linear model."
            )
    for scale in model.scales:
        column = SCALES.index(scale)
        labelled = (
            example.words
            for sentences in examples.values()
            for example in sentences
            if not np.isnan(example.targets[:, column]).all()
        )
        if scheme := scheme_of(labelled):
            model.tree_schemes[scale] = scheme


def _batch(model: Model, encoder: Encoder, examples: list[Example], *, with_hints: bool) -> Batch:
    lengths = np.array([len(example.words) for example in examples])

    def padded(rows: list[np.ndarray]) -> np.ndarray:
        return pad(np.concatenate(rows, dtype=np.float32), lengths, np.nan)

    known = padded([example.targets for example in examples])
    targets = Outputs(
        scores=known[..., [SCALES.index(scale) for scale in model.scales]],
        event=known[..., [EVENT]],
        **{name: known[..., columns] for name, columns in TAG_COLUMNS.items()},
    )
    if with_hints:
        hints = [
            np.full((len(e.words), HINTS), np.nan) if e.hints is None else e.hints for e in examples
        ]
        targets = targets._replace(hints=padded(hints))
    arrays = encoder([example.words for example in examples])
    if not model.parts.has_event_output:
        targets.event[:] = np.nan
        arrays["wanted"] = ~np.isnan(targets.scores)
    return arrays, targets
