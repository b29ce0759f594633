"""The earlier pictures that a frame is compared with."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ..signals import SECOND
from .alignment import STILL
from .ego_motion import Step

_MOST_KEPT = 64


@dataclass
class Reference:
    """An earlier picture, and how it relates to the present one."""

    picture: np.ndarray
    stamp: int
    sweep: float  # the fastest that the head has moved the view since, in px/s
    homography: np.ndarray  # from its pixels to the present picture's
    error: float = 0.0  # px by which a typical point may miss that
    movers: np.ndarray | None = None  # a map of the change that was believed at its time


class ReferenceFrames:
    """Keeps the pictures of the last two `span`s of seconds, and at least two pictures.

    From one frame of a fast camera to the next, a slow mover shifts less than the noise. Over a
    fixed time it shifts the same for every camera.
    """

    def __init__(self, span: float) -> None:
        self._span = round(span * SECOND)
        self._kept: list[Reference] = []

    @property
    def at_rest(self) -> bool:
        """Whether the camera has not moved since the oldest picture."""
        return not self._kept or self._kept[0].homography is STILL

    def clear(self) -> None:
        """Forget the pictures."""
        self._kept = []

    def follow(self, step: Step) -> None:
        """Take the camera's motion up to a new frame. Without it, the pictures are of no use."""
        if step.alignment is None:
            self.clear()
            return
        for earlier in self._kept:
            earlier.sweep = max(earlier.sweep, step.sweep)
            if step.alignment.homography is not STILL:
                earlier.homography = step.alignment.homography @ earlier.homography
                earlier.error = math.hypot(earlier.error, step.alignment.error)

    def before(self, stamp: int) -> list[Reference]:
        """The picture nearest to one span before `stamp`, and the one twice as far back."""
        kept = self._kept
        half_period = (stamp - kept[-1].stamp) // 2 if kept else 0
        count = max(sum(stamp - earlier.stamp <= self._span + half_period for earlier in kept), 1)
        del kept[: -min(2 * count, _MOST_KEPT)]
        return [kept[-count], kept[0]] if len(kept) > count else kept[:1]

    def add(self, picture: np.ndarray, stamp: int, sweep: float) -> Reference:
        """Keep the present frame's picture."""
        self._kept.append(Reference(picture, stamp, sweep, STILL))
        return self._kept[-1]
