"""Noticing that an input has stopped, or that a joint does not follow its commands."""

from __future__ import annotations

import math
from collections import deque

from ..signals import SECOND
from .gate import SLACK
from .trajectory import clip

_SHORTEST_PATIENCE = 0.5  # s
_LONGEST_PATIENCE = 3.0  # s

_FOLLOWING_TIME = 1.0  # s within which a sound joint answers a command
_SMOOTHING_TIME = 0.25  # s; takes out an encoder's noise
_PROGRESS = 0.15  # share of the way to its command that shows that a joint follows
_STRAY = 0.1  # rad away from every recent command
_STRAY_TIME = 0.15  # s; a single reading proves nothing
_NUDGE = 0.045  # rad
_NUDGE_PERIOD = 2.0  # s


class Heartbeat:
    """When something last arrived, judged by how often it usually does."""

    def __init__(self) -> None:
        self.period = 0.0  # s; the upper quartile of the recent gaps, which a dropout does not move
        self._gaps: deque[float] = deque(maxlen=12)
        self._last: int | None = None

    def beat(self, now: int) -> None:
        """It arrived."""
        if 0 < (gap := self.silence(now)) < _LONGEST_PATIENCE:
            self.note_gap(gap)
        self._last = now

    def note_gap(self, seconds: float) -> None:
        """Count one more gap towards `period`."""
        self._gaps.append(seconds)
        self.period = sorted(self._gaps)[3 * (len(self._gaps) - 1) // 4]

    def silence(self, now: int) -> float:
        """Seconds since it last arrived."""
        return math.inf if self._last is None else max(now - self._last, 0) / SECOND

    def stopped(self, now: int) -> bool:
        """Whether it is overdue."""
        patience = min(max(2.5 * self.period, _SHORTEST_PATIENCE), _LONGEST_PATIENCE)
        return self.silence(now) > patience


class FollowingWatch:
    """Compares one joint with its commands. Its time passes only while the joint is commanded."""

    def __init__(self, position: float) -> None:
        self.stalled = False  # it stays put although its command is elsewhere; until it moves
        self._smoothed = self._anchor = position
        self._time = self._waited = 0.0
        self.strayed = False  # it moves away from its commands
        self.span = position, position  # the lowest and highest recent command
        self._commands: deque[tuple[float, float]] = deque()
        self._left_at: float | None = None  # its last position among the recent commands
        self._astray = 0.0  # s

    def watch(self, commanded: float, measured: float, seconds: float, period: float) -> None:
        """Account for `seconds` more. `period` is the time between the joint's readings."""
        self._time += seconds
        self._smoothed += (measured - self._smoothed) * seconds / (seconds + _SMOOTHING_TIME)
        patience = _FOLLOWING_TIME + 2 * period
        self._watch_stray(commanded, measured, seconds, patience)
        moved, wanted = self._smoothed - self._anchor, commanded - self._anchor
        if self.stalled:
            self._waited += seconds
            follows = abs(moved) > _NUDGE / 2 and moved * wanted > 0
        else:
            self._waited += seconds * (abs(commanded - measured) > SLACK)
            follows = abs(moved) > max(_PROGRESS * abs(commanded - measured), SLACK / 4)
        if follows:
            self.stalled, self._anchor, self._waited = False, self._smoothed, 0.0
        elif not self.stalled and self._waited > patience:
            self.stalled, self._anchor, self._waited = True, self._smoothed, 0.0

    def nudge(self, middle: float) -> float:
        """A stalled joint's goal: where it is, and a small move now and then, first to `middle`."""
        attempt, phase = divmod(self._waited / _NUDGE_PERIOD, 1)
        size = math.copysign(_NUDGE, middle - self._anchor) * (-1 if attempt % 2 else 1)
        return self._anchor + size * (phase > 0.5)

    def _watch_stray(
        self, commanded: float, measured: float, seconds: float, patience: float
    ) -> None:
        commands = self._commands
        commands.append((self._time, commanded))
        while commands[0][0] < self._time - patience:
            commands.popleft()
        recent = [position for _, position in commands]
        self.span = min(recent), max(recent)
        beyond = measured - clip(measured, *self.span)
        if abs(beyond) < SLACK or self._left_at is None:
            self._left_at = measured
        # A joint that lags or sticks is left behind by its commands. One that strays leaves them.
        away = math.copysign(1.0, beyond) * (measured - self._left_at)
        self._astray = self._astray + seconds if min(abs(beyond), away) > _STRAY else 0.0
        self.strayed = self._astray > max(_STRAY_TIME, 1.5 * seconds)
