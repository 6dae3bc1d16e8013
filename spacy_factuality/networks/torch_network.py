"""A torch module as a model's network."""

import os
from collections.abc import Callable, Mapping

import numpy as np
import safetensors.torch
import torch
from torch import nn

from spacy_factuality.model.architectures import Parts
from spacy_factuality.model.outputs import Outputs, has_tags
from spacy_factuality.networks.head import RegressionHead

_IMPORTED_IN = os.getpid()


class TorchNetwork:
    def __init__(
        self,
        build: Callable[[], nn.Module],
        weights: Mapping[str, np.ndarray] | None,
        stored_as: torch.dtype,
    ) -> None:
        _guard_against_fork()
        self._stored_as = stored_as
        # Random values that are about to be replaced should not move the user's generator.
        with torch.random.fork_rng(devices=[], enabled=weights is not None):
            self.module = build()
            if weights is None:
                return
            if has_tags(weights):
                head_of(self.module).add_tags()
        self.module.load_state_dict({name: torch.tensor(a) for name, a in weights.items()})

    def weights(self) -> bytes:
        tensors = self.module.state_dict().items()
        return safetensors.torch.save(
            {name: tensor.to("cpu", self._stored_as).contiguous() for name, tensor in tensors}
        )

    def __call__(self, arrays: Mapping[str, np.ndarray]) -> Outputs[np.ndarray]:
        _guard_against_fork()
        if self.module.training:
            self.module.eval()
        device = next(self.module.parameters()).device
        with torch.inference_mode():
            outputs = self.module(**{k: torch.from_numpy(a).to(device) for k, a in arrays.items()})
        return outputs.each(lambda tensor: tensor.cpu().numpy())

    def move_to_gpu(self, number: int) -> None:
        if torch.cuda.is_available():
            self.module.to(torch.device("cuda", number))


def module_of(parts: Parts) -> nn.Module:
    """For a model that was created, or loaded with `torch=True`."""
    assert isinstance(parts.network, TorchNetwork)
    return parts.network.module


def head_of(module: nn.Module) -> RegressionHead:
    head = module.get_submodule("head")
    assert isinstance(head, RegressionHead)
    return head


def _guard_against_fork() -> None:
    # OpenMP's threads do not survive a fork, and a worker would wait for them for ever.
    if os.getpid() != _IMPORTED_IN and torch.get_num_threads() > 1:
        torch.set_num_threads(1)
