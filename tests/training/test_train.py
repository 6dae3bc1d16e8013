import json
import shutil

import pytest
import safetensors.torch
import spacy
import torch

from spacy_factuality.training import loop, stage


def weights(folder):
    return (folder / "weights.safetensors").read_bytes()


def test_a_trained_model_learns_and_loads_in_the_component(tiny_model):
    nlp = spacy.blank("en")
    nlp.add_pipe("factuality", config={"model_path": str(tiny_model)})
    assert nlp("Jo failed to pay.")[3]._.factuality < -2
    assert nlp("Jo managed to pay.")[3]._.factuality > 2


def test_a_killed_run_resumes_to_the_same_weights(
    factuality, tiny_config, gold_data, tiny_model, tmp_path, monkeypatch
):
    steps = []

    def watched_fit(network, *, batch_at, **settings):
        def watched(step):
            steps.append(step)
            if len(steps) == 6:
                raise RuntimeError("killed")
            return batch_at(step)

        loop.fit(network, batch_at=watched, **settings)

    monkeypatch.setattr(stage, "fit", watched_fit)
    monkeypatch.setattr(loop, "_CHECKPOINT_SECONDS", 0)
    options = ("--output", tmp_path / "model", "--data", gold_data, "--device", "cpu")
    with pytest.raises(RuntimeError, match="killed"):
        factuality("train", tiny_config, *options)

    other = tmp_path / "other.toml"
    other.write_text(tiny_config.read_text().replace("0.02", "0.01"))
    status, _, errors = factuality("train", other, *options)
    assert status == 1 and "unfinished run with another config" in errors

    assert factuality("train", tiny_config, *options)[0] == 0
    assert steps[:8] == [0, 1, 2, 3, 4, 5, 5, 6]
    assert weights(tmp_path / "model") == weights(tiny_model)
    assert not list((tmp_path / "model").glob("checkpoint*"))


def test_a_finished_model_takes_more_stages_but_no_other_config(
    factuality, tiny_config, gold_data, tiny_model, tmp_path
):
    folder = shutil.copytree(tiny_model, tmp_path / "model")
    config = tmp_path / "config.toml"
    config.write_text("seed = 5\n" + tiny_config.read_text())
    status, _, errors = factuality("train", config, "--output", folder, "--data", gold_data)
    assert status == 1 and "another config" in errors
    assert weights(folder) == weights(tiny_model)

    config.write_text(tiny_config.read_text() + "[[stages]]\nsources = { uw = 1 }")
    status, _, errors = factuality("train", config, "--output", folder, "--data", gold_data)
    assert status == 0 and "Stage 2" in errors and "Stage 1" not in errors
    assert len(json.loads((folder / "model.json").read_text())["training"]["stages"]) == 2


def test_a_head_only_stage_leaves_the_rest(
    factuality, tiny_config, gold_data, tiny_model, tmp_path
):
    folder, config = shutil.copytree(tiny_model, tmp_path / "model"), tmp_path / "config.toml"
    config.write_text(tiny_config.read_text() + "[[stages]]\nsources.uw = 1\nhead_only = true")
    assert factuality("train", config, "--output", folder, "--data", gold_data)[0] == 0
    before, after = (safetensors.torch.load(weights(each)) for each in (tiny_model, folder))
    changed = {name.split(".")[0] for name in before if not before[name].equal(after[name])}
    assert changed == {"head"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("epochs", "epoks", "epoks"),
        ("width = 16", "width = -1", "width"),
        ("uw = 1", "timebank = 1", "'timebank' is not one of uds-ih2"),
        ("uw = 1", "silver = 1", "run `distill`"),
        ("uw = 1", "rp = 1", "factuality download"),
        ('default_scale = "uw"', 'default_scale = "rp"', "must be one of `scales`"),
        ("[network]", "[network", "not TOML"),
    ],
)
def test_config_mistakes_are_named(factuality, tiny_config, gold_data, tmp_path, old, new, message):
    config = tmp_path / "config.toml"
    config.write_text(tiny_config.read_text().replace(old, new))
    status, _, errors = factuality("train", config, "--output", tmp_path, "--data", gold_data)
    assert status == 1 and message in errors


def test_cuda_is_refused_without_a_gpu(factuality, tiny_config, tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    status, _, errors = factuality("train", tiny_config, "--output", tmp_path, "--device", "cuda")
    assert status == 1 and "--device cpu" in errors
