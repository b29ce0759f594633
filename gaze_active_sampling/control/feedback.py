"""What the joints' readings say about the head."""

from __future__ import annotations

from ..geometry.joints import SLOWEST_UPDATE, JointFilter, JointParameters
from ..geometry.view import Angles
from ..signals import SECOND
from .gate import SLACK
from .watchdogs import Heartbeat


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
        self._changed = 0  # the time of the last one that was news

    @property
    def period(self) -> float:
        """Seconds between new readings. Some drivers repeat each one many times."""
        return max(self.heartbeat.period, self._updates.period)

    def observe(self, angles: Angles, now: int, expected: Angles | None) -> bool:
        """Take a reading. Returns whether it is news: believed, and no repetition."""
        believed, last = self.filter.believe(now, angles, expected), self.angles
        if believed is None:
            self.steady = False
            return False
        if now == self._time and believed == last:
            return False
        step = max(abs(believed[0] - last[0]), abs(believed[1] - last[1])) if last else 0.0
        self.steady = last is not None and step < SLACK
        self.angles, self.values = believed, self._joints.to_joints(believed)
        self.heartbeat.beat(now)
        if step or self._time is None or not 0 <= now - self._changed < SLOWEST_UPDATE * SECOND:
            # A small step after a long wait is a slow move, not a slow encoder.
            waited = (now - self._changed) / SECOND if step > SLACK else 0.0
            if step:
                self._updates.note_gap(min(max(waited, 0.0), SLOWEST_UPDATE))
            self._changed = now
        self._time = now
        return self._changed == now
