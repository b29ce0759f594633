"""Servoing: a smooth path to a goal, with limited speed, acceleration and jerk."""

from __future__ import annotations

import math
from typing import NamedTuple

# Near its goal a joint is a third-order Bessel filter. Of the low-pass filters that let equally
# little of a tracker's noise through, it settles soonest without ringing.
_RESPONSE_TIMES = 0.14, 0.2  # s; the filter's delay, with much jerk allowed and with little
_SMALL_MOVE = 0.13  # rad; between those times, a move of this size starts at the jerk limit
_LONGEST_SUBSTEP = 0.02  # s
_RESERVE = 0.8  # share of the acceleration and jerk that a stop is planned with
_OVERSHOOT = 3e-4  # rad by which a still goal may be passed
_PURSUIT_SLACK = 0.1  # s of its own travel by which a moving goal may be passed


class Rates(NamedTuple):
    """The largest speed, acceleration and jerk of a joint."""

    speed: float
    acceleration: float
    jerk: float


def clip(value: float, low: float, high: float) -> float:
    """`value`, or the nearer end of the range."""
    return low if value < low else high if value > high else value


def stopping_distance(velocity: float, acceleration: float, rates: Rates) -> float:
    """The signed distance that the quickest stop covers."""
    _, hardest, jerk = rates
    side = math.copysign(1.0, velocity + acceleration * abs(acceleration) / (2 * jerk))
    v, a = side * velocity, side * acceleration
    squared = max(jerk * v + a * a / 2, 0.0)
    peak = min(math.sqrt(squared), max(hardest, -a))
    if peak == 0:
        return 0.0
    # The braking builds up, is held at its peak, and fades.
    rise, hold, fade = (a + peak) / jerk, (squared - peak * peak) / (jerk * peak), peak / jerk
    distance = rise * (v + rise * (a / 2 - rise * jerk / 6))
    v += rise * (a - rise * jerk / 2)
    return side * (distance + hold * (v - hold * peak / 2) + jerk * fade**3 / 6)


class Trajectory:
    """One joint's path between `low` and `high`. Far from the goal it is close to time-optimal."""

    def __init__(self, low: float, high: float, rates: Rates) -> None:
        self.low, self.high, self.rates = low, high, rates
        self.position = self.velocity = self.acceleration = 0.0

    def restart(self, position: float, velocity: float = 0.0) -> None:
        """Go on from this state."""
        self.position, self.velocity, self.acceleration = position, velocity, 0.0

    def step(
        self, goal: float, goal_velocity: float, seconds: float, pace: float, top_speed: float
    ) -> float:
        """The position after `seconds`, by when the moving goal will have come to `goal`.

        `pace` scales the rates of the approach. `top_speed` lowers the speed limit for this step.
        """
        speed, acceleration, jerk = self.rates
        if not self.low <= goal <= self.high:
            goal, goal_velocity = clip(goal, self.low, self.high), 0.0
        goal_velocity = clip(goal_velocity, -speed, speed)
        hard = Rates(min(speed, top_speed), acceleration, jerk)
        paced_speed = min(hard.speed, pace * speed + abs(goal_velocity))
        paced = Rates(paced_speed, pace * acceleration, pace * jerk)
        count = math.ceil(seconds / _LONGEST_SUBSTEP)
        for left in range(count, 0, -1):
            h = seconds / count
            j = self._jerk(goal - goal_velocity * left * h, goal_velocity, h, paced, hard)
            self.position, self.velocity, self.acceleration = self._after(j, h)
        return self.position

    def _jerk(
        self, goal: float, goal_velocity: float, h: float, paced: Rates, hard: Rates
    ) -> float:
        """The filter's jerk, changed as little as it takes to pass neither goal nor limit."""
        t = clip((15 * _SMALL_MOVE / hard.jerk) ** (1 / 3), *_RESPONSE_TIMES)
        error = goal - self.position
        jerk = (15 * (error / t + goal_velocity - self.velocity) / t - 6 * self.acceleration) / t
        allowed = self._jerk_range(hard, h)
        jerk = clip(jerk if paced == hard else clip(jerk, *self._jerk_range(paced, h)), *allowed)

        side = math.copysign(1.0, error)
        beyond = (
            goal + goal_velocity * h + side * (_OVERSHOOT + _PURSUIT_SLACK * abs(goal_velocity))
        )
        jerk = self._braked(jerk, allowed, side, beyond, goal_velocity, paced, h)
        jerk = self._braked(jerk, allowed, 1.0, max(self.high, self.position), 0.0, hard, h)
        return self._braked(jerk, allowed, -1.0, min(self.low, self.position), 0.0, hard, h)

    def _jerk_range(self, rates: Rates, h: float) -> tuple[float, float]:
        """The jerks after which the acceleration can still fade before the speed limit."""
        speed, acceleration, jerk = rates
        ends = []
        for limit in -speed, speed:
            room, lag = limit - self.velocity - self.acceleration * h / 2, jerk * h
            most = min(math.sqrt(lag * lag + 2 * jerk * abs(room)) - lag, acceleration)
            ends.append(clip((math.copysign(most, room) - self.acceleration) / h, -jerk, jerk))
        return ends[0], ends[1]

    def _braked(
        self,
        jerk: float,
        allowed: tuple[float, float],
        side: float,
        wall: float,
        wall_velocity: float,
        rates: Rates,
        h: float,
    ) -> float:
        """The jerk nearest to `jerk` after which the joint can stop short of a wall on `side`."""
        planned = Rates(rates.speed, _RESERVE * rates.acceleration, _RESERVE * rates.jerk)

        def hits(jerk: float) -> bool:
            position, velocity, acceleration = self._after(jerk, h)
            distance = stopping_distance(velocity - wall_velocity, acceleration, planned)
            return side * (position + distance - wall) > 0

        if not hits(jerk):
            return jerk
        safe = allowed[side < 0]
        for _ in range(10):
            middle = (safe + jerk) / 2
            safe, jerk = (safe, middle) if hits(middle) else (middle, jerk)
        return safe

    def _after(self, jerk: float, h: float) -> tuple[float, float, float]:
        v, a = self.velocity, self.acceleration
        travel = h * (v + h * (a / 2 + h * jerk / 6))
        return self.position + travel, v + h * (a + h * jerk / 2), a + h * jerk
