"""Trains a model from a config, stage by stage."""

import hashlib
import json
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch

from spacy_factuality.architectures import find_architecture
from spacy_factuality.batching import pad
from spacy_factuality.corpora.example import EVENT, HINTS, OUTPUTS, Example
from spacy_factuality.errors import FactualityError
from spacy_factuality.evaluation import score_marked
from spacy_factuality.files import replacing
from spacy_factuality.model import Model
from spacy_factuality.progress import progress, say
from spacy_factuality.scales import UNIFIED
from spacy_factuality.storage import MANIFEST, load_model, save_model
from spacy_factuality.training.config import PACKAGED, Config, Stage
from spacy_factuality.training.device import choose_device, describe_device
from spacy_factuality.training.hints import giving_hints, hint_layer
from spacy_factuality.training.loop import Batch, fit
from spacy_factuality.training.schedule import plan_epochs
from spacy_factuality.training.sources import Sources
from spacy_factuality.training.thresholds import best_thresholds
from spacy_factuality.unified.markup import read_marked

_CHECKPOINT = "checkpoint.safetensors"
_CHECKPOINT_SETTINGS = "checkpoint.json"


def train(
    config: Config,
    output: Path,
    sources: Sources,
    *,
    lexicon: Path | None = None,
    device: str = "auto",
) -> Model:
    """Writes a model to `output` after each stage. Run again, it does only what is left."""
    place = choose_device(device)
    model = _model_so_far(config, output, sources, lexicon)
    for number in range(len(model.training["stages"]), len(config.stages)):
        _claim_checkpoint(output, config, number, model)
        started = time.monotonic()
        model.parts.network.to(place)
        _run_stage(model, config, number, sources, output / _CHECKPOINT)
        model.training["stages"].append(
            {
                "settings": config.stages[number].model_dump(),
                "hardware": describe_device(place),
                "minutes": round((time.monotonic() - started) / 60, 1),
            }
        )
        low, high = best_thresholds(*score_marked(model, read_marked("dev.tsv")))
        model.thresholds = model.thresholds._replace(nonfactual=low, factual=high)
        save_model(model, output)
        _drop_checkpoint(output)
        # Go on from the stored precision, as a resumed run would.
        model = load_model(output)
    _drop_checkpoint(output)
    if not config.start_from and model.thresholds.event != config.event_threshold:
        model.thresholds = model.thresholds._replace(event=config.event_threshold)
        save_model(model, output)
    return model


def _new_model(config: Config, lexicon: Path | None) -> Model:
    if config.start_from:
        if lexicon:
            raise FactualityError("A model keeps its lexicon: drop --lexicon or `start_from`.")
        new = load_model(None if config.start_from == PACKAGED else config.start_from)
        new.training = {"seed": config.seed, "stages": [], "started_from": new.training}
        return new
    torch.manual_seed(config.seed)
    architecture = find_architecture(config.architecture)
    settings = architecture.Settings(**config.network)
    parts = architecture.create(settings, len(config.scales), lexicon)
    new = Model(config.architecture, config.network, config.scales, config.default_scale, parts)
    new.finds_events = False
    new.training = {"seed": config.seed, "stages": []}
    return new


def _model_so_far(config: Config, output: Path, sources: Sources, lexicon: Path | None) -> Model:
    new = _new_model(config, lexicon)
    if checksums := sources.check_examples(config):
        if UNIFIED not in new.scales:
            raise FactualityError("--examples are on the `unified` scale, which this model lacks.")
        new.training["examples"] = checksums
    if not (output / MANIFEST).exists():
        return new
    stored = load_model(output)
    done = [Stage(**stage["settings"]) for stage in stored.training["stages"]]
    if _identity(stored) != _identity(new) or done != config.stages[: len(done)]:
        raise FactualityError(
            f"{output} holds a model trained with another config, lexicon or examples. Choose "
            "another --output, or remove that folder."
        )
    return stored


def _identity(model: Model) -> list[Any]:
    lexicon = hashlib.sha256(model.parts.files.get("lexicon.json", b"")).hexdigest()
    start = [model.training.get(key) for key in ("seed", "started_from", "examples")]
    return [model.architecture, model.settings, model.scales, model.default_scale, start, lexicon]


def _claim_checkpoint(output: Path, config: Config, number: int, model: Model) -> None:
    """Refuses a checkpoint that other settings left; one from a finished stage is dropped."""
    settings = [_identity(model), config.stages[number].model_dump()]
    path = output / _CHECKPOINT_SETTINGS
    if (output / _CHECKPOINT).exists() and path.exists():
        stored_number, stored_settings = json.loads(path.read_bytes())
        if stored_number < number:
            _drop_checkpoint(output)
        elif stored_settings != settings:
            raise FactualityError(
                f"{output} holds an unfinished run with another config, lexicon or examples. Go "
                f"back to those, choose another --output, or remove {output / _CHECKPOINT}."
            )
        else:
            say(f"Resuming from {output / _CHECKPOINT}")
    with replacing(path) as scratch:
        scratch.write_text(json.dumps([number, settings]))


def _drop_checkpoint(output: Path) -> None:
    for name in (_CHECKPOINT, _CHECKPOINT_SETTINGS):
        (output / name).unlink(missing_ok=True)


def _run_stage(
    model: Model, config: Config, number: int, sources: Sources, checkpoint: Path
) -> None:
    stage, seed = config.stages[number], config.seed * 1000 + number
    encoder = model.parts.encoder
    examples = sources.load(stage, seed)
    epochs = plan_epochs(stage, examples, encoder.max_words, np.random.default_rng(seed))
    batches = [batch for epoch in epochs for batch in epoch]
    if not batches:
        raise FactualityError(f"Stage {number + 1} has no sentences. Raise its sources' shares.")
    model.finds_events |= any((e.targets[:, EVENT] == 0).any() for b in batches for e in b)
    columns = [OUTPUTS.index(scale) for scale in model.scales]
    title = f"Stage {number + 1} of {len(config.stages)}"
    say(f"{title}: {sum(len(e.words) for batch in batches for e in batch):,} words")

    def batch_at(step: int) -> Batch:
        sentences = [example.words for example in batches[step]]
        targets = np.concatenate(
            [_targets(e, columns, stage.hint_weight > 0) for e in batches[step]]
        )
        lengths = np.array([len(words) for words in sentences])
        return encoder(sentences), pad(targets.astype(np.float32), lengths, np.nan)

    losses: list[float] = []
    torch.manual_seed(seed)
    hints = hint_layer(model) if stage.hint_weight else None
    with giving_hints(model, hints), progress(title, len(batches)) as update:

        def on_step(done: int, loss: float) -> None:
            losses.append(loss)
            update(done, f"(loss {np.mean(losses[-50:]):.3f})")

        fit(
            model.parts.network,
            batch_at=batch_at,
            steps=len(batches),
            learning_rate=stage.learning_rate,
            scale_weights=[stage.scale_weights.get(scale, 1.0) for scale in model.scales],
            hint_weight=stage.hint_weight,
            checkpoint=checkpoint,
            on_step=on_step,
        )


def _targets(example: Example, columns: list[int], with_hints: bool) -> np.ndarray:
    """Laid out as the network's outputs are."""
    hints = example.hints if with_hints else None
    if hints is None:
        hints = np.full((len(example.words), HINTS * with_hints), np.nan, np.float32)
    return np.hstack([example.targets[:, columns], hints, example.targets[:, [EVENT]]])
