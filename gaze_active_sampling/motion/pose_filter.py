"""The head's pose from the joints and the pictures together."""

from __future__ import annotations

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from ..geometry.joint_history import JointHistory
from ..geometry.view import Angles
from ..signals import SECOND
from .delay_estimator import DELAYS, DelayEstimator

_AT_REST = 0.01  # rad that the joints may wander at rest; more than one encoder step
_LONGEST_WAIT = 3 * SECOND // 2  # for joints; after it they have stopped, and the head with them
_LONGEST_HOLD = 3 * SECOND // 2  # of one reading by a slow encoder; a longer one is a head at rest
_SPARSE = SECOND // 4  # between two readings, beyond which they are not interpolated for the delay
_SPARSE_DELAY = 0.8  # s; the longest that is looked for then
_LEAP = 0.03  # rad between two readings; more than a coarse encoder's step
_NEARBY = 0.5  # s about the delay, within which the joints must rest
_DOUBT_TIME = 30.0  # s by which the pull to the joints slows, for each rad that they may be off
_SURE = 0.9  # correlation of joints and pictures
_FOCAL_TOLERANCE = 0.06
_DELAY_ERROR = 0.05  # s
_LATE = 0.15  # s; a delay up to this is common, and takes texture to learn


class _Turn(NamedTuple):
    stamp: int
    seconds: float
    seen: np.ndarray | None  # None where the pictures could not be aligned


