"""What the two graph networks share: the device, seeding, early stopping and saved weights."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import torch

from covey.compute import devices
from covey.compute.arrays import Array
from covey.messages import progress
from covey.messages.errors import CoveyError


def device() -> Any:
    """Return the chosen device, as PyTorch names it."""
    return torch.device(devices.device())


def tensor(values: Array) -> Any:
    """Return an array as a tensor on the device."""
    return torch.as_tensor(values, device=device())


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed torch for a block, and leave the caller's random state as it was."""
    with torch.random.fork_rng([device()] if device().type == "cuda" else []):
        torch.manual_seed(seed)
        yield


def weights_of(network: Any) -> dict[str, Array]:
    """Return a copy of a network's weights as arrays."""
    return {name: value.cpu().numpy().copy() for name, value in network.state_dict().items()}


def with_weights(network: Any, weights: dict[str, Array]) -> Any:
    """Return the network with saved weights, ready for inference."""
    network.load_state_dict({name: torch.as_tensor(value) for name, value in weights.items()})
    return network.to(device()).eval().requires_grad_(False)


def train(
    network: Any, epoch: Callable[[], dict[str, float]], most: int, patience: int, tolerance: float
) -> tuple[dict[str, Array], dict[str, list[float]]]:
    """Run epochs until `patience` in a row fail to beat the best loss by the share `tolerance`.

    `epoch` returns named losses, of which the last one decides. Returns the weights of the best
    epoch, and each loss's curve.
    """
    curves: dict[str, list[float]] = {}
    weights, best, waited = weights_of(network), float("inf"), 0
    for number in range(most):
        losses = epoch()
        for name, value in losses.items():
            curves.setdefault(name, []).append(value)
        if not value < float("inf"):
            raise CoveyError("Training diverged. Lower the method's learning_rate.")
        waited = 0 if value < best - tolerance * abs(value) else waited + 1
        if value < best:
            weights, best = weights_of(network), value
        if waited >= patience:
            break
        progress.advance((number + 1) / most)
    return weights, curves
