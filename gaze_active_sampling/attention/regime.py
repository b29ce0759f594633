"""The third stage: order, disorder and the choice of regime (Eq. 6, 8 and 11)."""

from __future__ import annotations

import math

import numpy as np

from ..geometry.camera import Camera
from ..signals import Choice, Regime, Salience
from ..stage import FrameClock, generator
from .parameters import RegimeParameters


def disorder(points: np.ndarray, camera: Camera, windows_per_side: int) -> float:
    """Δ = S / ln N: the entropy of the points over N windows, as a share of its greatest."""
    n = windows_per_side
    windows = ((points + 0.5) * (n / camera.width, n / camera.height)).astype(np.intp)
    np.minimum(windows, n - 1, out=windows)
    counts = np.bincount(windows[:, 1] * n + windows[:, 0]).tolist()
    total = len(points)
    entropy = sum(count * math.log(total / count) for count in counts if count) / total
    return min(entropy / math.log(n * n), 1.0)


class RegimeSelector:
    """Tosses a coin whose bias has a Beta prior, updated by ordered and disordered frames."""

    def __init__(self, params: RegimeParameters, seed: int) -> None:
        self._params = params
        self._random = generator(seed, 'regime')
        self._clock = FrameClock()
        self._ordered = self._disordered = 0.0

    def configure(self, params: RegimeParameters) -> None:
        """Take new parameters, and keep the counts."""
        self._params = params

    def step(self, salience: Salience) -> Choice:
        """Count this frame and toss the coin."""
        params, info = self._params, salience.info
        seconds, fresh = self._clock.tick(info)
        if fresh:
            self._ordered = self._disordered = 0.0
        delta = 1.0
        # A flat map is full disorder, although 50 points never spread quite evenly.
        if salience.surprise.max() > salience.surprise.min():
            delta = disorder(salience.points, info.view.camera, params.windows_per_side)

        # A frame lost to a saccade says nothing about the scene.
        if info.clear:
            kept = math.exp(-seconds / params.regime_memory) if params.regime_memory else 1.0
            disordered = delta > params.disorder_threshold
            self._ordered = kept * self._ordered + (not disordered)
            self._disordered = kept * self._disordered + disordered
        a, b = params.regime_prior + self._ordered, params.regime_prior + self._disordered
        levy = self._random.random() < self._random.beta(b, a)
        return Choice(salience, delta, b / (a + b), Regime.LEVY if levy else Regime.BROWNIAN)
