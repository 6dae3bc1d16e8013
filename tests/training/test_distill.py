import json
import re
from pathlib import Path

import numpy as np
import pytest
import spacy
import torch
from tokenizers import pre_tokenizers

from spacy_factuality.model.model import Model
from spacy_factuality.model.storage import load_model
from spacy_factuality.networks.transformer.network import TransformerNetwork
from spacy_factuality.text.scales import SCALES
from spacy_factuality.training import distillation
from spacy_factuality.training.config import read_config
from spacy_factuality.training.int8 import use_int8
from spacy_factuality.training.thresholds import best_thresholds

CONFIGS = Path(__file__).parents[2] / "configs"


@pytest.fixture
def student_config(tiny_config, tmp_path):
    path = tmp_path / "student.toml"
    stages = tiny_config.read_text().replace("uds-ih2 = 1, uw = 1", "silver = 2")
    path.write_text(
        stages
        + 'hint_weight = 1\n[distill]\nteacher = "teacher.toml"\nshard_words = 50\nint8 = true\n'
    )
    return path


@pytest.fixture
def text(tmp_path):
    (tmp_path / "text").mkdir()
    sentences = [
        f"{name} {trigger} to {verb}."
        for name in ("Jo", "Sam", "We", "They")
        for trigger in ("failed", "managed")
        for verb in ("run", "eat", "vote", "sign", "swim")
    ]
    (tmp_path / "text" / "a.txt").write_text(" ".join(sentences))
    return tmp_path / "text"


def test_a_student_learns_from_resumable_shards(
    factuality, student_config, tiny_model, gold_data, text, tmp_path, monkeypatch
):
    shards, predict = [], Model.predict

    def dies_once(model, sentences):
        if len(sentences) > 1:
            shards.append(sentences)
        if len(shards) == 3:
            raise RuntimeError("killed")
        return predict(model, sentences)

    monkeypatch.setattr(Model, "predict", dies_once)
    output = tmp_path / "student"
    options = ("--teacher", tiny_model, "--data", gold_data, "--text", text, "--output", output)
    with pytest.raises(RuntimeError, match="killed"):
        factuality("distill", student_config, *options)
    assert factuality("distill", student_config, *options)[0] == 0
    assert shards[3] == shards[2] and shards.count(shards[0]) == 1
    # "swim" is the test split's verb.
    assert not any("swim" in words for shard in shards[:5] for words in shard)
    outputs = load_model(output).predict([["Jo", "failed", "to", "go", "."]])
    assert outputs.scores[3, 0] < -1 and outputs.event[3, 0] > 0.5 > outputs.event[0, 0]


def test_the_gold_scales_come_from_the_teachers_early_stages(
    student_config, tiny_config, gold_data, text, tmp_path, monkeypatch
):
    later = "[[stages]]\nsources = { uw = 1 }\nepochs = 3\nlearning_rate = 0.05\n"
    teacher = re.sub(r"scales = \[", 'scales = ["unified", ', tiny_config.read_text())
    (tmp_path / "teacher.toml").write_text(teacher + later)
    student_config.write_text(student_config.read_text() + "gold_stages = 1")
    silver, train = [], distillation.train

    def teachers_only(config, output, sources, **options):
        return silver.extend(sources.silver) if config.distill else train(config, output, sources)

    monkeypatch.setattr(distillation, "train", teachers_only)
    monkeypatch.setattr(distillation, "use_int8", lambda network: None)
    distillation.distill(student_config, tmp_path / "student", text=text, data=gold_data)
    words, targets = silver[0].words, silver[0].targets
    for scale, name in (("uw", "gold-teacher"), ("unified", "teacher")):
        taught = targets[:, SCALES.index(scale)]
        known = ~np.isnan(taught)
        agreeing = [
            path.name
            for path in (tmp_path / "student" / "work").glob("*teacher")
            for model in [load_model(path)]
            if np.allclose(
                model.predict([words]).scores[known, model.column(scale)], taught[known], atol=0.005
            )
        ]
        assert agreeing == [name]


