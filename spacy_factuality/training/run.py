"""Trains a model from a config, stage by stage."""

import hashlib
import json
import time
from pathlib import Path
from typing import Any

import torch

from spacy_factuality.corpora.markup import read_marked
from spacy_factuality.evaluation.measures import score_marked
from spacy_factuality.io.files import replacing
from spacy_factuality.io.progress import say
from spacy_factuality.model.architectures import find_architecture
from spacy_factuality.model.model import Model
from spacy_factuality.model.storage import MANIFEST, load_model, save_model
from spacy_factuality.networks.torch_network import head_of, module_of
from spacy_factuality.text.errors import FactualityError
from spacy_factuality.text.scales import UNIFIED
from spacy_factuality.training.calibration import require_scikit_learn
from spacy_factuality.training.config import PACKAGED, Config, Stage
from spacy_factuality.training.device import choose_device, describe_device
from spacy_factuality.training.sources import Sources
from spacy_factuality.training.stage import BEST_EPOCH, CHECKPOINT, run_stage
from spacy_factuality.training.thresholds import best_thresholds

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
        module_of(model.parts).to(place)
        outcome = run_stage(model, config, number, sources, output)
        if share := config.stages[number].start_share:
            _mix_in(model, _new_model(config, lexicon), share)
        model.training["stages"].append(
            {
                "settings": config.stages[number].model_dump(),
                "hardware": describe_device(place),
                "minutes": round((time.monotonic() - started) / 60, 1),
            }
            | outcome
        )
        if not model.parts.reads_trees:  # the dev sentences have none
            low, high = best_thresholds(*score_marked(model, read_marked("dev.tsv")))
            model.thresholds = model.thresholds._replace(nonfactual=low, factual=high)
        save_model(model, output)
        _drop_checkpoint(output)
        # Go on from the stored precision, as a resumed run would.
        model = load_model(output, torch=True)
    _drop_checkpoint(output)
    if not config.start_from and model.thresholds.event != config.event_threshold:
        model.thresholds = model.thresholds._replace(event=config.event_threshold)
        save_model(model, output)
    return model


def _mix_in(model: Model, start: Model, share: float) -> None:
    """The mean of a model before and after training often beats both (Wortsman et al. 2022)."""
    weights = module_of(model.parts).state_dict()
    for name, old in module_of(start.parts).state_dict().items():
        if old.is_floating_point():
            weights[name].lerp_(old.to(weights[name].device), share)


def _new_model(config: Config, lexicon: Path | None) -> Model:
    torch.manual_seed(config.seed)
    if config.start_from:
        if lexicon:
            raise FactualityError("A model keeps its lexicon: drop --lexicon or `start_from`.")
        new = load_model(None if config.start_from == PACKAGED else config.start_from, torch=True)
        new.training = {"seed": config.seed, "stages": [], "started_from": new.training}
        return new
    architecture = find_architecture(config.architecture)
    settings = architecture.Settings(**config.network)
    parts = architecture.create(settings, len(config.scales), lexicon)
    new = Model(config.architecture, config.network, config.scales, config.default_scale, parts)
    new.finds_events = False
    new.training = {"seed": config.seed, "stages": []}
    return new


def _model_so_far(config: Config, output: Path, sources: Sources, lexicon: Path | None) -> Model:
    new = _new_model(config, lexicon)
    if config.kinds_and_sources and not new.kinds_and_sources:
        if not new.parts.has_event_output:
            raise FactualityError("A model that finds no events takes no `kinds_and_sources`.")
        head_of(module_of(new.parts)).add_tags()
        new.kinds_and_sources = True
    for stage in config.stages:
        for dataset in (*stage.keep_best, *stage.calibrate):
            new.column(dataset)  # refuses a scale that the model lacks
        if stage.calibrate:
            require_scikit_learn()
    if checksums := sources.check_examples(config):
        if UNIFIED not in new.scales:
            raise FactualityError("--examples are on the `unified` scale, which this model lacks.")
        new.training["examples"] = checksums
    if not (output / MANIFEST).exists():
        return new
    stored = load_model(output, torch=True)
    is_same = (_identity(stored), stored.kinds_and_sources) == (
        _identity(new),
        new.kinds_and_sources,
    )
    done = [Stage(**stage["settings"]) for stage in stored.training["stages"]]
    if not is_same or done != config.stages[: len(done)]:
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
    if (output / CHECKPOINT).exists() and path.exists():
        stored_number, (identity, stage) = json.loads(path.read_bytes())
        if stored_number < number:
            _drop_checkpoint(output)
        elif [identity, Stage(**stage).model_dump()] != settings:
            raise FactualityError(
                f"{output} holds an unfinished run with another config, lexicon or examples. Go "
                f"back to those, choose another --output, or remove {output / CHECKPOINT}."
            )
        else:
            say(f"Resuming from {output / CHECKPOINT}")
    else:
        _drop_checkpoint(output)
    with replacing(path) as scratch:
        scratch.write_text(json.dumps([number, settings]))


def _drop_checkpoint(output: Path) -> None:
    for name in (CHECKPOINT, BEST_EPOCH, _CHECKPOINT_SETTINGS):
        (output / name).unlink(missing_ok=True)
