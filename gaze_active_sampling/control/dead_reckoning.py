"""Where joints that take velocities are, between their readings."""

from __future__ import annotations

import numpy as np

from ..geometry.joint_history import JointHistory
from ..geometry.view import Angles
from ..signals import SECOND

_LATENCIES = np.linspace(0.0, 0.5, 11)  # s from a command to the readings that show it
_LESSON_TIME = 0.3  # s of travel that gain and latency are learnt from at a time
_ANSWERED = 0.2  # share of the expected travel that shows that a joint follows
_PRIOR = 0.01  # rad²; the weight of the assumption that a joint turns as fast as it is told
_KNOWN = 0.7  # rad² of travel after which gain and latency can be told apart
_CLEAR_MOVE = 0.06  # rad
_MEMORY = 4.0  # rad² of travel
_DOUBT = 0.25, 1.0  # share by which the travel may be wrong, with the gain known and unknown


class DeadReckoning:
    """Adds the commanded travel that the last reading does not yet show to that reading.

    This is a Smith predictor. A PTZ camera answers late, and only roughly at the speed that it is
    told, so its latency and gain are learnt from the readings. Arrays hold pan and tilt.
    """

    def __init__(self) -> None:
        self.gain = np.ones(2)  # true speed over commanded speed
        self._best = 0  # index into _LATENCIES
        self._sums = np.full((3, len(_LATENCIES), 2), _PRIOR)  # of sent², sent × moved, moved²
        self._history = JointHistory()
        self._travel = np.zeros(2)  # all that was ever commanded
        self._time: int | None = None
        self.advance((0.0, 0.0), 0)
        self.restart((0.0, 0.0))

    def restart(self, reading: Angles) -> None:
        """The joints rest at `reading`."""
        self._reading, self._shortfall = np.array(reading), np.zeros(2)
        self._shown = np.tile(self._travel, (len(_LATENCIES), 1))  # by the reading, at each latency
        self._lesson = self._time or 0, self._reading, self._shown

    @property
    def latency(self) -> float:
        """Seconds by which the joints are behind their commands."""
        return float(_LATENCIES[self._best])

    @property
    def position(self) -> np.ndarray:
        """Where the commands so far will bring the joints."""
        position: np.ndarray = self._reading + self.gain * (self._travel - self._shown[self._best])
        return position

    @property
    def commanded(self) -> np.ndarray:
        """The same, had the joints followed since they last did."""
        commanded: np.ndarray = self.position + self._shortfall
        return commanded

    @property
    def doubt(self) -> np.ndarray:
        """How far from `position` the joints may come to be."""
        known, unknown = _DOUBT
        share = known + (unknown - known) / (1 + (self._sums[0, self._best] / _KNOWN) ** 2)
        doubt: np.ndarray = share * self.gain * np.abs(self._travel - self._shown).max(axis=0)
        return doubt

    def advance(self, velocity: Angles, now: int) -> None:
        """`velocity` has been commanded since the last call."""
        seconds = 0.0 if self._time is None else max(now - self._time, 0) / SECOND
        self._travel, self._time = self._travel + np.multiply(velocity, seconds), now
        self._history.add(now, (self._travel[0], self._travel[1]))

    def correct(self, reading: Angles, taken: int) -> None:
        """Take a reading that was true at the time `taken`. Call `advance` first."""
        at, shown = np.array(reading), self._history.before(taken, _LATENCIES)
        sent, moved = self.gain * (shown - self._shown)[self._best], at - self._reading
        wanted = self._shortfall + sent
        follows = (wanted * moved > _ANSWERED * wanted**2) | (np.sign(sent) * moved > _CLEAR_MOVE)
        self._shortfall = np.where(follows, 0.0, wanted - moved)
        self._reading, self._shown = at, shown
        then, at_then, shown_then = self._lesson
        if not 0 <= taken - then < _LESSON_TIME * SECOND:
            self._lesson = taken, at, shown
            self._learn(shown - shown_then, at - at_then)

    def _learn(self, sent: np.ndarray, moved: np.ndarray) -> None:
        # A joint that is blocked, or pushed, says nothing about its gain.
        follows = (sent * moved > _ANSWERED * sent**2).any(axis=0)
        terms = np.array([sent * sent, sent * moved, np.broadcast_to(moved * moved, sent.shape)])
        self._sums = self._sums * np.exp(-terms[2] * follows / _MEMORY) + terms * follows
        squares, products, observed = self._sums
        self._best = int((observed - products**2 / squares).sum(axis=1).argmin())
        self.gain = (products / squares)[self._best].clip(0.25, 4.0)
