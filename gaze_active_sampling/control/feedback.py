"""What the joints' readings say about the head."""

from __future__ import annotations

from ..geometry.joints import SLOWEST_UPDATE, JointFilter, JointParameters
from ..geometry.view import Angles
from ..signals import SECOND
from .gate import SLACK
from .trajectory import clip
from .watchdogs import Heartbeat

_OLDEST_REPEAT = 11 * SECOND // 10  # a reading that has not changed may have been taken so long ago


class Feedback:
    """The last reading that was believed, and how often a new one comes."""

    def __init__(self, joints: JointParameters, believable: JointFilter) -> None:
        self._joints, self.filter = joints, believable
        self.angles: Angles | None = None
        self.values = 0.0, 0.0  # the same as joint values
        self.steady = False  # the last two readings agree, so it is safe to start from them
        self.heartbeat = Heartbeat()
        self._updates = Heartbeat()
        self._time: int | None = None  # of the last reading
        self._news = 0  # the time of the last one that was news

    @property
    def period(self) -> float:
        """Seconds between new readings. Some drivers repeat each one many times."""
        return max(self.heartbeat.period, self._updates.period)

    def observe(self, angles: Angles, now: int, expected: Angles | None) -> int | None:
        """Take a reading. If it is news, return the time at which it is sure to have been true."""
        believed, last = self.filter.believe(now, angles, expected), self.angles
        if believed is None:
            self.steady = False
            return None
        if now == self._time and believed == last:
            return None
        step = max(abs(believed[0] - last[0]), abs(believed[1] - last[1])) if last else 0.0
        self.steady = last is not None and step < SLACK
        self.angles, self.values, self._time = believed, self._joints.to_joints(believed), now
        self.heartbeat.beat(now)
        waited = (now - self._news) / SECOND
        if last and not step and 0 <= waited < SLOWEST_UPDATE:
            return None
        self._news = now
        if last and not step:
            return now - _OLDEST_REPEAT
        # A small step after a long wait is a slow move, not a slow encoder.
        if last:
            self._updates.note_gap(clip(waited, 0.0, SLOWEST_UPDATE) if step > SLACK else 0.0)
        return now
