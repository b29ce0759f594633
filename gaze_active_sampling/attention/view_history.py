"""Where the camera pointed when each recent picture was taken."""

from __future__ import annotations

import math
from collections import deque
from dataclasses import replace

from ..geometry.view import View
from ..signals import SECOND, FrameInfo
from .directions import moved

_FRAMES_KEPT = 600
_LEEWAY = SECOND // 10  # before the oldest frame


class ViewHistory:
    """Places what others found in a picture, however far the head has turned since."""

    def __init__(self) -> None:
        self._frames: deque[FrameInfo] = deque(maxlen=_FRAMES_KEPT)

    def add(self, info: FrameInfo) -> None:
        """Take the next frame."""
        self._frames.append(info)

    def at(self, stamp: int | None) -> View | None:
        """The view of the picture with this stamp, in today's head-base angles; None if too old.

        A picture newer than the last frame gets that frame's view, as does a stamp of None.
        """
        if not self._frames:
            return None
        last = after = self._frames[-1]
        if stamp is None:
            return last.view
        if stamp < self._frames[0].stamp - _LEEWAY:
            return None
        for before in reversed(self._frames):
            if before.stamp <= stamp:
                break
            after = before
        share = (stamp - before.stamp) / (after.stamp - before.stamp or math.inf)
        start, end = (moved(info.view.axis, info.base_turn, 1) for info in (before, after))
        pan, tilt = moved(moved(start, moved(end, start, -1), share), last.base_turn, -1)
        return replace(before.view, pan=pan, tilt=tilt)
