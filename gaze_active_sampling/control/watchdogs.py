"""Noticing that an input has stopped, or that the head does not follow its commands."""

from __future__ import annotations

from ..geometry.view import Angles
from ..signals import SECOND

_SHORTEST_PATIENCE = 0.5  # s
_LONGEST_PATIENCE = 3.0  # s

_LAG = 0.05  # rad between command and joint that a working head does not keep up
_PROGRESS = 0.01  # rad; more than an encoder's flicker
_STALL_TIME = 1.0  # s


class Heartbeat:
    """When something last arrived, judged by how often it usually does."""

    def __init__(self) -> None:
        self.period = 0.0  # s; the longest recent gap
        self._last: int | None = None

    def beat(self, now: int) -> None:
        """It arrived."""
        gap = self.silence(now)
        if gap < _LONGEST_PATIENCE:
            self.period = max(gap, self.period * 0.5 ** min(gap, 0.2))
        self._last = now

    def silence(self, now: int) -> float:
        """Seconds since it last arrived."""
        return float('inf') if self._last is None else max(now - self._last, 0) / SECOND

    def stopped(self, now: int) -> bool:
        """Whether it is overdue."""
        patience = min(max(2.5 * self.period, _SHORTEST_PATIENCE), _LONGEST_PATIENCE)
        return self.silence(now) > patience


class Stall:
    """Finds a joint that stays put although its command is elsewhere, until it moves again."""

    def __init__(self) -> None:
        self.axis: int | None = None
        self._anchors = [0.0, 0.0]
        self._waited = [0.0, 0.0]

    def watch(self, commanded: Angles, measured: Angles, seconds: float, slack: float) -> None:
        """Account for `seconds` more. `slack` is the time that joint reports may take."""
        for axis in 0, 1:
            if abs(measured[axis] - self._anchors[axis]) > _PROGRESS:
                self._anchors[axis], self._waited[axis] = measured[axis], 0.0
                if self.axis == axis:
                    self.axis = None
            elif abs(commanded[axis] - measured[axis]) < _LAG:
                self._waited[axis] = 0.0
            else:
                self._waited[axis] += seconds
                if self._waited[axis] > _STALL_TIME + slack and self.axis is None:
                    self.axis = axis
