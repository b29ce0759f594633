"""How long and how hard to train."""

from __future__ import annotations

from dataclasses import dataclass

FULL_RATE = 4e-3
RESUMING_RATE = 2e-3
TUNING_RATE = 2e-4  # low enough that a trained model keeps what it knows


@dataclass(frozen=True)
class Plan:
    """The same plan and data give the same weights, on one processor and version of PyTorch."""

    steps: int  # for each network
    rate: float  # the highest learning rate
    seed: int
