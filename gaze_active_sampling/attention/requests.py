"""Directions from outside, which outrank the map: park, a goal, `look_at`, in that order."""

from __future__ import annotations

import math
from dataclasses import dataclass

from ..geometry.view import Angles
from .directions import distance

_STREAM_TIME = 1.2  # s after which a stream of `look_at` points has ended
_APART = 0.04  # rad between the points of two streams
_MOST_STREAMS = 8
_LONGEST_TURN = 30.0  # s that a head may take to arrive, after which it counts as there


@dataclass(eq=False)
class Request:
    """A direction that was asked for. It stays the same object while it is re-aimed."""

    direction: Angles
    time_left: float = math.inf  # counted once the head is there
    age: float = 0.0
    arrived: bool = False


class Requests:
    """Keeps what the robot has asked for, and says which direction holds now."""

    def __init__(self) -> None:
        self.parking: Request | None = None
        self.goal: Request | None = None
        self.person: int | None = None
        self._look: Request | None = None
        self._displaced: list[Request] = []  # the last point of each other recent stream

    @property
    def looking_at(self) -> Angles | None:
        """The running `look_at`, whether or not something outranks it."""
        return self._look.direction if self._look else None

    def look_at(self, direction: Angles, duration: float) -> bool:
        """Obey a new point, and say so, unless its stream has just lost the head to another."""
        new, old = Request(direction, duration), self._look
        if old and (apart := distance(direction, old.direction)) > _APART:
            for index, other in enumerate(self._displaced):
                if distance(direction, other.direction) < apart / 2:
                    self._displaced[index] = new
                    return False
            self._displaced = [*self._displaced[-_MOST_STREAMS:], old]
            old.time_left = 0.0  # it is not resumed unless its stream goes on
        elif old:  # the same stream, whose speed is worth knowing
            old.direction, old.time_left, old.age = direction, duration, 0.0
            return True
        self._look = new
        return True

    def point(self, direction: Angles | None) -> None:
        """Set, move or drop the goal."""
        if self.goal and direction:
            self.goal.direction = direction
        else:
            self.goal = Request(direction) if direction else None

    def re_aim(self, direction: Angles) -> None:
        """Move the running `look_at` without renewing it."""
        if self._look:
            self._look.direction = direction

    def release(self) -> None:
        """End every `look_at`."""
        self._look, self._displaced = None, []

    def advance(self, seconds: float, arrived: bool) -> None:
        """Let time pass, in which the head has or has not been where it was sent."""
        if self.parking and arrived:
            self.parking.time_left -= seconds
        if (look := self._look) is None:
            return
        look.arrived |= arrived or self.current is not look or look.age > _LONGEST_TURN
        look.time_left -= seconds * look.arrived
        for each in look, *self._displaced:
            each.age += seconds
        waiting = [other for other in self._displaced if other.time_left > 0]
        if waiting and (look.age > _STREAM_TIME or look.time_left < 0):
            self._look, self._displaced = min(waiting, key=lambda other: other.age), []
        elif look.time_left < 0:
            self.release()
        self._displaced = [other for other in self._displaced if other.age < _STREAM_TIME]

    @property
    def current(self) -> Request | None:
        """The request that holds now, if any does."""
        return self.parking or self.goal or self._look
