"""The sources that write into the priority map: surprise and people."""

from __future__ import annotations

import math
from typing import Protocol

import cv2
import numpy as np

from ..geometry.view import Angles
from ..signals import Person
from .context import FrameContext
from .directions import Directions, distance, moved

NEW_MOVER = 2.0  # the worth of something that has just begun to move
NOTICEABLE = 0.25  # the least worth that counts as something being there
GONE = 0.12  # a target whose worth has fallen below this has vanished
STARTLE = 4.0  # how far something must outweigh a target to cut its fixation short
OUT_OF_VIEW_WIDTH = 1.5  # FOA; σ of a peak whose place is known only roughly

_SMOOTHING = cv2.getGaussianKernel(9, 1.3, cv2.CV_32F)
_GREATEST = 4.0  # the worth of the most surprising motion, so that a speaker can outweigh it
_ON_A_BODY = 0.05  # what is left of the motion of a person's own face and body
_FACE_WIDTH = 0.3  # FOA
_STILL, _MOVING, _NEGLECTED = 0.045, 0.2, 2.0  # a person's worth, beside a speaker's 1
_IN_A_RECORDING, _CENTRE_BIAS = 0.15, 4.0
_TURNED_AWAY = 0.5  # what is left of that worth while their eyes are not seen
_BESIDE_A_FACE = 0.15  # and of anything else, in a recording that shows someone's eyes
_BUSY = 6.0  # how much longer someone whom a head has not faced stays new
_ARRIVAL_TIME, _NEGLECT_TIME = 1.5, 15.0  # s


class Source(Protocol):
    """Anything that makes some directions worth a look. The map is the sum of its sources."""

    def worth(self, directions: Directions, frame: FrameContext) -> np.ndarray | float:
        """The worth of each direction, or one number for all. A new mover has about 2.

        It is called once or twice a frame, each time with other directions.
        """


class SurpriseSource:
    """What moves: the surprise map, blurred so that one mover makes one peak."""

    def see(self, surprise: np.ndarray, frame: FrameContext) -> None:
        """Take a frame's surprise map."""
        smooth = cv2.sepFilter2D(surprise, -1, _SMOOTHING, _SMOOTHING, None, (-1, -1), 0, 0)
        self.values = np.minimum(NEW_MOVER * smooth, _GREATEST)
        if not frame.driven and any(person.face for person in frame.people):
            self.values *= _BESIDE_A_FACE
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
    """A peak on each person: higher for one who speaks, moves or has just arrived.

    A head, like a listener, also turns now and then to someone whom it has neglected.
    """

    def __init__(self) -> None:
        self._neglected: dict[int, float] = {}  # s for which a head has not faced each person
        self._faced: dict[int, float] = {}  # s for which it has faced them in all
        self._height = 0.0

    def see(self, gaze: Angles, frame: FrameContext, height: float) -> None:
        """Take a frame's people. `height` is a speaker's worth."""
        self._height, faced = height, person_at(gaze, frame)
        self._faced = {
            person.id: self._faced.get(person.id, 0.0) + frame.seconds * (person is faced)
            for person in frame.people
        }
        self._neglected = {
            person.id: self._neglected.get(person.id, 0.0) + frame.seconds
            for person in frame.people
            if frame.driven and person is not faced
        }

    def worth(self, directions: Directions, frame: FrameContext) -> np.ndarray | float:
        """The highest peak in each direction."""
        if not (people := frame.people):
            return 0.0
        widths = [(_FACE_WIDTH if p.in_view else OUT_OF_VIEW_WIDTH) * frame.foa for p in people]
        peaks = directions.peaks([meeting_point(person, frame) for person in people], widths)
        heights = np.array(
            [self._height * self._interest(person, frame) for person in people], np.float32
        )
        highest: np.ndarray = (peaks * heights[:, None]).max(0)
        return highest

    def _interest(self, person: Person, frame: FrameContext) -> float:
        # A head may be busy when someone arrives, so they are new to it until it has faced them.
        known = max(self._faced[person.id], person.age / _BUSY) if frame.driven else person.age
        arrived = max(1 - known / _ARRIVAL_TIME, 0)
        neglected = min(self._neglected.get(person.id, 0.0) / _NEGLECT_TIME, 1) ** 2
        alive = person.moving * (_MOVING + _NEGLECTED * neglected)
        facing = 1.0 if person.face else _TURNED_AWAY
        if not (frame.driven or person.face) and any(other.face for other in frame.people):
            facing = _BESIDE_A_FACE
        interest = facing * (alive + max(person.speaking, arrived))
        if frame.driven:
            return _STILL + interest + arrived  # enough to take a head from any mover
        # Those who watch a recording keep to the faces, and most to those in the middle.
        off_centre = person.x / frame.info.view.camera.width - 0.5
        return (_IN_A_RECORDING * facing + interest) * math.exp(-_CENTRE_BIAS * off_centre**2)


def person_at(direction: Angles, frame: FrameContext) -> Person | None:
    """The person whose head lies in a direction, if anyone's does."""

    def apart(person: Person) -> float:
        size = max(person.size / frame.info.view.camera.fx, frame.foa)
        return distance(direction, (person.pan, person.tilt)) / size

    nearest = min(frame.people, key=apart, default=None)
    return nearest if nearest and apart(nearest) < 1 else None


def meeting_point(person: Person, frame: FrameContext) -> Angles:
    """Where to look at someone: a head faces their eyes, and a gaze alone rests mid-face."""
    if not (frame.driven and person.face):
        return moved((person.pan, person.tilt), person.face_offset, 1)
    left, right = person.face.left, person.face.right
    return frame.info.view.direction(((left[0] + right[0]) / 2, (left[1] + right[1]) / 2))
