"""Where the faces are, in head-base angles, also while the head looks elsewhere."""

from __future__ import annotations

import math
from dataclasses import dataclass

from ..geometry.view import Angles, View
from ..signals import SECOND, Eyes, Face, FrameInfo

_MISSED_TIME = 0.7  # s in view without being found, after which a face has gone
_ABSENT_TIME = 30.0  # s for which a face out of view is remembered
_ACTIVITY_TIME = 0.6  # s
_LIVELY = 0.1  # the surprise about a face that makes it half lively
_QUIET_LIPS = 0.02  # lip motion that noise alone may give
_REUNION_TIME = 40.0  # s
_LEAST_CLAIM = 0.04
_SAME_FACE = 2.5  # eye distances
_TOO_OLD = 1.0  # s between the eyes' frame and the present one


@dataclass(eq=False)
class Person:
    """A face that was found lately."""

    eyes: tuple[Angles, Angles]
    confidence: float
    lip_motion: float
    speaking: float = 1.0  # up to 1 for the face in view whose lips move most
    age: float = 0.0  # s since it was first found
    missed: float = 0.0  # s in view since it was last found
    absent: float = 0.0  # s since it was last found
    unmet: float = math.inf  # s since the gaze was last on it
    activity: float = 0.0  # recent surprise on the face

    @property
    def direction(self) -> Angles:
        """The point between the eyes."""
        left, right = self.eyes
        return (left[0] + right[0]) / 2, (left[1] + right[1]) / 2

    @property
    def size(self) -> float:
        """The angle between the eyes."""
        return math.dist(*self.eyes)

    @property
    def liveliness(self) -> float:
        """From 0 for a face that never moves, such as a poster's, towards 1."""
        return self.activity / (self.activity + _LIVELY)

    @property
    def claim(self) -> float:
        """From 0 to 1: a lively face deserves the gaze at any time, a still one now and then."""
        reunion = math.expm1(-self.unmet / _REUNION_TIME) ** 2
        return max(self.liveliness * self.speaking, reunion, _LEAST_CLAIM)

    def stir(self, surprise: float, seconds: float) -> None:
        """Account for the surprise about the face in one frame."""
        self.activity += (surprise - self.activity) * min(seconds / _ACTIVITY_TIME, 1)


class People:
    """Matches each answer of the eye search to the faces already known."""

    def __init__(self) -> None:
        self.known: list[Person] = []
        self._number: int | None = None

    def update(
        self, eyes: Eyes | None, info: FrameInfo, seconds: float
    ) -> list[tuple[Person, Face]]:
        """Take the newest eyes, which may be a few frames old; return those now in view."""
        for person in self.known:
            person.age += seconds
            person.unmet += seconds
            person.absent += seconds
        if eyes and eyes.info.number != self._number and _belongs(eyes.info, info):
            self._number = eyes.info.number
            unmatched = list(self.known)
            for face in eyes.faces:
                self._meet(face, eyes.info.view, unmatched)

        visible = []
        for person in self.known:
            left, right = map(info.view.pixel, person.eyes)
            if info.view.camera.contains(left) and info.view.camera.contains(right):
                person.missed += seconds * (person.absent > 0 and info.clear)
                visible.append((person, Face(left, right, person.confidence, person.lip_motion)))
        most = max((person.lip_motion for person, _ in visible), default=0.0)
        for person, _ in visible:
            person.speaking = (person.lip_motion + _QUIET_LIPS) / (most + _QUIET_LIPS)
        self.known = [p for p in self.known if p.missed < _MISSED_TIME and p.absent < _ABSENT_TIME]
        return visible

    def _meet(self, face: Face, view: View, unmatched: list[Person]) -> None:
        if not math.isfinite(sum(face.left) + sum(face.right)):
            return
        eyes = view.direction(face.left), view.direction(face.right)
        found = Person(eyes, face.confidence, max(face.lip_motion, 0.0))
        gaps = [math.dist(person.direction, found.direction) for person in unmatched]
        if not gaps or min(gaps) > _SAME_FACE * found.size:
            self.known.append(found)
            return
        person = unmatched.pop(gaps.index(min(gaps)))
        person.eyes, person.confidence, person.lip_motion = eyes, found.confidence, found.lip_motion
        person.missed = person.absent = 0.0


def _belongs(eyes: FrameInfo, present: FrameInfo) -> bool:
    return eyes.resets == present.resets and abs(eyes.stamp - present.stamp) < _TOO_OLD * SECOND
