"""Tells a behaviour tree, without chatter, what has changed."""

from __future__ import annotations

from ..geometry.view import Angles
from ..signals import Event, EventKind, Person

_FINDING_TIME, _LOSING_TIME = 0.3, 1.5  # s that a change must last


class EventLog:
    """Compares each frame with what was last reported."""

    def __init__(self) -> None:
        self._people: dict[int, Person] = {}
        self._has_target = False
        self._doubt = 0.0  # s for which the frames have contradicted `_has_target`
        self._target = (0.0, 0.0)

    def step(
        self, people: tuple[Person, ...], target: Angles | None, seconds: float
    ) -> tuple[Event, ...]:
        """The events of a frame, given everyone known and the target that the gaze is on."""
        before, self._people = self._people, {person.id: person for person in people}
        events = [
            Event(kind, person.pan, person.tilt, person.id)
            for kind, these, others in (
                (EventKind.PERSON_LEFT, before, self._people),
                (EventKind.PERSON_ARRIVED, self._people, before),
            )
            for person in these.values()
            if person.id not in others
        ]
        self._target = target or self._target
        self._doubt = 0.0 if (target is not None) == self._has_target else self._doubt + seconds
        if self._doubt > (_LOSING_TIME if self._has_target else _FINDING_TIME):
            self._has_target, self._doubt = not self._has_target, 0.0
            kind = EventKind.TARGET_FOUND if self._has_target else EventKind.TARGET_LOST
            events.append(Event(kind, *self._target))
        return tuple(events)
