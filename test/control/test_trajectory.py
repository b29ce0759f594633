import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gaze_active_sampling.control.trajectory import Rates, Trajectory, stopping_distance

RATES = Rates(1.5, 20.0, 250.0)


def follow(goals, velocity=0.0, rate=30, rates=RATES, pace=1.0, limit=9.0):
    path = Trajectory(-limit, limit, rates)
    steps = [path.step(goal, velocity, 1 / rate, pace, math.inf) for goal in goals]
    return np.array([0.0, 0.0, 0.0, *steps])


def test_the_stopping_distance_has_its_closed_form():
    assert stopping_distance(1.0, 0.0, Rates(9, 100, 25)) == pytest.approx(math.sqrt(1 / 25))
    assert stopping_distance(-2.0, 0.0, Rates(9, 4, 16)) == pytest.approx(-(2 / 4 + 4 / 16))


@pytest.mark.parametrize('rate', [10, 30])
@pytest.mark.parametrize('rates', [RATES, Rates(1.5, 20, 30), Rates(1, 2, 250)])
@pytest.mark.parametrize('distance', [0.8, 1.6])
def test_a_saccade_takes_little_more_than_the_limits_demand(rate, rates, distance):
    speed, acceleration, jerk = rates
    peak = min(acceleration, math.sqrt(speed * jerk))
    fastest = distance / speed + speed / peak + peak / jerk
    path = follow([distance] * 4 * rate, rate=rate, rates=rates)[3:]
    assert np.abs(path[math.ceil((fastest + 0.1) * rate) - 1 :] - distance).max() < 0.01
    assert path.max() < distance + 0.002


def test_pace_scales_the_speed():
    assert np.diff(follow([2.0] * 90, pace=0.2)).max() * 30 == pytest.approx(0.3, rel=0.01)


@pytest.mark.parametrize('rate', [10, 30])
def test_pursuit_has_no_lag_and_smooths_a_noisy_goal(rate):
    truth = 0.3 * np.arange(1, 10 * rate) / rate
    noisy = truth + np.random.default_rng(0).normal(0, 0.005, len(truth))
    path = follow(noisy, 0.3, rate)[3:]
    errors = (path - truth)[rate:]
    assert abs(errors.mean()) < 0.002
    assert errors.std() < 0.005
    assert np.diff(path[rate:], 3).std() * rate**3 < 15


@settings(max_examples=60)
@given(
    st.lists(st.tuples(st.floats(-2, 2), st.integers(1, 20)), min_size=1, max_size=8),
    st.floats(-3, 3),
    st.builds(Rates, st.floats(0.1, 6), st.floats(0.5, 60), st.floats(5, 2000)),
    st.floats(0.05, 1),
)
def test_no_goals_take_the_path_past_its_rates(goals, velocity, rates, pace):
    goals = [goal for goal, frames in goals for _ in range(frames)]
    path = follow(goals, velocity, rates=rates, pace=pace, limit=1.0)
    assert np.abs(path).max() < 1.002
    for order, limit in enumerate(rates, 1):
        assert np.abs(np.diff(path, order)).max() * 30**order <= limit * 1.005
