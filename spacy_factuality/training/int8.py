"""A teacher's matrix products in 8-bit integers, which label text faster on some CPUs."""

import torch
from torch import Tensor, nn


def cpu_has_int8() -> bool:
    """Without VNNI instructions, integers are slower than floats."""
    # Older releases of torch cannot tell.
    capabilities = torch.cpu.get_capabilities() if hasattr(torch.cpu, "get_capabilities") else {}
    return bool(capabilities.get("avx512_vnni"))


def _rounded(rows: Tensor) -> tuple[Tensor, Tensor]:
    """A scale for each row: one for a whole batch would drown most words in a few outliers."""
    scales = rows.abs().amax(1, keepdim=True).clamp_(min=1e-6) / 127
    return (rows / scales).round_().to(torch.int8), scales


class _Int8Linear(nn.Module):
    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        weight, scales = _rounded(layer.weight.detach())
        self.weight, self.scales, self.bias = weight.T, scales.flatten(), layer.bias.detach()

    def forward(self, states: Tensor) -> Tensor:
        rows, scales = _rounded(states.flatten(0, -2))
        products = torch._int_mm(rows, self.weight).float().mul_(scales)
        return torch.addcmul(self.bias, products, self.scales).unflatten(0, states.shape[:-1])


def use_int8(network: nn.Module) -> None:
    """For inference only."""
    for module in list(network.modules()):
        for name, child in module.named_children():
            if isinstance(child, nn.Linear):
                setattr(module, name, _Int8Linear(child))
