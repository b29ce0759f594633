"""The sources that write into the priority map: surprise and people."""

from __future__ import annotations

from typing import Protocol

import cv2
import numpy as np

from ..geometry.view import Angles
from ..signals import Person
from .context import FrameContext
from .directions import Directions

NEW_MOVER = 2.0  # the worth of something that has just begun to move
OUT_OF_VIEW_WIDTH = 1.5  # FOA; σ of a peak whose place is known only roughly

_SMOOTHING = cv2.getGaussianKernel(7, 0.9, cv2.CV_32F)
_GREATEST, _HALF_SURPRISE = 5.0, 2.0  # the greatest worth, and the surprise that has half of it
_ON_A_BODY = 0.05  # what is left of the motion of a person's own face and body
_FACE_WIDTH = 0.4  # FOA
_WITHIN_THE_FACE = 0.55  # eye distances below the eyes, where people look at a face
_STILL, _MOVING, _ARRIVED = 0.07, 0.2, 1.0  # a person's worth, beside a speaker's 1
_ARRIVAL_TIME = 1.5  # s


class Source(Protocol):
    """Anything that makes some directions worth a look. The map is the sum of its sources."""

    def worth(self, directions: Directions, frame: FrameContext) -> np.ndarray | float:
        """The worth of each direction, or one number for all. A new mover has about 2.

        It is called once or twice a frame, each time with other directions.
        """


class SurpriseSource:
    """What moves. Its worth saturates, so that a small, far walker counts beside a near group."""

    def see(self, surprise: np.ndarray, frame: FrameContext) -> None:
        """Take a frame's surprise map."""
        smooth = cv2.sepFilter2D(surprise, -1, _SMOOTHING, _SMOOTHING, None, (-1, -1), 0, 0)
        self.values = _GREATEST * smooth / (smooth + _HALF_SURPRISE)
        camera = frame.info.view.camera
        scale = surprise.shape[1] / camera.width
        for person in frame.people:
            if person.in_view:
                # That motion is the person's, who is looked at in the face.
                x, y, size = person.x * scale, person.y * scale, person.size * scale
                left, right, top = (
                    max(round(at), 0) for at in (x - 2 * size - 1, x + 2 * size + 1, y - size - 1)
                )
                self.values[top : round(y + 10 * size), left:right] *= _ON_A_BODY

    def worth(self, directions: Directions, frame: FrameContext) -> np.ndarray:
        """The worth in each direction, which is 0 outside the frame."""
        return frame.cells.read(self.values, directions)


class PeopleSource:
    """A peak on each person: higher for one who speaks, moves or has just arrived."""

    def __init__(self, height: float) -> None:
        self.height = height

    def worth(self, directions: Directions, frame: FrameContext) -> np.ndarray | float:
        """The highest peak in each direction."""
        if not (people := frame.people):
            return 0.0
        widths = [(_FACE_WIDTH if p.in_view else OUT_OF_VIEW_WIDTH) * frame.foa for p in people]
        peaks = directions.peaks([meeting_point(person, frame) for person in people], widths)
        heights = np.array([self.height * _interest(person) for person in people], np.float32)
        highest: np.ndarray = (peaks * heights[:, None]).max(0)
        return highest


def _interest(person: Person) -> float:
    arrived = _ARRIVED * max(1 - person.age / _ARRIVAL_TIME, 0)
    return _STILL + _MOVING * person.moving + max(person.speaking, arrived)


def meeting_point(person: Person, frame: FrameContext) -> Angles:
    """Where to look at someone: a head faces their eyes, and a gaze alone rests below them."""
    if person.face is None:
        return person.pan, person.tilt
    left, right = complex(*person.face.left), complex(*person.face.right)
    point = (left + right) / 2 + (not frame.driven) * 1j * _WITHIN_THE_FACE * (right - left)
    return frame.info.view.direction((point.real, point.imag))
