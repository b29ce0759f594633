"""Where a joint that takes velocities is, between its readings."""

from __future__ import annotations

from ..signals import SECOND
from .trajectory import clip

_ANSWERED = 0.2  # share of the expected travel that shows that the joint follows
_PRIOR = 0.02  # rad²; the weight of the assumption that the joint turns as fast as it is told
_MEMORY = 2.0  # rad² of travel over which the gain is learnt
_DOUBT = 0.25, 1.0  # share by which the travel may be wrong, with the gain known and unknown


class DeadReckoning:
    """Adds up one joint's commanded velocities from its last reading on.

    A PTZ camera's speeds are only roughly those that it is told, so their ratio is learnt too.
    """

    def __init__(self) -> None:
        self.gain = 1.0  # true speed over commanded speed
        self._weight = _PRIOR
        self._time = 0
        self.restart(0.0)

    def restart(self, reading: float) -> None:
        """The joint rests at `reading`."""
        self.position = self._reading = reading
        self.commanded = reading  # where the joint would be if it had followed since it last did

    @property
    def doubt(self) -> float:
        """How far from `position` the joint may be."""
        known, unknown = _DOUBT
        share = known + (unknown - known) * _PRIOR / self._weight
        return share * abs(self.position - self._reading)

    def advance(self, velocity: float, now: int) -> None:
        """`velocity` has been commanded since the last call."""
        travel = self.gain * velocity * max(now - self._time, 0) / SECOND
        self.position, self.commanded = self.position + travel, self.commanded + travel
        self._time = now

    def correct(self, reading: float) -> None:
        """Take a new reading."""
        wanted, moved = self.commanded - self._reading, reading - self._reading
        if wanted * moved > _ANSWERED * wanted * wanted:
            sent = (self.position - self._reading) / self.gain
            self._weight = min(self._weight + sent * sent, _MEMORY)
            self.gain = clip(self.gain + sent * (moved - self.gain * sent) / self._weight, 0.25, 4)
            self.commanded = reading
        self.position = self._reading = reading
