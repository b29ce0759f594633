"""Getting used to places that never stop moving: a fan, a screen, a swaying tree."""

from __future__ import annotations

from functools import lru_cache

import numpy as np

CHANNELS = 2

_FRINGE = 3  # cells round a familiar place, which its motion reaches now and then
_STIRRING = 0.04  # the least response that counts as motion
_PAUSE = 0.35  # s; a shorter lull does not count as rest
_RECOVERY = 3.0  # how much faster rest undoes familiarity than motion builds it
_FORGETTING = 40.0  # the same where all around is at rest, so that visitors do not add up
# Once a place is familiar it quickly becomes more so, or one quiet glance would renew the interest.
_SETTLING, _SETTLED = 20.0, 1.6
_RESIDUE = 0.02  # of the surprise, so that a familiar mover still stands out from nothing at all


def habituate(
    state: np.ndarray, rate: np.ndarray, seen: np.ndarray, seconds: float, habituation_time: float
) -> np.ndarray:
    """Update `state`, (CHANNELS, cells), with one frame's 2-D `rate`; return each cell's gain.

    Familiarity counts the watching time in which something moved in a cell, in units of
    `habituation_time`. Someone who walks by leaves each cell long before it reaches 1.
    """
    lull_left, familiarity = state
    watched = seen.astype(np.float32) * seconds
    lull_left -= watched
    lull_left[rate.ravel() > _STIRRING] = _PAUSE
    stirring = lull_left > 0
    growth = np.where(_spread(stirring.reshape(rate.shape)), -_RECOVERY, -_FORGETTING)
    growth[stirring] = 1
    gain = np.ones(len(watched), np.float32)
    if (familiar := familiarity >= 1).any():
        growth[familiar] = np.where(stirring[familiar], _SETTLING, -_RECOVERY)
        gain[_spread(familiar.reshape(rate.shape))] = _RESIDUE
    familiarity += growth * watched / habituation_time
    np.minimum(np.maximum(familiarity, 0), _SETTLED, out=familiarity)
    return gain


def _spread(mask: np.ndarray) -> np.ndarray:
    """A flat dilation. OpenCV's would be all that the surprise node loads it for, at tens of MB."""
    rows, columns = mask.shape
    spread: np.ndarray = _band(rows) @ mask.astype(np.float32) @ _band(columns) > 0
    return spread.ravel()


@lru_cache(maxsize=4)
def _band(size: int) -> np.ndarray:
    index = np.arange(size)
    return (np.abs(index[:, None] - index) <= _FRINGE).astype(np.float32)
