"""The memory of places that never stop moving: a fan, a screen, a swaying tree, a swing."""

from __future__ import annotations

import math

import cv2
import numpy as np

from ..geometry.view import Angles
from .context import FrameContext
from .panorama import Panorama
from .parameters import ShiftParameters

_STIRRING = 0.2  # surprise
_RANGE = 2.3  # FOA within which something that goes nowhere is taken to move about
_AROUND = cv2.getStructuringElement(cv2.MORPH_RECT, (15, 15))
_NEIGHBOURS = cv2.getStructuringElement(cv2.MORPH_RECT, (3, 3))
_FRINGE = cv2.getStructuringElement(cv2.MORPH_RECT, (11, 11))
_LULL = 3.0  # how much faster a lull undoes familiarity than motion builds it
_FORGETTING_TIME = 0.5  # s of stillness all around that undo it, so that visitors do not add up
_RENEWAL_TIME = 2.0  # s, the same for a familiar place
# A familiar place quickly becomes more so, or one quiet glance would renew the interest.
_SETTLING, _SETTLED = 20.0, 3.0
_RESIDUE = 0.02  # of the worth, so that a familiar mover still stands out from nothing at all


class Habituation:
    """Counts how long each place has been seen to move. At 1 the place is familiar.

    Someone who walks by leaves each place long before that.
    """

    def __init__(self) -> None:
        self._panorama = Panorama(1)
        self._travel = 0.0

    def weigh(
        self,
        surprise: np.ndarray,
        target: Angles | None,
        frame: FrameContext,
        params: ShiftParameters,
    ) -> np.ndarray:
        """Learn from a surprise map, and give it back without what is familiar."""
        self._travel += frame.travel
        if self._travel > frame.foa:  # what was near now lies in another direction
            self._panorama, self._travel = Panorama(1), 0.0
        familiarity = self._panorama.recall(frame.info, surprise.shape)[0].reshape(surprise.shape)
        familiar = familiarity >= 1
        if frame.info.clear:
            familiarity += frame.seconds * self._growth(surprise, familiar, target, frame, params)
            np.minimum(np.maximum(familiarity, 0, out=familiarity), _SETTLED, out=familiarity)
        if not familiar.any():
            return surprise
        return np.where(cv2.dilate(familiar.view(np.uint8), _FRINGE), surprise * _RESIDUE, surprise)

    def _growth(
        self,
        surprise: np.ndarray,
        familiar: np.ndarray,
        target: Angles | None,
        frame: FrameContext,
        params: ShiftParameters,
    ) -> np.ndarray:
        rate = 1 / (params.habituation_time or math.inf)
        stirring = cv2.dilate(surprise, _NEIGHBOURS) > _STIRRING
        around = cv2.dilate(stirring.view(np.uint8), _AROUND).view(bool)
        growth = np.full(surprise.shape, -_LULL * rate, np.float32)
        growth[stirring] = rate
        if target and frame.driven and params.boredom_time:
            # A swing leaves each place at rest most of the time; only its path stays in one range.
            watched = frame.cells.near(*target, _RANGE * frame.foa) > math.exp(-0.5)
            growth[watched.reshape(surprise.shape)] = 1 / params.boredom_time
        growth[familiar] = _SETTLING * max(rate, 1 / (params.boredom_time or math.inf))
        growth[~around] = np.where(familiar[~around], -1 / _RENEWAL_TIME, -1 / _FORGETTING_TIME)
        return growth
