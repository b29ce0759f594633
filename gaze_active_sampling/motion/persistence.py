"""A mover's change continues from one moment to the next. That of rain does not."""

from __future__ import annotations

import math

import cv2
import numpy as np

UNSEEN = 1e8  # the support of a cell that could not be measured: anything may have been there

_GROWTH = 4.0  # the most by which believed change grows from one baseline to the next
_REACH = 0.3  # the weight of support from two cells away
_PAUSE = 0.085  # s in which a mover's support fades while it shows no change
_FADED = 4.0  # times the least noise, which a pause takes off as well
_TRANSIENT_TIME = 1.5  # s
_FEW = 2.0  # cells of sudden change a frame, as fast movers also cause


class Persistence:
    """Believes a change as far as an earlier one nearby supports it."""

    def __init__(self, least_noise: float) -> None:
        self._faded = _FADED * least_noise
        self._transients = 0.0  # cells a frame whose strong change continues nothing

    @property
    def doubt(self) -> float:
        """From 0 in calm weather to 1 while much change comes from nowhere."""
        return 1 - _GROWTH / (_GROWTH + (self._transients / _FEW) ** 2)

    def step(
        self, excess: np.ndarray, support: np.ndarray | None, seconds: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """The change that lasts, and the support that it gives to the next.

        `support` is the one of `seconds` ago. With None, new change counts unless it is in doubt.
        """
        trust = 1 - self.doubt
        if support is None:
            return excess * trust, excess * trust
        near = cv2.dilate(support, None)
        lasting = np.minimum(excess, _GROWTH * np.maximum(near, _REACH * cv2.dilate(near, None)))
        sudden = int(np.count_nonzero(excess - lasting > 0.25 * cv2.minMaxLoc(excess)[1]))
        self._transients += (sudden - self._transients) * min(seconds / _TRANSIENT_TIME, 1)
        paused = seen(support) * (math.exp(-seconds / _PAUSE) * trust) - self._faded
        return lasting, np.maximum(np.maximum(lasting, paused), excess * (trust / _GROWTH))


def seen(support: np.ndarray) -> np.ndarray:
    """The support without its `UNSEEN` cells, nor those that were interpolated from them."""
    return cv2.threshold(support, UNSEEN / 1e4, 0, cv2.THRESH_TOZERO_INV)[1]
