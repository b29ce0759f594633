"""Which earlier picture a frame is compared with."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..signals import SECOND
from .alignment import STILL
from .ego_motion import Step

_MOST_KEPT = 32


@dataclass
class Reference:
    """An earlier picture, and how it relates to the present one."""

    picture: np.ndarray
    stamp: int
    homography: np.ndarray  # from its pixels to the present picture's
    sweep: float  # the fastest that the head has moved the view since, in px/s


class ReferenceFrames:
    """Keeps the pictures of the last `span` seconds.

    From one frame of a fast camera to the next, a slow mover shifts less than the noise. Over a
    fixed time it shifts the same for every camera.
    """

    def __init__(self, span: float) -> None:
        self._span = round(span * SECOND)
        self._kept: list[Reference] = []

    def advance(self, picture: np.ndarray, stamp: int, step: Step) -> Reference | None:
        """Add a picture; return the one to compare it with, or None if none can be aligned."""
        kept = self._kept[-_MOST_KEPT:] if step.alignment else []
        while len(kept) > 1 and stamp - kept[0].stamp > self._span:
            del kept[0]
        for earlier in kept:
            earlier.sweep = max(earlier.sweep, step.sweep)
            if step.alignment and step.alignment.homography is not STILL:
                earlier.homography = step.alignment.homography @ earlier.homography
        self._kept = [*kept, Reference(picture, stamp, STILL, step.sweep)]
        return kept[0] if kept else None
