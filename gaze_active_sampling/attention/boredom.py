"""Tiring of a target that goes nowhere: a swing, a flag, a fan that turns from side to side."""

from __future__ import annotations

import math
from dataclasses import dataclass

from ..geometry.view import Angles
from .priority import PriorityMap
from .pursuit import moved
from .workspace import Workspace

# In FOA.
_LARGEST = 3.0  # from a spot's centre to a sighting that belongs to it
_WIDEST_RANGE = 2.3
_PROGRESS = 0.3  # how far past its old range a target must get to be going somewhere
_FRINGE = 1.5  # round the range of a target's centre, for its body

_QUIET_TIME = 1.5  # s of watching a spot stand still, after which it is forgotten
_STIRRING = 0.05  # surprise
_MOST_SPOTS = 6


@dataclass(eq=False)
class _Spot:
    centre: Angles  # the mean of where the target has been
    radius: float = 0.0  # its range about that
    watched: float = 0.0  # s
    confined: float = 0.0  # s of that since its range last grew
    quiet: float = 0.0  # s for which it has been seen to be still
    idle: float = 0.0  # s since the gaze was on it


class Boredom:
    """Mutes the range of a target that has been followed for `boredom_time` without leaving it.

    Habituation needs cells that keep moving, and something that swings leaves each cell at rest
    most of the time, just as a walker does. Only its path tells the two apart.
    """

    def __init__(self, boredom_time: float) -> None:
        self._boredom_time = boredom_time or math.inf
        self._spots: list[_Spot] = []

    def follow(self, direction: Angles, seconds: float, foa: float) -> None:
        """The gaze has been on a mover here for `seconds` more."""
        spots = self._spots
        young = (spot for spot in spots if not self._is_boring(spot))
        spot = next((s for s in young if math.dist(s.centre, direction) < _LARGEST * foa), None)
        if spot is None:
            if len(spots) == _MOST_SPOTS:
                spots.remove(min(spots, key=lambda spot: spot.confined))
            spots.append(spot := _Spot(direction))
        spot.idle = 0.0
        spot.watched += seconds
        spot.confined += seconds
        spot.centre = moved(spot.centre, moved(direction, spot.centre, -1), seconds / spot.watched)
        if (distance := math.dist(spot.centre, direction)) > spot.radius + _PROGRESS * foa:
            spot.radius, spot.confined = distance, 0.0
        if distance > _WIDEST_RANGE * foa:
            spots.remove(spot)  # it was passing through

    def turn(self, base_turn: Angles) -> None:
        """The base has turned under the head."""
        for spot in self._spots:
            spot.centre = moved(spot.centre, base_turn, -1)

    def mute(self, priority: PriorityMap, arena: Workspace, seconds: float, clear: bool) -> None:
        """Take the boring spots out of a frame, and forget those that have come to rest."""
        view = arena.view
        for spot in self._spots:
            spot.idle += seconds
            pixel = view.pixel(spot.centre)
            reach = (spot.radius + _FRINGE * arena.foa) * view.camera.fx
            surprise = priority.greatest_near(pixel, reach)
            if surprise > _STIRRING:
                spot.quiet = 0.0
            elif clear and view.camera.contains(pixel):
                spot.quiet += seconds
            if surprise and self._is_boring(spot):
                priority.mute(pixel, reach)
        self._spots = [spot for spot in self._spots if not self._is_over(spot)]

    def _is_over(self, spot: _Spot) -> bool:
        if self._is_boring(spot):
            return spot.quiet > _QUIET_TIME
        # Or whoever comes to the same place next would inherit the time.
        return spot.quiet > _QUIET_TIME / 4 and spot.idle > _QUIET_TIME

    def _is_boring(self, spot: _Spot) -> bool:
        return spot.confined > self._boredom_time
