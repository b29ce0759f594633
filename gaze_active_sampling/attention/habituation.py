"""Getting used to places that never stop moving: a fan, a screen, a swaying tree."""

from __future__ import annotations

import math
from functools import lru_cache

import numpy as np

CHANNELS = 2

_NEARBY = 2  # cells
_STIRRING = 0.04  # the least response that counts as motion
_PAUSE = 0.5  # s; a shorter lull does not count as rest
_RECOVERY = 4.0  # how much faster rest undoes familiarity than motion builds it
_WARY, _USED = 0.6, 0.72  # familiarity at which interest starts to fall, and has gone
_RESIDUE = 0.02  # of the surprise, so that a familiar mover still stands out from nothing at all


def habituate(
    state: np.ndarray, rate: np.ndarray, seen: np.ndarray, seconds: float, habituation_time: float
) -> np.ndarray:
    """Update `state`, (CHANNELS, cells), with one frame's 2-D `rate`; return each cell's gain.

    Familiarity is the share of recent watching time in which something moved near a cell. Someone
    who walks by leaves each cell long before that share grows; a tree's never falls.
    """
    lull_left, familiarity = state
    watched = seen * np.float32(seconds)
    stirring = _spread(rate > _STIRRING).ravel()
    np.maximum(lull_left - watched, stirring * np.float32(_PAUSE), out=lull_left)
    speed = min(-math.log(1 - _USED) / habituation_time, 1 / seconds / _RECOVERY)
    change = np.where(lull_left > 0, 1 - familiarity, -_RECOVERY * familiarity)
    familiarity += change * watched * speed
    gain = (_USED - familiarity) / (_USED - _WARY)
    return np.minimum(np.maximum(gain, _RESIDUE), 1)


def _spread(mask: np.ndarray) -> np.ndarray:
    """A dilation. OpenCV's would be all that the surprise node loads it for, at tens of MB."""
    rows, columns = mask.shape
    spread: np.ndarray = _band(rows) @ mask.astype(np.float32) @ _band(columns) > 0
    return spread


@lru_cache(maxsize=4)
def _band(size: int) -> np.ndarray:
    index = np.arange(size)
    return (np.abs(index[:, None] - index) <= _NEARBY).astype(np.float32)
