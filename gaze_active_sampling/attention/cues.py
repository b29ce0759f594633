"""The source for what the rest of the robot knows: cues, and another detector's findings."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import InputError
from ..geometry.view import Angles, View, checked_angles
from ..signals import Detection
from .context import FrameContext
from .directions import Directions, distance, moved
from .parameters import ShiftParameters, checked_number
from .sources import NEW_MOVER, OUT_OF_VIEW_WIDTH
from .zones import is_ignored

MOST_CUES, MOST_DETECTIONS = 100, 300
_SAME_CUE = 0.03  # rad
_DETECTION_TIME = 2.0  # s for which a detector's last word stands
_NARROWEST, _WIDEST = 0.4, 0.8  # FOA; σ of a peak in view


@dataclass
class _Cue:
    direction: Angles
    strength: float
    time_left: float
    radius: float = math.inf
    key: Hashable = None


class CueSource:
    """A peak for each cue and each detection, which competes with all else on the map."""

    def __init__(self) -> None:
        self._cues: list[_Cue] = []
        self._detections: list[_Cue] = []
        self._heard: list[_Cue] = []  # those of both that lie outside the ignore zones

    @property
    def directions(self) -> tuple[Angles, ...]:
        """Where the cues and detections on the map are."""
        return tuple(cue.direction for cue in self._heard)

    def cue(self, direction: Angles, strength: float, duration: float, key: Hashable) -> None:
        """Add a cue. It replaces one in the same place, or one with the same `key`."""
        new = _Cue(
            checked_angles(direction, 'a cue'),
            checked_number(strength, "a cue's strength", 1000),
            checked_number(duration, "a cue's duration", 86_400),
            key=key,
        )
        others = [cue for cue in self._cues if not _replaces(new, cue)]
        if len(others) >= MOST_CUES:
            raise InputError(f'too many cues: {MOST_CUES} in different places are still running')
        self._cues = [*others, new]

    def detect(self, detections: Sequence[Detection], params: ShiftParameters) -> None:
        """Replace the detections by a detector's newest."""
        if len(detections) > MOST_DETECTIONS:
            raise InputError(f'too many detections: {len(detections)} is over {MOST_DETECTIONS}')
        weights = dict(zip(params.detection_classes, params.detection_weights, strict=True))
        self._detections = [
            _Cue(
                checked_angles((found.pan, found.tilt), 'a detection'),
                weights.get(found.label, params.detection_weight)
                * checked_number(found.score, "a detection's score", 1),
                _DETECTION_TIME,
                checked_number(found.radius, "a detection's radius", math.pi),
            )
            for found in detections
        ]

    def advance(self, frame: FrameContext, zones: tuple[float, ...]) -> None:
        """Let a frame's time pass, and keep each cue in place while the base turns."""
        for cues in self._cues, self._detections:
            cues[:] = [cue for cue in cues if cue.time_left > 0]
            for cue in cues:
                cue.time_left -= frame.seconds
                cue.direction = moved(cue.direction, frame.base_turn, -1)
        self._heard = [
            cue for cue in self._cues + self._detections if not is_ignored(cue.direction, zones)
        ]

    def worth(self, directions: Directions, frame: FrameContext) -> np.ndarray | float:
        """The highest peak in each direction, so that many weak cues never make a strong one."""
        if not (cues := self._heard):
            return 0.0
        view, foa = frame.info.view, frame.foa
        widths = [
            min(max(cue.radius / 2, _NARROWEST * foa), _WIDEST * foa)
            if view.camera.contains(view.pixel(cue.direction))
            else OUT_OF_VIEW_WIDTH * foa
            for cue in cues
        ]
        peaks = directions.peaks([cue.direction for cue in cues], widths)
        peaks *= np.array([[NEW_MOVER * cue.strength] for cue in cues], np.float32)
        highest: np.ndarray = peaks.max(0)
        return highest


def placed(view: View, box: Sequence[Any]) -> Detection:
    """A box in a picture (left, top, width, height, then any class and score) in angles."""
    try:
        (left, top, width, height), rest = map(float, box[:4]), box[4:]
    except (TypeError, ValueError):
        left = top = width = height = math.nan
    if not (abs(left) + abs(top) < 1e6 and 0 <= width < 1e6 and 0 <= height < 1e6 and len(box) < 7):
        raise InputError(f'a box must be (left, top, width, height, class, score), not {box!r}')
    centre = view.direction((left + (width - 1) / 2, top + (height - 1) / 2))
    radius = math.atan(min(width, height) / 2 / view.camera.fx)
    return Detection(*centre, radius, str(rest[0]) if len(rest) else '', *rest[1:])


def _replaces(new: _Cue, old: _Cue) -> bool:
    if new.key is not None and new.key == old.key:
        return True
    return distance(new.direction, old.direction) < _SAME_CUE