def test_a_transformer_teacher_is_trained_and_is_a_model_like_any_other(
    factuality, student_config, gold_data, text, tmp_path
):
    transformers = pytest.importorskip("transformers", reason="needs the train extra")
    pieces = [
        "<s>",
        "<pad>",
        "</s>",
        "<unk>",
        "<mask>",
        *sorted(pre_tokenizers.ByteLevel.alphabet()),
    ]
    pretrained = tmp_path / "roberta"
    sizes = {"hidden_size": 16, "num_attention_heads": 2, "intermediate_size": 16}
    config = transformers.RobertaConfig(
        vocab_size=len(pieces), num_hidden_layers=1, max_position_embeddings=514, **sizes
    )
    transformers.RobertaModel(config).save_pretrained(pretrained)
    (pretrained / "vocab.json").write_text(json.dumps({p: i for i, p in enumerate(pieces)}))
    (pretrained / "merges.txt").write_text("#version: 0.2\n")
    (tmp_path / "teacher.toml").write_text(
        f"""
        architecture = "transformer"
        scales = ["uw"]
        default_scale = "uw"
        network = {{ pretrained = '{pretrained}', frozen_layers = 0 }}
        stages = [{{ sources = {{ uw = 1 }}, epochs = 3 }}]
        """
    )
    student_config.write_text(student_config.read_text() + 'gold = ["uw", "uds-ih2"]')
    options = ("--data", gold_data, "--text", text, "--output", tmp_path / "student")
    assert factuality("distill", student_config, *options)[0] == 0

    nlp = spacy.blank("en")
    settings = {"model_path": str(tmp_path / "student" / "work" / "teacher"), "events": "all"}
    nlp.add_pipe("factuality", config=settings)
    texts = ["Jo failed to swim.", "unpunctuated " * 300]
    for doc, single in zip(nlp.pipe(texts), map(nlp, texts), strict=True):
        assert np.allclose(*([t._.factuality for t in each] for each in (doc, single)), atol=1e-4)


def test_integers_keep_a_small_word_beside_an_outlier():
    torch.manual_seed(0)
    network = torch.nn.Sequential(torch.nn.Linear(64, 32))
    states = torch.randn(2, 20, 64)
    states[0, 0] *= 1000
    exact = network(states)
    use_int8(network)
    errors = (network(states) - exact).norm(dim=-1) / exact.norm(dim=-1)
    assert 0 < errors.max() < 0.03


def test_thresholds_separate_the_labels():
    labels = ["nonfactual", "uncertain", "uncertain", "factual"]
    low, high = best_thresholds(labels, [-0.45, -0.35, 1.95, 2.05])
    assert (low, high) == (-0.4, 2.0)


def test_one_stray_score_does_not_move_a_threshold():
    labels = ["nonfactual", "uncertain", "factual"] * 100 + ["nonfactual"]
    assert best_thresholds(labels, [-3, 0, 3] * 100 + [-0.3]) == (-1.5, 1.5)


def test_cutting_debertas_table_of_positions_changes_nothing():
    transformers = pytest.importorskip("transformers", reason="needs the train extra")
    sizes = {"hidden_size": 16, "num_attention_heads": 2, "intermediate_size": 16, "vocab_size": 9}
    config = transformers.DebertaV2Config(
        num_hidden_layers=2,
        relative_attention=True,
        position_buckets=32,
        pos_att_type=["p2c", "c2p"],
        initializer_range=0.5,
        **sizes,
    )
    torch.manual_seed(0)
    body = transformers.DebertaV2Model(config).eval()
    batches = [torch.randint(9, (2, length)) for length in (3, 20, 50, 5)]
    whole = [body(pieces).last_hidden_state for pieces in batches]
    TransformerNetwork(body=body, scales=1, frozen_layers=0)
    for pieces, expected in zip(batches, whole, strict=True):
        assert torch.allclose(body(pieces).last_hidden_state, expected, atol=1e-4)


@pytest.mark.parametrize("path", sorted(CONFIGS.glob("*.toml")), ids=lambda path: path.stem)
def test_the_projects_configs_are_valid(path):
    assert read_config(path).stages
