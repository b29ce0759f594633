"""How the pictures' motion agrees with the joints': their delay, and each axis's gain."""

from __future__ import annotations

import math

import numpy as np

# In seconds, and negative where the joints' clock runs ahead.
DELAYS = np.concatenate([np.arange(-50, 50), np.arange(50, 161, 2)]) / 100

_MEMORY = 4.0  # rad of travel
_ENOUGH_TRAVEL = 0.15  # rad
_ENOUGH_FRAMES = 5
_FRAME = 0.5  # s; a longer turn counts as several frames
_TIME_TO_JUDGE = 2.5  # s of motion; longer than any delay, or a late picture would look opposed
_PRIOR = 1 - 0.15 * np.abs(
    DELAYS
)  # moves that repeat fit several delays, and the least is likeliest
_DOUBT_TIME = 3.0  # s
_MOVE_TIME = 2.0  # s
_OPPOSED = -0.85  # correlation


class DelayEstimator:
    """Regresses the speed seen in the pictures on the joints' speed, at every delay at once.

    The regression has an intercept, so a turning base or a drifting crowd does not bias it.
    Evidence fades with travel and not with time, so a head at rest keeps what it knows.
    """

    def __init__(self, delay: float) -> None:
        self._sums = np.zeros((6, len(DELAYS), 2))  # of 1, x, y, x², xy, y²
        self._terms = np.empty_like(self._sums)
        self._frames = 0.0
        self.best = int(np.abs(DELAYS - delay).argmin())  # index into DELAYS
        self.travel = np.zeros(2)  # rad that each joint moved while the pictures could be followed
        self.gain = np.ones(2)  # turn seen in the pictures for one unit of the joint's
        self.correlation = np.zeros(2)  # 0 until an axis has moved enough to tell
        self.reversed = (False, False)  # the pictures clearly move against this axis
        self._seconds = 0.0
        self._doubt = np.zeros(len(DELAYS))  # s for which each delay stays out of the question
        self._moves = np.zeros((2, 2))  # the last seconds' net turn, by the joints and as seen
        self._alike, self._either = np.zeros(2), np.zeros(2)

    def add(
        self, joint_turns: np.ndarray, seen_turns: np.ndarray, seconds: float, usable: np.ndarray
    ) -> None:
        """A turn over `seconds`, by the joints and by the pictures.

        The denser of the two is given at each of DELAYS, (N, 2), and the other once, (2,).
        `usable` marks the delays that its samples reach.
        """
        joint_turns, seen_turns = np.broadcast_arrays(joint_turns, seen_turns)
        self._doubt = np.maximum(self._doubt - seconds, ~usable * _DOUBT_TIME)
        step = np.abs(joint_turns[self.best])
        self.travel += step
        self._frames += max(seconds / _FRAME, 1)
        self._seconds += seconds
        x, y, terms = joint_turns / seconds, seen_turns / seconds, self._terms
        terms[0], terms[1], terms[2], terms[3], terms[4], terms[5] = 1, x, y, x * x, x * y, y * y
        kept = np.exp(-step / _MEMORY)
        self._sums *= kept
        self._sums += terms * seconds
        self._moves = self._moves * math.exp(-seconds / _MOVE_TIME) + (
            joint_turns[self.best],
            seen_turns[self.best],
        )
        product = self._moves[0] * self._moves[1] * seconds
        self._alike, self._either = (
            self._alike * kept + product,
            self._either * kept + np.abs(product),
        )

        known = self.travel > _ENOUGH_TRAVEL
        if self._frames < _ENOUGH_FRAMES or not known.any():
            return
        time, x, y, xx, xy, yy = self._sums
        xx, xy, yy = xx - x * x / time + 1e-9, xy - x * y / time, yy - y * y / time + 1e-9
        # A delay that reaches past the last samples sees only part of each turn.
        explained = (xy * xy / xx).sum(1) * (self._doubt == 0) / yy.sum(1)
        best = int((explained * _PRIOR).argmax())
        # Pictures that follow an axis at some delay do not prove it reversed at another.
        followed = (xy / np.sqrt(np.abs(xx * yy))).max(0)
        # Among so many delays, one fits a few frames by chance.
        if explained[best] > max(1 - self._frames / 50, 0.5):
            self.best = best
        xx, xy, yy = xx[self.best], xy[self.best], yy[self.best]
        self.gain = np.where(known, xy / xx, 1.0)
        self.correlation = known * xy / np.sqrt(np.abs(xx * yy))
        if self._seconds > _TIME_TO_JUDGE:
            # With rare readings a sound axis's speeds can look opposed, but not its whole moves.
            opposed = self._alike < -0.5 * self._either
            opposed &= followed < -self.correlation
            pan, tilt = (opposed & (self.correlation < _OPPOSED) & (self.gain < -0.2)).tolist()
            self.reversed = pan, tilt

    def rescale(self, factor: float) -> None:
        """The turns that were seen so far were really `factor` times as large."""
        self._sums *= np.reshape([1, 1, factor, 1, factor, factor**2], (-1, 1, 1))
        self._moves[1] *= factor
        self.gain = self.gain * factor

    @property
    def delay(self) -> float:
        """Seconds by which the pictures are older than their stamps say."""
        return float(DELAYS[self.best])
