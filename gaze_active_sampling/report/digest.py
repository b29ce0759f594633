"""What the report needs of a run, in memory that does not grow with its length."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter

import numpy as np

from ..geometry.view import View
from ..signals import SECOND, Frame, Gaze, Mode, Regime
from .overlay import resized_bgr

_MOMENTS = 4096
_SHIFTS = 4096
_STILLS = 24
_STILL_SIDE = 560  # px
_sharpness = attrgetter('sharpness')

MOMENT = np.dtype(
    [(name, 'f8') for name in ('time', 'disorder', 'levy', 'head_pan', 'head_tilt', 'pan', 'tilt')]
)
# Places are shares of the picture's width and height, then pan and tilt; steps are in degrees.
SPOT = np.dtype([(name, 'f4') for name in ('u', 'v', 'pan', 'tilt')])
SHIFT = np.dtype([('start', SPOT), ('end', SPOT), ('step', 'f4', 2), ('levy', '?'), ('who', 'i4')])


class Thinned:
    """An evenly spaced sample of a stream of records: when it is full, every second one goes."""

    def __init__(self, capacity: int, dtype: np.dtype) -> None:
        self._records = np.zeros(capacity, dtype)
        self._kept = 0
        self._stride = 1
        self.seen = 0

    def add(self, record: object) -> None:
        """Offer the next record."""
        if self.seen % self._stride == 0:
            if self._kept == len(self._records):
                self._kept //= 2
                self._records[: self._kept] = self._records[::2]
                self._stride *= 2
            self._records[self._kept] = record
            self._kept += 1
        self.seen += 1

    @property
    def records(self) -> np.ndarray:
        """The sample, in order."""
        return self._records[: self._kept]


@dataclass
class Still:
    """A frame kept for the report."""

    number: int
    time: float
    image: np.ndarray
    gaze: Gaze

    @property
    def view(self) -> View:
        """Where the camera looked."""
        return self.gaze.info.view

    @cached_property
    def sharpness(self) -> float:
        """High when the surprise is strong and in one place."""
        return float(self.gaze.choice.salience.surprise.max()) * (1.01 - self.gaze.disorder)

    def shrink(self) -> None:
        """Keep the picture at the size at which it is shown."""
        height, width = self.image.shape[:2]
        zoom = _STILL_SIDE / max(width, height)
        self.image = resized_bgr(
            self.image, (max(round(width * zoom), 1), max(round(height * zoom), 1))
        )


class Digest:
    """Totals of a run, and even samples of its frames, shifts and pictures.

    Time runs from the first frame, and on across a jump back. The series over time and the
    pictures are the first observer's.
    """

    def __init__(self, observers: int) -> None:
        self.observers = observers
        self.frames = 0
        self.duration = 0.0
        self.size = 0, 0  # of the first frame
        self.has_head = False
        self.regimes: Counter[Regime] = Counter()
        self.modes: Counter[Mode] = Counter()
        self.moments = Thinned(_MOMENTS, MOMENT)
        self.spots = Thinned(_MOMENTS, np.dtype([('all', SPOT, (observers,))]))
        self.shifts = Thinned(_SHIFTS, SHIFT)
        self._stills: list[Still] = []
        self._stretch = 1  # frames for each still
        self._disorder = 0.0
        self._last: Sequence[Gaze] = ()

    def add(self, number: int, frame: Frame, gazes: Sequence[Gaze]) -> None:
        """Take in one frame, and each observer's answer to it."""
        first = gazes[0]
        info, view = first.info, first.info.view
        if self._last:
            self.duration += max(info.stamp - self._last[0].info.stamp, 0) / SECOND
        else:
            self.size = view.camera.width, view.camera.height
        self.frames += 1
        self.has_head |= info.has_joints
        self._disorder += first.disorder
        levy = first.regime == Regime.LEVY
        pose = (view.pan, view.tilt) if info.has_joints else (math.nan, math.nan)
        self.moments.add((self.duration, first.disorder, levy, *pose, first.pan, first.tilt))
        self.spots.add(([_spot(gaze) for gaze in gazes],))
        for who, gaze in enumerate(gazes):
            self.regimes[gaze.regime] += 1
            self.modes[gaze.mode] += 1
            if gaze.shifted and self._last and self._last[who].info.resets == gaze.info.resets:
                self.shifts.add(_shift(self._last[who], gaze, who))
        self._last = gazes
        self._keep(Still(number, self.duration, frame.image, first))

    def _keep(self, still: Still) -> None:
        # Only the last stretch's best is at full size: it may be replaced on every frame.
        stills = self._stills
        if (self.frames - 1) % self._stretch:
            stills[-1] = max(stills[-1], still, key=_sharpness)
            return
        if stills:
            stills[-1].shrink()
        if len(stills) == _STILLS:
            pairs = zip(stills[::2], stills[1::2], strict=True)
            stills[:] = [max(pair, key=_sharpness) for pair in pairs]
            self._stretch *= 2
        stills.append(still)

    @property
    def stills(self) -> list[Still]:
        """The frame with the sharpest surprise in each of up to 24 equal stretches."""
        self._stills[-1].shrink()
        return self._stills

    def steps(self, regime: Regime) -> np.ndarray:
        """The sampled shifts of one regime, as (N, 2) degrees of pan and tilt."""
        shifts = self.shifts.records
        return shifts['step'][shifts['levy'] == (regime == Regime.LEVY)]

    @property
    def mean_disorder(self) -> float:
        """Over every frame."""
        return self._disorder / self.frames

    @property
    def levy_share(self) -> float:
        """Over every frame and observer."""
        return self.regimes[Regime.LEVY] / self.regimes.total()


def _spot(gaze: Gaze) -> tuple[float, ...]:
    camera = gaze.info.view.camera
    return (gaze.x + 0.5) / camera.width, (gaze.y + 0.5) / camera.height, gaze.pan, gaze.tilt


def _shift(before: Gaze, after: Gaze, who: int) -> tuple[object, ...]:
    step = math.degrees(after.pan - before.pan), math.degrees(after.tilt - before.tilt)
    return _spot(before), _spot(after), step, after.regime == Regime.LEVY, who
