"""The memory of places that never stop moving: a fan, a screen, a swaying tree, a swing."""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from ..geometry.view import Angles
from .context import FrameContext
from .directions import Directions, distance, moved, turn_between
from .panorama import Panorama
from .parameters import ShiftParameters
from .targets import Target

_STIRRING = 0.2  # surprise
_NEIGHBOURS, _FRINGE, _AROUND = (np.ones((side, side), np.uint8) for side in (3, 11, 15))  # cells
_LULL = 3.0  # how much faster a lull undoes familiarity than motion builds it
_FORGETTING_TIME = 0.5  # s of stillness all around that undo it, so that visitors do not add up
_SETTLED, _RENEWAL_TIME = 3.0, 2.0  # a familiar place's count, and the s in which it falls by 1
_RESIDUE = 0.02  # of the worth, so that a familiar mover still stands out from nothing at all
_WIDEST_RANGE, _MARGIN, _PROGRESS = 3.0, 1.4, 0.8  # FOA
_DRIFT_TIME = 2.0  # s; a sway or a flicker averages out over it
_LATEST = 5.0  # how many times shorter a target's last moments are
_FADED, _MOST_RANGES = 0.6, 4


@dataclass
class _Range:
    """Where the head's target has been."""

    centre: Angles
    radius: float = 0.0
    drift: Angles = (0.0, 0.0)  # the target's mean offset from the centre, of late
    progress: float = 0.0  # the longest drift that has counted
    watched: float = 0.0  # s
    confined: float = 0.0  # s of that since the target last made progress
    usual: float = 0.0  # the target's mean worth of late
    latest: float = 0.0  # the same over the last moments in which it was seen

    @property
    def faded(self) -> bool:
        return self.latest < _FADED * self.usual

    def holds(self, direction: Angles, foa: float) -> bool:
        reach = min(self.radius + _MARGIN * foa, _WIDEST_RANGE * foa)
        return distance(self.centre, direction) < reach

    def watch(self, target: Target, frame: FrameContext) -> None:
        step = turn_between(self.centre, target.direction)
        self.watched += frame.seconds
        self.confined += frame.seconds
        self.centre = moved(self.centre, step, frame.seconds / self.watched)
        share = min(frame.seconds / _DRIFT_TIME, 1)
        if target.sighted:
            self.usual += (target.worth - self.usual) * share
            self.latest += (target.worth - self.latest) * min(_LATEST * share, 1)
        self.radius = max(self.radius, math.hypot(*step))
        self.drift = moved(self.drift, moved(step, self.drift, -1), share)
        if (drift := math.hypot(*self.drift)) > self.progress + _PROGRESS * frame.foa:
            self.progress, self.confined = drift, 0.0


class Habituation:
    """Counts how long each place has been seen to move. At 1 the place is familiar.

    Someone who walks by leaves each place long before that. So does a swing, whose places a head
    makes familiar once it has seen that its path goes nowhere.
    """

    def __init__(self) -> None:
        self._panorama = Panorama(1)
        self._ranges: list[_Range] = []
        self._travel = 0.0

    def weigh(
        self,
        surprise: np.ndarray,
        target: Target,
        frame: FrameContext,
        params: ShiftParameters,
    ) -> np.ndarray:
        """Learn from a surprise map, and give it back without what is familiar."""
        self._travel += frame.travel
        if self._travel > frame.foa:  # what was near now lies in another direction
            self._panorama, self._ranges, self._travel = Panorama(1), [], 0.0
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
            self._relent(around, frame)
        if frame.driven and (boring := self._boring(target, frame, params.boredom_time)):
            within = frame.cells.near(*boring.centre, boring.radius + frame.foa / 2) > math.exp(
                -0.5
            )
            count[within.reshape(count.shape)] = _SETTLED
        if not familiar.any():
            return surprise
        residue = 0.0 if frame.driven else _RESIDUE  # a head has better things to do
        return np.where(cv2.dilate(familiar.view(np.uint8), _FRINGE), surprise * residue, surprise)

    def _relent(self, moving: np.ndarray, frame: FrameContext) -> None:
        """A range that the head has left, and now finds still, had a visitor."""
        for each in self._ranges[:-1]:
            if frame.cells.read(~moving, Directions(np.array([each.centre])))[0]:
                each.confined *= math.exp(-frame.seconds / _FORGETTING_TIME)

    def _boring(self, target: Target, frame: FrameContext, limit: float) -> _Range | None:
        """The range of a target that has just been watched within it for `limit` seconds in all."""
        for each in self._ranges:
            each.centre = moved(each.centre, frame.base_turn, -1)
        if target.hidden or not (target.followed and limit):
            return None
        ranges = self._ranges
        near = (each for each in ranges if each.holds(target.direction, frame.foa))
        seen = next(near, None) or _Range(target.direction)
        # What faded out, as a tree between gusts, will come again. What was left at strength, or
        # ended so, may be followed by someone else.
        faded = [each for each in ranges if each is not seen and each.faded]
        self._ranges = [*faded[-_MOST_RANGES:], seen]
        seen.watch(target, frame)
        if seen.confined < limit or not target.sighted:
            return None
        return self._ranges.pop()
