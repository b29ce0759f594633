import numpy as np
import pytest

from gaze_active_sampling.motion.pose_filter import PoseFilter
from gaze_active_sampling.signals import SECOND

PERIOD = 0.04


def wandering(time):
    time = max(time - 0.5, 0)
    return 0.3 * np.array([np.sin(1.3 * time) + np.sin(3.1 * time), np.sin(2.2 * time)])


def follow(joints, camera, clock_error=0.0, seconds=8.0):
    """Joints at 100 Hz, by a clock of their own, and the camera's exact turn in each frame."""
    head = PoseFilter(0.0)
    for frame in range(1, round(seconds / PERIOD) + 1):
        now = frame * PERIOD
        for time in now - np.array([0.03, 0.02, 0.01, 0]):
            head.joints.add(round((time + clock_error) * SECOND), tuple(joints(time)))
        head.update(round(now * SECOND), PERIOD, camera(now) - camera(now - PERIOD))
    return head


@pytest.mark.parametrize(('age', 'clock_error'), [(0, 0), (0.15, 0), (0, 0.3), (0.2, -0.1)])
def test_the_pose_is_the_one_at_which_the_picture_was_taken(age, clock_error):
    head = follow(wandering, lambda time: wandering(time - age), clock_error)
    assert head.agreement.delay == pytest.approx(age - clock_error, abs=0.011)
    assert head.pose == pytest.approx(wandering(8.0 - age), abs=0.01)
    assert head.reversals == (0, 0)


def test_a_turn_under_resting_joints_is_the_bases():
    head = follow(lambda time: np.zeros(2), lambda time: np.array([0.1 * time, 0]))
    assert head.base_turn == pytest.approx((0.8, 0))
    assert head.pose == pytest.approx((0, 0))


def test_a_head_that_turns_against_its_base_is_not_reversed():
    assert follow(wandering, lambda time: np.zeros(2)).reversals == (0, 0)


def test_a_wrong_focal_length_shows_as_a_gain():
    head = follow(wandering, lambda time: wandering(time) / 1.2)
    assert head.take_focal_error() == pytest.approx(1 / 1.2, rel=0.01)


def test_pictures_a_second_late_are_not_a_reversed_joint():
    head = follow(wandering, lambda time: wandering(time - 1))
    assert head.agreement.delay == pytest.approx(1, abs=0.021)
    assert head.reversals == (0, 0)


def test_a_reversed_joint_is_found():
    pan, tilt = follow(wandering, lambda time: wandering(time) * (-1, 1)).reversals
    assert pan > tilt == 0


@pytest.mark.parametrize('repeated', [False, True])
def test_readings_once_a_second_give_the_delay_and_the_pose(repeated):
    def camera(time):
        return wandering(time / 2 - 0.15)

    head = PoseFilter(0.0)
    for frame in range(500):
        now = frame * PERIOD
        if repeated or frame % 25 == 0:
            head.observe(round(now * SECOND), tuple(wandering(frame // 25 / 2)))
        head.update(round(now * SECOND), PERIOD, camera(now) - camera(now - PERIOD))
    assert head.agreement.delay == pytest.approx(0.3, abs=0.05)
    assert head.pose == pytest.approx(camera(now), abs=0.04)
