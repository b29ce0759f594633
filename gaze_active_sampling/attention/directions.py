"""Sets of directions, at which the priority map is read."""

from __future__ import annotations

import math
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..geometry.view import Angles


class Directions:
    """N directions in head-base angles. `pan` and `tilt` are arrays of radians."""

    def __init__(self, angles: np.ndarray) -> None:
        self.angles = angles  # (N, 2)
        self.pan, self.tilt = angles.T

    def __len__(self) -> int:
        return len(self.angles)

    def near(self, pan: float, tilt: float, width: float) -> np.ndarray:
        """A Gaussian peak: 1 at the given direction, with a σ of `width` radians."""
        peak: np.ndarray = self.peaks([(pan, tilt)], [width])[0]
        return peak

    def peaks(self, centres: list[Angles], widths: ArrayLike) -> np.ndarray:
        """`near` for K centres at once, as (K, N). It wraps round the sphere."""
        closeness = np.array([_unit(*centre) for centre in centres]) @ self._units
        closeness -= 1
        closeness /= np.square(widths).reshape(-1, 1)
        # A floor keeps the result from turning denormal, on which arithmetic crawls.
        peaks: np.ndarray = np.exp(np.maximum(closeness, -30).astype(np.float32))
        return peaks

    @cached_property
    def _units(self) -> np.ndarray:
        pan, tilt = self.angles.T.astype(np.float32)
        level = np.cos(tilt)
        units = np.array([level * np.cos(pan), level * np.sin(pan), np.sin(tilt)], np.float64)
        units /= np.sqrt((units * units).sum(0))
        return units


def _unit(pan: float, tilt: float) -> tuple[float, float, float]:
    level = math.cos(tilt)
    return level * math.cos(pan), level * math.sin(pan), math.sin(tilt)


def moved(origin: Angles, step: Angles, times: float) -> Angles:
    """origin + times × step. Plain floats are several times quicker than arrays of two."""
    return origin[0] + times * step[0], origin[1] + times * step[1]


def turn_between(start: Angles, end: Angles) -> Angles:
    """The shortest change of pan and tilt that leads from one direction to another."""
    return math.remainder(end[0] - start[0], math.tau), end[1] - start[1]


def distance(start: Angles, end: Angles) -> float:
    """The length of `turn_between`."""
    return math.hypot(*turn_between(start, end))
