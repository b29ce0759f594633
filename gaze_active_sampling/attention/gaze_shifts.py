"""When the gaze shifts: at the end of a fixation, or at once for something startling."""

from __future__ import annotations

import math

import numpy as np

from ..geometry.view import Angles
from ..signals import Regime
from .curiosity import Curiosity
from .fixation import Fixation
from .outlook import Outlook
from .parameters import ShiftParameters
from .people import Person
from .selection import Selection

_SAME_TARGET = 1.7  # FOA
_STARTLE = 4.0  # how much more surprising than the target a thing must be to take the gaze at once
_DOUBT_TIME = 0.35  # s in which a second sighting confirms a first
_HEAD_FIXATION = 3.0  # a head's fixations last this many times as long as a gaze's
_FACE_STARTLE = 1.0  # the surprise that breaks eye contact
_SHORTEST_CONTACT = 1.5  # s
# After this long among faces, the head looks round for others, if some place has been neglected.
_LONGEST_COMPANY, _LOOK_ROUND, _NEGLECTED = 12.0, 2.5, 20.0  # s
# Seconds of clear frames that an empty place gets; more to find a face, or to settle a doubt.
_GLANCE, _LONG_GLANCE = 0.05, 0.25


class GazeShifts:
    """The gaze's walk. In the Brownian regime it stays with a target; in the Lévy one it leaves."""

    def __init__(
        self,
        params: ShiftParameters,
        curiosity: Curiosity,
        random: np.random.Generator,
        direction: Angles,
    ) -> None:
        self._params, self._curiosity, self._random = params, curiosity, random
        self._selection = Selection(params, curiosity, random)
        self._company_since = self._looking_round_until = 0.0
        self._suspect: Angles | None = None
        self._suspected = 0.0
        self.begin(Fixation(direction, 0.0))

    def begin(self, fixation: Fixation, travel: float = 0.0) -> None:
        """Start a fixation that the head needs `travel` seconds to reach."""
        self.fixation = fixation
        self._due = fixation.start + self._fixation_time()
        # A head that never arrives, or a picture that never clears, must not stop the walk.
        self._deadline = fixation.start + 1.0 + 2 * travel
        if fixation.person:
            fixation.start += travel  # a person's turn begins when the head is there

    def step(self, outlook: Outlook) -> bool:
        """Follow the target through one frame; shift, and say so, if it is time."""
        if self._params.candidates == 1:
            if outlook.time <= self._due:
                return False
            pan, tilt = self._selection.propose(self.fixation.target.direction, outlook)[0].tolist()
            self.begin(Fixation((pan, tilt), outlook.time))
            return True
        self.fixation.follow(outlook)
        startled = self._is_startled(outlook)
        if not (startled or self._is_due(outlook)):
            return False
        self._shift(outlook, startled)
        return True

    def _fixation_time(self) -> float:
        return self._params.fixation_time * self._random.uniform(0.6, 1.4)

    def _is_startled(self, outlook: Outlook) -> bool:
        fixation, arena = self.fixation, outlook.arena
        if outlook.time > self._suspected + _DOUBT_TIME:
            self._suspect = None
        pixel, peak = outlook.priority.peak()
        if fixation.person:
            rested = outlook.time > max(fixation.start + _SHORTEST_CONTACT, self._due)
            return rested and peak > _FACE_STARTLE
        if any(person.age == 0 for person in outlook.people or ()):
            return True
        if peak < _STARTLE * fixation.surprise or not outlook.is_worthy(peak):
            return False
        if not arena.reach:
            return True
        # A turning head sees false motion now and then, but seldom twice in one place.
        suspect, self._suspect = self._suspect, arena.view.direction(pixel)
        self._suspected = outlook.time
        return suspect is not None and math.dist(suspect, self._suspect) < 2 * arena.foa

    def _is_due(self, outlook: Outlook) -> bool:
        fixation, time = self.fixation, outlook.time
        if fixation.person:
            return time > fixation.start + self._params.dwell_time
        if not outlook.arena.reach:
            return time > self._due
        if time > self._deadline and not fixation.looked:
            return True
        if outlook.is_worthy(fixation.surprise):
            if outlook.arena.is_beyond(fixation.target.direction):
                return time > self._due
            hop = outlook.choice.regime is Regime.LEVY
            settled = fixation.looked > hop * _HEAD_FIXATION * self._params.fixation_time
            return time > self._due and settled
        glance = _GLANCE if outlook.people is None and self._suspect is None else _LONG_GLANCE
        return fixation.looked > glance

    def _shift(self, outlook: Outlook, startled: bool) -> None:
        old, arena, time = self.fixation, outlook.arena, outlook.time
        origin = old.target.direction
        sated = time - old.start > self._params.dwell_time
        leaving = sated or old.person is not None or outlook.choice.regime is Regime.LEVY
        if leaving:
            radius = max(1.5 * arena.foa, 2 * old.person.size if old.person else 0)
            self._selection.inhibition.mark(origin, radius, time)
        free = leaving or startled or arena.is_beyond(origin)
        loyal = old.sighted and not free
        new = self._selection.choose(old, outlook, self._people(outlook, startled), loyal)

        if not new.person:
            self._company_since = time
        near = math.dist(new.target.direction, origin) < _SAME_TARGET * arena.foa
        if new.person is not old.person or not (
            new.person or (near and outlook.is_worthy(min(new.surprise, old.surprise)))
        ):
            self.begin(new, arena.travel_time(new.target.direction))
            return
        # A shift within the target keeps what is known of its speed.
        if not old.person:
            old.target.direction = new.target.direction
        if sated:
            old.start = time
        self._due, self._deadline = time + self._fixation_time(), time + 1.0

    def _people(self, outlook: Outlook, startled: bool) -> list[Person]:
        """The faces that may take the gaze now."""
        people, view = outlook.people or [], outlook.arena.view
        if not outlook.arena.reach:
            return [p for p in people if view.camera.contains(view.pixel(p.direction))]
        time, oldest = outlook.time, self._curiosity.oldest(outlook.time)
        if time - self._company_since > _LONGEST_COMPANY and oldest > _NEGLECTED:
            self._looking_round_until = time + _LOOK_ROUND
        if startled or oldest < _NEGLECTED / 2:
            self._looking_round_until = 0.0
        return [] if time < self._looking_round_until else people
