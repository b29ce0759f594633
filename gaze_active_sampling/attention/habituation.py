"""The memory of places that never stop moving: a fan, a screen, a swaying tree, a swing."""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from ..geometry.view import Angles
from .context import FrameContext
from .directions import moved, turn_between
from .panorama import Panorama
from .parameters import ShiftParameters

_STIRRING = 0.2  # surprise
_NEIGHBOURS, _FRINGE, _AROUND = (np.ones((side, side), np.uint8) for side in (3, 11, 15))  # cells
_LULL = 3.0  # how much faster a lull undoes familiarity than motion builds it
_FORGETTING_TIME = 0.5  # s of stillness all around that undo it, so that visitors do not add up
_SETTLED, _RENEWAL_TIME = 3.0, 2.0  # a familiar place's count, and the s in which it falls by 1
_RESIDUE = 0.02  # of the worth, so that a familiar mover still stands out from nothing at all
_WIDEST_RANGE, _PROGRESS = 3.0, 0.4  # FOA


@dataclass
class _Range:
    """Where the head's target has been."""

    centre: Angles
    radius: float = 0.0
    watched: float = 0.0  # s
    confined: float = 0.0  # s of that since the range last grew


class Habituation:
    """Counts how long each place has been seen to move. At 1 the place is familiar.

    Someone who walks by leaves each place long before that. So does a swing, whose places a head
    makes familiar once it has seen that its path goes nowhere.
    """

    def __init__(self) -> None:
        self._panorama = Panorama(1)
        self._range: _Range | None = None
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
            self._panorama, self._range, self._travel = Panorama(1), None, 0.0
        count = self._panorama.recall(frame.info, surprise.shape)[0].reshape(surprise.shape)
        familiar = count >= 1
        if frame.info.clear:
            stirring = (cv2.dilate(surprise, _NEIGHBOURS) > _STIRRING).view(np.uint8)
            around = cv2.dilate(stirring, _AROUND).view(bool)
            rate = frame.seconds / (params.habituation_time or math.inf)
            count += np.where(stirring, rate, -_LULL * rate) * around
            count -= (
                ~around
                * np.where(familiar, 1 / _RENEWAL_TIME, 1 / _FORGETTING_TIME)
                * frame.seconds
            )
            # A familiar place stays wholly so, or one quiet glance would renew the interest.
            count[familiar & around] = _SETTLED
            np.maximum(count, 0, out=count)
        if frame.driven and (boring := self._boring(target, frame, params.boredom_time)):
            within = frame.cells.near(*boring.centre, boring.radius + frame.foa / 2) > math.exp(
                -0.5
            )
            count[within.reshape(count.shape)] = _SETTLED
        if not familiar.any():
            return surprise
        residue = 0.0 if frame.driven else _RESIDUE  # a head has better things to do
        return np.where(cv2.dilate(familiar.view(np.uint8), _FRINGE), surprise * residue, surprise)

    def _boring(self, target: Angles | None, frame: FrameContext, limit: float) -> _Range | None:
        """The range of a target that has just stayed within it for `limit` seconds."""
        if seen := self._range:
            seen.centre = moved(seen.centre, frame.base_turn, -1)
        if target is None or not limit:
            return None
        step = turn_between(seen.centre, target) if seen else (math.inf, 0.0)
        if seen is None or (apart := math.hypot(*step)) > _WIDEST_RANGE * frame.foa:
            self._range = _Range(target)
            return None
        seen.watched += frame.seconds
        seen.confined += frame.seconds
        seen.centre = moved(seen.centre, step, frame.seconds / seen.watched)
        if apart > seen.radius + _PROGRESS * frame.foa:
            seen.radius, seen.confined = apart, 0.0
        if seen.confined < limit:
            return None
        self._range = None
        return seen