class PoseFilter:
    """Encoders are late and coarse but never drift; pictures are exact but do drift.

    So a moving head's pose comes from the pictures, and is pulled slowly to the joints. What the
    pictures show while the joints rest is the base's own turn. Which of the two a turn was is
    settled once the joints for its time have come; until then it counts as the head's.
    """

    def __init__(self, delay: float) -> None:
        self.joints = JointHistory()
        self.agreement = DelayEstimator(delay)
        self.reversals = (0, 0)
        self._reading: tuple[int, Angles] | None = None  # the last
        self._changed = 0  # the stamp at which the reading last changed
        self._holds: deque[int] = deque(maxlen=2)  # how long readings were repeated of late
        self._sample: tuple[int, Angles] | None = None  # the last that went into `joints`
        self._first_delay, self._slow = delay, False  # and whether the encoder is known to be slow
        self._sparse = False  # the samples are further apart than the frames
        self.restart(0)

    def observe(self, stamp: int, angles: Angles) -> None:
        """Take a reading of the joints.

        A driver may repeat a slow encoder's reading under new stamps. A repeated reading therefore
        counts for the earliest moment at which it can have been taken.
        """
        last, self._reading = self._reading, (stamp, angles)
        if last and last[1] == angles and stamp >= self._changed:
            if (taken := stamp - self._hold) > self._changed:
                self._add(taken, angles)
            return
        if last and 0 <= last[0] - self._changed < _LONGEST_HOLD:
            self._holds.append(last[0] - self._changed)
        self._changed = stamp
        if self._sample and stamp > self._sample[0]:
            self._sparse = stamp - self._sample[0] > _SPARSE
            if self._sparse and stamp - self._sample[0] < _LONGEST_WAIT:
                turn = np.subtract(angles, self._sample[1])
                self._gaps.append((self._sample[0], stamp, turn))
                if not self._slow and self._hold > _SPARSE and np.abs(turn).max() > _LEAP:
                    # Until now, stale readings were taken at their word.
                    self._slow, self.agreement = True, DelayEstimator(self._first_delay)
        self._add(stamp, angles)

    @property
    def _hold(self) -> int:
        return min(self._holds, default=0)

    def _add(self, stamp: int, angles: Angles) -> None:
        self._sample = stamp, angles
        self.joints.add(stamp, angles)

    def restart(self, stamp: int) -> None:
        """Start from the joints alone. What is known of the head's faults is kept."""
        self.pose = self._settled = self.by_joints(stamp) if self.joints else np.zeros(2)
        self.base_turn = np.zeros(2)
        self.at_rest = True
        self._stamp = stamp  # of the last settled frame
        self._unsettled: list[_Turn] = []
        self._seen, self._seen_sum = JointHistory(), np.zeros(2)  # the pose by the pictures alone
        self._lost = stamp  # of the last frame that could not be aligned
        self._gaps: deque[tuple[int, int, np.ndarray]] = deque(maxlen=8)  # from, to, joints' turn

    def expected_turn(self, earlier: int, later: int) -> np.ndarray:
        """The head's turn between two pictures, by the joints or else as it turned last."""
        if not self.joints:
            return np.zeros(2)
        last = self._unsettled[-1].seen if self._unsettled else None
        if last is not None and not self.joints.covers(later, self.agreement.delay):
            return last
        delays = self.agreement.delay + np.array([0, (later - earlier) / SECOND])
        now, before = self.joints.before(later, delays)
        turn: np.ndarray = now - before
        return turn

    def possible_turns(self, earlier: int, later: int) -> np.ndarray:
        """The (N, 2) turns between two pictures that the joints allow, the delay being unsure."""
        delay = self.agreement.delay
        delays = np.linspace(min(delay - _DELAY_ERROR, 0), max(delay + _DELAY_ERROR, _LATE), 6)
        return self.joints.before(later, delays) - self.joints.before(earlier, delays)

    def update(self, stamp: int, seconds: float, seen: np.ndarray | None) -> None:
        """Take the turn that the pictures show over the `seconds` up to `stamp`."""
        if not self.joints:
            self.base_turn = self.base_turn if seen is None else self.base_turn + seen
            self._stamp = stamp
            return
        self._compare_gaps(stamp, seen)
        turns = self._unsettled
        turns.append(_Turn(stamp, seconds, seen))
        overdue = stamp - _LONGEST_WAIT - self._hold
        while turns and (self.joints.covers(turns[0].stamp) or turns[0].stamp < overdue):
            self._settle(turns.pop(0))
        self.pose = self._settled
        self.at_rest = self.at_rest and not turns
        for turn in turns:
            self.pose = self.by_joints(turn.stamp) if turn.seen is None else self.pose + turn.seen

    def take_focal_error(self) -> float:
        """The true focal length over the assumed one, once that is clearly not 1; else 1."""
        agreement = self.agreement
        axis = int(agreement.travel.argmax())
        gain = float(agreement.gain[axis])
        sure = agreement.travel[axis] > 2 and agreement.correlation[axis] > _SURE
        if not (sure and 0.2 < gain < 5 and abs(gain - 1) > _FOCAL_TOLERANCE):
            return 1.0
        agreement.rescale(1 / gain)
        return gain

    def by_joints(self, stamp: int) -> np.ndarray:
        """The pose of the picture with this stamp, by the joints alone."""
        pose: np.ndarray = self.joints.before(stamp, np.array([self.agreement.delay]))[0]
        return pose

    def _settle(self, turn: _Turn) -> None:
        agreement, (stamp, seconds, seen) = self.agreement, turn
        now, before = (self.joints.before(t, DELAYS) for t in (stamp, self._stamp))
        by_joints, joint_turn = now[agreement.best], (now - before)[agreement.best]
        moved = np.abs(before - by_joints).max(1) >= _AT_REST
        self.at_rest = not moved[np.abs(DELAYS - agreement.delay) <= _NEARBY].any()
        earlier, self._settled, self._stamp = self._settled, by_joints, stamp
        if seen is None:
            return
        if self.at_rest:
            self.base_turn = self.base_turn + seen - joint_turn
        else:
            speed = max(math.hypot(*joint_turn), math.hypot(*seen)) / seconds
            doubt = self.joints.doubt(stamp, agreement.delay)
            pull = seconds / (seconds + 0.1 + 0.4 * speed + _DOUBT_TIME * doubt)
            self._settled = pull * by_joints + (1 - pull) * (earlier + seen)
        if moved.any() and not self._sparse:
            usable = min(-self.joints.lead(stamp), 0) - 1e-3 <= DELAYS
            self._compare(now - before, seen, seconds, usable)

    def _compare_gaps(self, stamp: int, seen: np.ndarray | None) -> None:
        """Between rare readings only the pictures know the head's path, so interpolate those."""
        if seen is None:
            self._lost = stamp
        else:
            self._seen_sum = self._seen_sum + seen
        self._seen.add(stamp, (self._seen_sum[0], self._seen_sum[1]))
        while self._gaps and stamp > self._gaps[0][1] + _SPARSE_DELAY * SECOND:
            start, end, turn = self._gaps.popleft()
            if self._lost < start:
                turns = self._seen.before(end, -DELAYS) - self._seen.before(start, -DELAYS)
                self._compare(turn, turns, (end - start) / SECOND, DELAYS <= _SPARSE_DELAY)

    def _compare(
        self, by_joints: np.ndarray, seen: np.ndarray, seconds: float, usable: np.ndarray
    ) -> None:
        self.agreement.add(by_joints, seen, seconds, usable)
        pan, tilt = self.agreement.reversed
        if pan or tilt:
            self.reversals = self.reversals[0] + pan, self.reversals[1] + tilt
            self.agreement = DelayEstimator(self.agreement.delay)
