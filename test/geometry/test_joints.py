import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_active_sampling.geometry.joints import JointFilter, JointParameters, nearest_turn
from gaze_active_sampling.signals import SECOND


def believed(pans, rate=50, believable=None):
    believable = believable or JointFilter()
    found = (believable.believe(k * SECOND // rate, (pan, 0.1)) for k, pan in enumerate(pans))
    return np.array([angles[0] if angles else np.nan for angles in found])


def sweep(rate=50, size=1.0, seconds=6):
    return size * np.sin(2 * np.arange(seconds * rate) / rate)


@given(st.floats(-50, 50), st.floats(-7, 7), st.floats(-7, 7), st.floats(0, 14))
def test_the_nearest_turn_is_the_best_of_all_turns(angle, near, low, width):
    def cost(pan):
        outside = max(low - pan, pan - low - width, 0)
        return outside * 1e3 if outside else abs(pan - near) * 1e-9

    best = min(cost(angle + math.tau * turns) for turns in range(-15, 16))
    assert cost(nearest_turn(angle, near, low, low + width)) == pytest.approx(best, abs=1e-10)


@pytest.mark.parametrize('rate', [1, 10, 50, 1000])
def test_true_readings_pass_unchanged(rate):
    assert np.array_equal(believed(sweep(rate), rate), sweep(rate))


def test_a_driver_that_repeats_slow_readings_is_soon_believed_at_once():
    pans = np.repeat(sweep(1, seconds=8), 30)
    assert np.array_equal(believed(pans, 30)[60:], pans[60:])


@pytest.mark.parametrize('lowest', [-math.pi, 0.0])
def test_a_wrapping_joint_is_unwrapped_over_many_turns(lowest):
    pans = 0.5 + 2.0 * np.arange(600) / 50
    assert believed((pans - lowest) % math.tau + lowest) == pytest.approx(pans)


def test_a_joint_that_counts_its_turns_is_not_taken_for_degrees():
    pans = 2.0 * np.arange(600) / 50
    assert believed(pans) == pytest.approx(pans)


@given(st.integers(2, 280), st.integers(1, 10), st.floats(0.7, 5.5), st.sampled_from([-1, 1]))
def test_a_glitch_is_dropped_and_costs_no_true_reading(start, length, size, sign):
    pans = sweep(size=0.5)
    wrong = pans.copy()
    wrong[start : start + length] += sign * size
    found = believed(wrong)
    assert np.isnan(found[start : start + length]).all()
    assert np.nanmax(np.abs(found - pans)) < 1e-9
    assert np.isnan(found).sum() == length


def test_a_jump_that_the_next_readings_bear_out_is_believed():
    assert believed([0.0] * 20 + [0.8] * 20)[-5:] == pytest.approx(0.8)


def test_a_dropout_excuses_no_jump():
    believable = JointFilter()
    believed([0.0] * 50, believable=believable)
    assert believable.believe(4 * SECOND, (3.0, 0.1)) is None


def test_the_error_value_is_known_by_the_drivers_own_number():
    joints = JointParameters(joint_signs=(-1, 1), joint_offsets=(0.3, 0.0))
    believable = JointFilter(joints)
    found = believed([1.1] * 10 + [joints.to_angles((-1.0, 0.0))[0]] * 100, 10, believable)
    assert np.isnan(found[10:]).all()
    assert "pan joint 'pan' reads -1" in believable.problem


@pytest.mark.parametrize('error', [(0.0, 0.0), (999.0, 0.1), (0.8, 65535.0), (-1.0, -1.0)])
def test_no_error_value_is_believed_however_long_it_lasts(error):
    believable = JointFilter()
    believed([0.8] * 10, believable=believable)
    assert not any(believable.believe(k * SECOND // 50, error) for k in range(10, 500))
    assert 'error value' in believable.problem
    assert believable.believe(10 * SECOND, (0.8, 0.1)) == (0.8, 0.1)


@pytest.mark.parametrize('wrong', [[999.0] * 20, [0.0] * 20 + [2.5] * 20 + [5.0] * 20])
def test_wrong_readings_do_not_leave_the_true_ones_in_another_turn(wrong):
    believable = JointFilter(reach=((-1.0, -0.5), (1.0, 0.5)))
    assert believed(wrong + [-0.03] * 20, believable=believable)[-1] == pytest.approx(-0.03)


@pytest.mark.parametrize('wrong', [[0.9], [0.0] * 20 + [0.9] * 20])
def test_a_head_at_zero_is_believed_again_after_wrong_readings(wrong):
    believable = JointFilter()
    for k, pan in enumerate(wrong + [0.0] * 20):
        last = believable.believe(k * SECOND // 50, (pan, 0.0))
    assert last == (0, 0)


@pytest.mark.parametrize(('size', 'rate'), [(9, 50), (30, 10), (170, 30), (60, 1)])
def test_degrees_are_named_and_then_never_believed(size, rate):
    believable = JointFilter()
    assert np.isnan(believed(sweep(rate, size, 12), rate, believable)[6 * rate :]).all()
    assert 'degrees' in believable.problem
