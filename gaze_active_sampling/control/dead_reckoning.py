"""Where a joint that takes velocities is, between its readings."""

from __future__ import annotations

from ..signals import SECOND

_GAIN_ERROR = 0.3  # share by which a driver's speed may differ from the commanded one
_ANSWERED = 0.2  # share of the commanded travel that shows that the joint follows


class DeadReckoning:
    """Adds up one joint's commanded velocities from its last reading on."""

    def __init__(self, reading: float, now: int) -> None:
        self.position = self._reading = reading
        self.commanded = reading  # where the joint would be if it had followed since it last did
        self._time = now

    @property
    def doubt(self) -> float:
        """How far from `position` the joint may be."""
        return _GAIN_ERROR * abs(self.position - self._reading)

    def advance(self, velocity: float, now: int) -> None:
        """`velocity` has been in force since the last call."""
        travel = velocity * max(now - self._time, 0) / SECOND
        self.position, self.commanded = self.position + travel, self.commanded + travel
        self._time = now

    def correct(self, reading: float) -> None:
        """Take a new reading."""
        wanted, moved = self.commanded - self._reading, reading - self._reading
        if wanted * moved > _ANSWERED * wanted * wanted:
            self.commanded = reading
        self.position = self._reading = reading
