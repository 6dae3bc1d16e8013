"""Gradient descent over prepared arrays, with a checkpoint to resume from."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import safetensors.torch
import torch
from torch import Tensor, nn
from torch.nn import functional

from spacy_factuality.io.files import replacing
from spacy_factuality.model.outputs import Outputs

Targets = TypeVar("Targets")
Inputs = dict[str, np.ndarray]
Batch = tuple[Inputs, Outputs[np.ndarray]]  # a target is NaN where it is unknown

_WARMUP_SHARE = 0.05
_CHECKPOINT_SECONDS = 120.0
_EVENT_WEIGHT = 0.5
_TAG_WEIGHTS = {"kind": 0.4, "side": 0.4, "phrase": 0.4}


def factuality_loss(
    outputs: Outputs[Tensor],
    targets: Outputs[Tensor],
    scale_weights: Tensor,
    hint_weight: float = 0,
    deltas: Tensor | float = 1,
) -> Tensor:
    """Huber loss (delta 1 in Rudinger et al. 2018) on scores and hints, log loss on the rest.

    It is summed over words. A word with targets on many scales weighs as much as a word with one.
    """

    def known_errors(loss: Callable[..., Tensor], name: str) -> Tensor:
        wanted = getattr(targets, name)
        return loss(getattr(outputs, name), wanted.nan_to_num(), reduction="none") * ~wanted.isnan()

    def huber(found: Tensor, wanted: Tensor, reduction: str) -> Tensor:
        return deltas**2 * functional.huber_loss(found / deltas, wanted / deltas, reduction)

    weights = ~targets.scores.isnan() * scale_weights
    weights = weights / weights.sum(-1, keepdim=True).clamp(min=1e-6)
    total = (known_errors(huber, "scores") * weights).sum()
    total += (
        _EVENT_WEIGHT * known_errors(functional.binary_cross_entropy_with_logits, "event").sum()
    )
    if outputs.hints is not None:
        total += hint_weight * known_errors(functional.huber_loss, "hints").mean(-1).sum()
    for name, weight in _TAG_WEIGHTS.items():
        if (logits := getattr(outputs, name)) is not None:
            total -= weight * (getattr(targets, name).nan_to_num() * logits.log_softmax(-1)).sum()
    return total


def fit(
    network: nn.Module,
    *,
    batch_at: Callable[[int], Batch],
    steps: int,
    learning_rate: float,
    head_learning_rate: float | None,
    scale_weights: list[float],
    huber_deltas: list[float],
    hint_weight: float,
    constant_rate: bool,
    checkpoint: Path,
    on_step: Callable[[int, float], None],
) -> None:
    """Trains with AdamW, warming up and then decaying to zero. Resumes if `checkpoint` exists."""
    device = next(network.parameters()).device
    groups: dict[float, list[Tensor]] = {}  # by their rate, as a share of `learning_rate`
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            own_rate = head_learning_rate if name.startswith("head.") else None
            groups.setdefault((own_rate or learning_rate) / learning_rate, []).append(parameter)
    optimizer = torch.optim.AdamW(
        [{"params": each, "share": share} for share, each in groups.items()],
        betas=(0.9, 0.98),
        fused=True,
    )
    weights = torch.tensor(scale_weights, device=device)
    deltas = torch.tensor(huber_deltas, device=device)

    def rate_at(step: int) -> float:
        warmth = (step + 1) / max(_WARMUP_SHARE * steps, 1)
        return learning_rate * (1 if constant_rate else min(warmth, 1 - step / steps))

    def loss_of(outputs: Outputs[Tensor], targets: Outputs[np.ndarray]) -> Tensor:
        wanted = targets.each(lambda array: torch.from_numpy(array).to(device))
        scored_words = int((~np.isnan(targets.scores)).any(-1).sum())
        loss = factuality_loss(outputs.each(Tensor.float), wanted, weights, hint_weight, deltas)
        return loss / max(scored_words, 1)

    descend(
        network,
        optimizer,
        batch_at=batch_at,
        rate_at=rate_at,
        loss_of=loss_of,
        steps=steps,
        checkpoint=checkpoint,
        on_step=on_step,
    )


def descend(
    network: nn.Module,
    optimizer: torch.optim.Optimizer,
    *,
    batch_at: Callable[[int], tuple[Inputs, Targets]],
    rate_at: Callable[[int], float],
    loss_of: Callable[[Any, Targets], Tensor],
    steps: int,
    checkpoint: Path,
    on_step: Callable[[int, float], None],
) -> None:
    """The loop itself, for any loss of outputs and targets. Resumes if `checkpoint` exists."""
    trained = [parameter for group in optimizer.param_groups for parameter in group["params"]]
    device = trained[0].device
    on_gpu = device.type == "cuda"
    # Older GPUs only emulate bf16, which is slower than full precision.
    has_bf16 = not on_gpu or torch.cuda.is_bf16_supported(including_emulation=False)
    half = torch.bfloat16 if has_bf16 else torch.float16
    scaler = torch.amp.GradScaler(device.type, enabled=half == torch.float16)
    first = _resume(checkpoint, network, optimizer, scaler) if checkpoint.exists() else 0
    saved_at = time.monotonic()
    for step in range(first, steps):
        network.train()
        for group in optimizer.param_groups:
            group["lr"] = rate_at(step) * group.get("share", 1)
        arrays, targets = batch_at(step)
        with torch.autocast(device.type, dtype=half, enabled=on_gpu):
            outputs = network(**{k: torch.from_numpy(a).to(device) for k, a in arrays.items()})
        loss = loss_of(outputs, targets)
        scaler.scale(loss).backward()
        scaler.unscale_(optimizer)
        nn.utils.clip_grad_norm_(trained, 1.0, foreach=True)
        scaler.step(optimizer)
        scaler.update()
        optimizer.zero_grad()
        # Before the checkpoint, so that a resumed run has missed no call.
        on_step(step + 1, loss.item())
        if time.monotonic() - saved_at >= _CHECKPOINT_SECONDS:
            _save(checkpoint, network, optimizer, scaler, step + 1)
            saved_at = time.monotonic()


def _save(
    path: Path,
    network: nn.Module,
    optimizer: torch.optim.Optimizer,
    scaler: torch.amp.GradScaler,
    step: int,
) -> None:
    tensors = {"step": torch.tensor(step), "random": torch.get_rng_state()}
    if (device := next(network.parameters()).device).type == "cuda":
        tensors["cuda_random"] = torch.cuda.get_rng_state(device)
    for name, number in scaler.state_dict().items():
        tensors[f"scaler/{name}"] = torch.tensor(number)
    tensors |= {f"network/{name}": value for name, value in network.state_dict().items()}
    for index, state in optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer/{index}/{name}": value for name, value in state.items()}
    with replacing(path) as scratch:
        safetensors.torch.save_file({k: v.cpu().contiguous() for k, v in tensors.items()}, scratch)


def _resume(
    path: Path, network: nn.Module, optimizer: torch.optim.Optimizer, scaler: torch.amp.GradScaler
) -> int:
    tensors = safetensors.torch.load_file(path)
    network.load_state_dict({name: tensors[f"network/{name}"] for name in network.state_dict()})
    state: dict[int, dict[str, Tensor]] = {}
    for key, value in tensors.items():
        if key.startswith("optimizer/"):
            _, index, name = key.split("/")
            state.setdefault(int(index), {})[name] = value
    optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
    torch.set_rng_state(tensors["random"])
    # A run may resume on another kind of device, which has or lacks these.
    if (device := next(network.parameters()).device).type == "cuda" and "cuda_random" in tensors:
        torch.cuda.set_rng_state(tensors["cuda_random"], device)
    if scaler.is_enabled() and "scaler/scale" in tensors:
        scaler.load_state_dict({k: tensors[f"scaler/{k}"].item() for k in scaler.state_dict()})
    return int(tensors["step"])
