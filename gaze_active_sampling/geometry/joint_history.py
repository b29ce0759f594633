"""The joints' recent past, to be read at the moment a picture was really taken."""

from __future__ import annotations

import numpy as np

from ..units import SECOND
from .view import Angles

_CAPACITY = 1024
_UNSEEN_SPEED = 0.1  # rad/s; how fast the head may have gone there and back between two samples
_FINEST_STEP = 0.005  # s; a 1 kHz driver must not push the last seconds out of the buffer


class JointHistory:
    """Pan and tilt over time. Before the first sample and after the last, the head stands still."""

    def __init__(self) -> None:
        self._samples = np.zeros((3, _CAPACITY))  # seconds from the origin, pan, tilt
        self._count = 0
        self._origin = 0

    def __bool__(self) -> bool:
        return self._count > 0

    def add(self, stamp: int, angles: Angles) -> None:
        """Record a sample. One from well before the last starts the history anew."""
        times, count = self._samples[0], self._count
        time = (stamp - self._origin) / SECOND
        if count == 0 or time < times[count - 1] - 0.2:
            self._origin, time, count = stamp, 0.0, 0
        elif time < times[count - 1]:
            return
        elif time == times[count - 1] or (count > 1 and time - times[count - 2] < _FINEST_STEP):
            count -= 1
        elif count == _CAPACITY:
            count //= 2
            self._samples[:, :count] = self._samples[:, count:]
        self._samples[:, count] = time, *angles
        self._count = count + 1

    def lead(self, stamp: int) -> float:
        """Seconds by which the last sample is later than `stamp`."""
        return float(self._samples[0, self._count - 1]) - (stamp - self._origin) / SECOND

    def covers(self, stamp: int, delay: float = 0.0) -> bool:
        """Whether the samples reach up to `delay` seconds before `stamp`."""
        return self.lead(stamp) + delay > -1e-3

    def doubt(self, stamp: int, delay: float) -> float:
        """Radians by which `before` may be off at one moment, because the samples are far apart."""
        times = self._samples[0, : self._count]
        when = (stamp - self._origin) / SECOND - delay
        after = int(times.searchsorted(when))
        if not 0 < after < self._count:
            return 0.0
        (start, end), *axes = self._samples[:, after - 1 : after + 1].tolist()
        turn = max(abs(last - first) for first, last in axes)
        return float(
            min(when - start, end - when) * (turn + _UNSEEN_SPEED * (end - start)) / (end - start)
        )

    def before(self, stamp: int, delays: np.ndarray) -> np.ndarray:
        """The (N, 2) angles at each of N `delays`, in seconds, before `stamp`."""
        times, pan, tilt = self._samples[:, : self._count]
        when = (stamp - self._origin) / SECOND - delays
        return np.array([np.interp(when, times, pan), np.interp(when, times, tilt)]).T
