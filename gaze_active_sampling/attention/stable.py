"""α-stable gaze shifts (Eq. 10 and 12 to 15), with reflecting borders."""

from __future__ import annotations

import math

import numpy as np

_BLOCK = 4096


def standard_stable(
    alpha: float, beta: float, size: int | tuple[int, int], random: np.random.Generator
) -> np.ndarray:
    """Chambers, Mallows and Stuck's draw from f(α, β, 1, 0); β must be 0 where α is 1.

    This is Eq. 14 with its S and B the right way round. It has the law of SciPy's `levy_stable`,
    whose import would cost each node half a second and 40 MB.
    """
    v = random.uniform(-math.pi / 2, math.pi / 2, size)
    w = random.exponential(1.0, size)
    skew = beta * math.tan(math.pi * alpha / 2)
    turned = alpha * v + math.atan(skew)
    scale = (1 + skew**2) ** (1 / (2 * alpha))
    tail = (np.abs(np.cos(v - turned)) / w) ** ((1 - alpha) / alpha)
    return scale * np.sin(turned) / np.cos(v) ** (1 / alpha) * tail


class StableLaw:
    """Symmetric α-stable shifts in the plane. Each axis has the law f(α, 0, γ, 0)."""

    def __init__(
        self, alpha: float, scale: float, isotropic: bool, random: np.random.Generator
    ) -> None:
        self._alpha, self._scale, self._isotropic = alpha, scale, isotropic
        self._random = random
        self._block = np.empty((0, 2))

    def draw(self, count: int) -> np.ndarray:
        """(count, 2) shifts."""
        if len(self._block) < count:
            self._block = self._scale * self._fresh_block()
        shifts, self._block = self._block[:count], self._block[count:]
        return shifts

    def _fresh_block(self) -> np.ndarray:
        alpha, random = self._alpha, self._random
        if not self._isotropic or alpha == 2:
            return standard_stable(alpha, 0.0, (_BLOCK, 2), random)
        # A Gaussian whose variance is positive (α/2)-stable is α-stable in every direction.
        variance = standard_stable(alpha / 2, 1.0, (_BLOCK, 1), random)
        variance *= 2 * math.cos(math.pi * alpha / 4) ** (2 / alpha)
        return np.sqrt(variance) * random.standard_normal((_BLOCK, 2))


def reflect(points: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """Points folded back into a box as often as it takes."""
    span = high - low
    return high - np.abs((points - low) % np.maximum(2 * span, 1e-12) - span)
