"""One look: at a face, at a mover, or at an empty place."""

from __future__ import annotations

import math

from ..geometry.view import Angles
from ..signals import Mode
from .outlook import Outlook
from .people import Person
from .pursuit import Pursuit

# Seconds in which the memory of a target's surprise fades. A head is dearer to move than a gaze.
_RECALL_TIME, _HEAD_RECALL_TIME = 0.08, 0.35
# Seconds for which a target that was followed for as long may go unseen.
_LEAST_PATIENCE, _PATIENCE, _PAUSE = 0.15, 0.19, 0.9
_FADING = 0.13  # surprise
_ARRIVED = 1.5  # FOA between the head's axis and the target
_PURSUIT_SPEED = 0.02  # rad/s


class Fixation:
    """Keeps the gaze on its target from one shift to the next."""

    def __init__(
        self, direction: Angles, time: float, surprise: float = 0.0, person: Person | None = None
    ) -> None:
        self.target = Pursuit(direction)
        self.start = time
        self.person = person
        self.surprise = surprise  # the target's, lately
        self.looked = 0.0  # s of clear frames since the head arrived
        self.sighted = False  # in the last frame
        self._followed, self._patience = 0.0, _LEAST_PATIENCE

    def mode(self, outlook: Outlook) -> Mode:
        """What the gaze is doing."""
        if self.person:
            return Mode.EYE_CONTACT
        if not outlook.is_worthy(self.surprise):
            return Mode.EXPLORING
        moving = math.hypot(*self.target.velocity) > _PURSUIT_SPEED
        return Mode.PURSUING if moving else Mode.FIXATING

    def follow(self, outlook: Outlook) -> None:
        """Find the target again in this frame."""
        if self.person and self.person not in (outlook.people or ()):
            self.person = None
        if self.person:
            self.person.unmet = 0.0
            sighting = self.person.direction if self.person.absent == 0 else None
        else:
            sighting = self._sight_mover(outlook)
        self.sighted = sighting is not None
        if sighting:
            self.target.correct(sighting, outlook.seconds)
        else:
            self.target.coast(outlook.seconds)

    def _sight_mover(self, outlook: Outlook) -> Angles | None:
        arena, seconds, direction = outlook.arena, outlook.seconds, self.target.direction
        view = arena.view
        if not outlook.choice.salience.info.clear:
            return None
        if not arena.reach or math.dist(arena.nearest(direction), view.axis) < _ARRIVED * arena.foa:
            self.looked += seconds
        pixel = view.pixel(direction)
        if not view.camera.contains(pixel):
            if self.looked:
                self.surprise = 0.0
            return None
        pixel, surprise = outlook.priority.peak_near(pixel)
        recall_time = _HEAD_RECALL_TIME if arena.reach else _RECALL_TIME
        remembered = self.surprise * math.exp(-seconds / recall_time)
        if outlook.is_worthy(remembered):
            self.surprise = remembered
        if surprise > 0.15 * self.surprise and outlook.is_worthy(surprise):
            self.surprise = max(surprise, self.surprise)
            # What fades out has probably only paused; what ends at full strength has gone.
            patience = _PATIENCE if surprise > _FADING else _PAUSE
            self._followed += seconds
            self._patience = min(_LEAST_PATIENCE + self._followed, patience)
            return view.direction(pixel)
        self._patience -= seconds
        if self._patience < 0:
            self.surprise, self._followed = surprise, 0.0
        return None
