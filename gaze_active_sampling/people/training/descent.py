"""Gradient descent on a `Network`, with PyTorch."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

import numpy as np
import torch
from torch.nn import functional
from tqdm import tqdm

from ..network import Layer, Network, weight_shapes

Forward = Callable[[np.ndarray], torch.Tensor]
Loss = Callable[[Forward], torch.Tensor]


def schedule(name: str, steps: int, rate: float) -> Iterable[float]:
    """Learning rates that rise quickly to `rate` and fall to zero, with a progress bar."""
    done = (np.arange(steps) + 0.5) / steps
    warm_then_cool = np.minimum(done / 0.02, (1 - done) / 0.8).clip(0, 1)
    rates = rate * warm_then_cool
    return tqdm(rates.tolist(), name, unit=' steps', mininterval=5)


def untrained(layers: Sequence[Layer], rng: np.random.Generator) -> Network:
    """He's random weights, but for a last layer that starts near zero."""
    weights = [rng.normal(0, (2 / shape[0]) ** 0.5, shape) for shape in weight_shapes(layers)]
    weights[-1] *= 0.05
    for matrix in weights:
        matrix[-1] = 0
    return Network(layers, weights)


def descend(
    start: Network,
    loss: Loss,
    rates: Iterable[float],
) -> Network:
    """Take one step down `loss` at each learning rate: Muon for hidden layers, else AdamW."""
    kernels = [torch.tensor(matrix[:-1].T.copy(), requires_grad=True) for matrix in start.weights]
    biases = [torch.tensor(matrix[-1], requires_grad=True) for matrix in start.weights]
    optimisers = (
        torch.optim.Muon(kernels[1:-1], weight_decay=0.05, adjust_lr_fn='match_rms_adamw'),
        torch.optim.AdamW([kernels[0], kernels[-1], *biases], weight_decay=0, fused=True),
    )
    # bfloat16 is several times faster where the processor has it, and far slower elsewhere.
    halve = torch.cpu._is_avx512_bf16_supported()

    def forward(views: np.ndarray) -> torch.Tensor:
        cells = torch.from_numpy(views)[..., None].permute(0, 3, 1, 2)
        with torch.autocast('cpu', torch.bfloat16, enabled=halve):
            for layer, kernel, bias in zip(start.layers[:-1], kernels, biases, strict=False):
                square = kernel.view(layer.channels, layer.kernel, layer.kernel, -1)
                cells = functional.conv2d(cells, square.permute(0, 3, 1, 2), bias, layer.stride)
                cells = cells.relu_()
        return functional.linear(cells.permute(0, 2, 3, 1).float(), kernels[-1], biases[-1])

    for rate in rates:
        loss(forward).backward()
        torch.nn.utils.clip_grad_norm_(kernels + biases, 2.0)
        for optimiser in optimisers:
            optimiser.param_groups[0]['lr'] = rate
            optimiser.step()
            optimiser.zero_grad()
    pairs = zip(kernels, biases, strict=True)
    return Network(start.layers, [torch.vstack([k.T, b]).detach().numpy() for k, b in pairs])


def miss(
    answers: torch.Tensor, shifts: np.ndarray, weights: np.ndarray | float = 1
) -> torch.Tensor:
    """The mean distance from answers (x, y, x, y, ...) to complex shifts.

    A distance, unlike its square, lets a wrong label pull no harder than a right one.
    """
    wanted = torch.view_as_real(torch.from_numpy(shifts.astype(np.complex64)))
    squares = (answers.reshape(wanted.shape) - wanted).square().sum(dim=-1)
    distances = (squares + 1e-4).sqrt() * torch.as_tensor(weights)
    return distances.sum() / max(squares.numel(), 1)
