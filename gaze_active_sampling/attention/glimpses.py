"""Other movers that were noticed while the gaze was busy: the first places to search afterwards."""

from __future__ import annotations

import math

import numpy as np

from ..geometry.view import Angles
from .outlook import Outlook

_LIFETIME = 8.0  # s
_APART = 3.0  # FOA from the target, and from each other
_CLEARLY = 0.5  # surprise


class Glimpses:
    """A few recent directions, newest last."""

    def __init__(self) -> None:
        self._seen: list[tuple[Angles, float]] = []

    def note(
        self, places: np.ndarray, surprise: np.ndarray, target: Angles, outlook: Outlook
    ) -> None:
        """Remember the most surprising of (N, 2) places that is not the target."""
        surprise = surprise * (np.abs(places - target).max(1) > _APART * outlook.arena.foa)
        if surprise.max() > _CLEARLY:
            pan, tilt = places[surprise.argmax()].tolist()
            self.add((pan, tilt), outlook)

    def add(self, direction: Angles, outlook: Outlook) -> None:
        """Remember one direction."""
        apart = _APART * outlook.arena.foa
        others = [seen for seen in self._seen if math.dist(seen[0], direction) > apart]
        self._seen = [*others[-2:], (direction, outlook.time)]

    def take(self, outlook: Outlook) -> Angles | None:
        """The newest glimpse that is in reach and not in plain view. It is given only once."""
        arena = outlook.arena
        while self._seen:
            direction, time = self._seen.pop()
            away = math.dist(direction, arena.view.axis) > _APART * arena.foa
            if away and outlook.time - time < _LIFETIME and not arena.is_beyond(direction):
                return direction
        return None
