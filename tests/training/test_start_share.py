import pytest
import torch

from spacy_factuality import FactualityError
from spacy_factuality.model.storage import load_model
from spacy_factuality.networks.torch_network import module_of
from spacy_factuality.training.config import read_config
from spacy_factuality.training.run import train
from spacy_factuality.training.sources import Sources

STAGE = "[[stages]]\nsources = {{ uw = 1 }}\nlearning_rate = 0.05\nstart_share = {}\n"


def test_a_stage_ends_on_a_mean_with_the_starting_model(tiny_model, gold_data, tmp_path):
    def weights(model):
        return module_of(model.parts).state_dict()["head.hidden.weight"]

    def trained(share):
        (path := tmp_path / "config.toml").write_text(
            f"start_from = '{tiny_model}'\n" + STAGE.format(share)
        )
        return weights(train(read_config(path), tmp_path / str(share), Sources(gold_data)))

    start, alone, mixed = weights(load_model(tiny_model, torch=True)), trained(0), trained(0.25)
    assert not torch.allclose(start, alone, atol=0.01)
    assert torch.allclose(mixed, 0.25 * start + 0.75 * alone, atol=0.002)


def test_there_must_be_a_model_to_start_from(tmp_path):
    (path := tmp_path / "config.toml").write_text(STAGE.format(0.5))
    with pytest.raises(FactualityError, match="needs `start_from`"):
        read_config(path)
