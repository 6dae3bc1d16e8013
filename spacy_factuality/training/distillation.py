"""Distillation: a teacher labels text, and a student learns from its labels."""

import hashlib
import json
from itertools import islice
from pathlib import Path

import lexicons
from spacy_factuality.corpora.example import Example
from spacy_factuality.corpora.gold import gold_examples, read_gold
from spacy_factuality.corpora.labelled import english
from spacy_factuality.corpora.labelled_prose import labelled_prose
from spacy_factuality.corpora.markup import EVALUATION_FILES, read_marked
from spacy_factuality.corpora.prose import select_sentences, sentence_key
from spacy_factuality.io.progress import say
from spacy_factuality.model.model import Model
from spacy_factuality.model.storage import MANIFEST, load_model, save_model
from spacy_factuality.networks.torch_network import head_of, module_of
from spacy_factuality.text.errors import FactualityError
from spacy_factuality.text.scales import DATASETS
from spacy_factuality.training.config import Config, Distillation, read_config
from spacy_factuality.training.device import choose_device
from spacy_factuality.training.generator.edits import negate_trigger
from spacy_factuality.training.generator.generator import Generator
from spacy_factuality.training.generator.phrases import lift_phrases
from spacy_factuality.training.int8 import use_int8
from spacy_factuality.training.run import train
from spacy_factuality.training.silver import label_sentences, take_gold_scales
from spacy_factuality.training.sources import Sources


def distill(
    config_path: Path,
    output: Path,
    *,
    text: Path | None = None,
    teacher: Path | None = None,
    data: Path | None = None,
    lexicon: Path | None = None,
    device: str = "auto",
) -> Model:
    """Writes the student to `output`, and keeps what is worth resuming from in `output`/work."""
    config = read_config(config_path)
    if config.distill is None:
        raise FactualityError(f"{config_path} has no [distill] table. Add one, or run `train`.")
    sources = Sources(data, text=text)
    groups = sentences_to_label(config.distill, text, sources.data, config.seed)
    teacher = teacher or config_path.parent / config.distill.teacher
    work, gold_teacher = output / "work", None
    if teacher.suffix == ".toml":
        say(f"Training the teacher of {teacher}")
        teacher, gold_teacher = _train_teachers(
            read_config(teacher), config.distill.gold_stages, work, sources, device
        )
    sources.silver = _label(teacher, groups, work / "labels", config.distill, device)
    if gold_teacher:
        labels = _label(gold_teacher, groups, work / "labels", config.distill, device)
        take_gold_scales(sources.silver, labels)
    return train(config, output, sources, lexicon=lexicon, device=device)


def _train_teachers(
    config: Config, gold_stages: int, work: Path, sources: Sources, device: str
) -> tuple[Path, Path | None]:
    """The teacher, and a copy of it after `gold_stages`: later stages blur the gold scales."""
    last, early = work / "teacher", work / "gold-teacher"
    if gold_stages:
        stages = config.stages[:gold_stages]
        train(config.model_copy(update={"stages": stages}), early, sources, device=device)
        if not (last / MANIFEST).exists():
            save_model(load_model(early, torch=True), last)
    train(config, last, sources, device=device)
    return last, early if gold_stages else None


def sentences_to_label(
    settings: Distillation, text: Path | None, data: Path, seed: int
) -> list[list[list[str]]]:
    """Gold training sentences, verb probes, and sampled and edited text, less evaluation ones."""
    held_out = _keys_to_skip(data, text)
    gold = [example.words for name in settings.gold for example in gold_examples(data, name)]
    generator = Generator(lift_phrases(gold), seed)
    probes = [[word.text for word in generator.words("probe")] for _ in range(settings.probes)]
    groups = [gold, probes]
    if text is None:
        say("No --text folder was given, so the teacher labels only gold sentences and probes.")
    else:
        say(f"Choosing sentences from {text}")
        sampled = select_sentences(text, settings.words, seed, held_out, settings.weights)
        prose = [[token.text for token in english().make_doc(sentence)] for sentence in sampled]
        negated = filter(None, (negate_trigger(words, lexicons.load()) for words in prose))
        groups += [list(islice(negated, settings.negated)), prose]
    return [[s for s in group if sentence_key("".join(s)) not in held_out] for group in groups]


def _keys_to_skip(data: Path, text: Path | None) -> set[str]:
    """The evaluation sentences, and those that have better labels than a teacher's."""
    texts = [sentence.text for name in EVALUATION_FILES for sentence in read_marked(name)]
    for split in ("train", "dev", "test") if text else ():
        texts += [s.text for s in labelled_prose(split, text or data, data, strict=False)]
    for dataset in DATASETS:
        for split in ("dev", "test"):
            if (data / dataset / f"{split}.jsonl").exists():
                texts += ["".join(row.words) for row in read_gold(data, dataset, split)]
    return set(map(sentence_key, texts))


def _label(
    teacher: Path, groups: list[list[list[str]]], shards: Path, settings: Distillation, device: str
) -> list[Example]:
    model = load_model(teacher, torch=True)
    if not model.parts.has_event_output:
        raise FactualityError(f"{teacher} finds no events, so it cannot teach. Use a transformer.")
    place = choose_device(device)
    network = module_of(model.parts).to(place)
    if settings.int8 and place.type == "cpu":
        for body in (part for part in network.children() if part is not head_of(network)):
            use_int8(body)
    checksums = json.dumps(json.loads((teacher / MANIFEST).read_bytes())["sha256"], sort_keys=True)
    name = hashlib.sha256(checksums.encode()).hexdigest()
    return [
        e
        for group in filter(None, groups)
        for e in label_sentences(model, name, group, shards, settings.shard_words)
    ]
