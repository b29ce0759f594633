import math
from dataclasses import replace

import numpy as np
import pytest
from supervised import Rig

from gaze_active_sampling.control.drivers import COMMAND_TOPICS
from gaze_active_sampling.errors import InputError
from gaze_active_sampling.geometry.joints import JointParameters
from gaze_active_sampling.signals import SECOND

SAGGING = {'trajectory_controller': True, 'motor_lag': 0.1, 'sag': 0.02}
ROUGH = {'motor_lag': 0.15, 'motor_strength': 0.4, 'encoder_step': 0.017, 'encoder_period': 0.1}


def wander(rig, seconds, seed=0):
    random = np.random.default_rng(seed)
    for _ in range(round(seconds / 0.7)):
        rig.run(0.7, tuple(random.uniform(-1, 1, 2) * (1.2, 0.6)))


@pytest.mark.parametrize('driver', COMMAND_TOPICS)
@pytest.mark.parametrize('head', [{}, SAGGING, ROUGH, {'encoder_period': 1.0}, {'frame_rate': 5}])
def test_a_sound_head_is_never_blamed_and_gets_where_it_is_sent(driver, head):
    rig = Rig(head, driver=driver)
    wander(rig, 20)
    rig.run(5, (0.5, -0.2))
    assert set(rig.reasons) == {None}
    assert rig.head.pose == pytest.approx((0.5, -0.2), abs=0.025)


@pytest.mark.parametrize(('speed', 'seconds'), [(1.5, 1.2), (0.5, 2.4)])
def test_a_trajectory_controller_with_its_defaults_is_not_slow(speed, seconds):
    rig = Rig(SAGGING, max_speed=speed)
    rig.run(seconds, (1.0, 0.0))
    assert rig.head.pose[0] > 0.97


def test_sag_does_not_add_up_however_often_the_commands_pause():
    rig = Rig(SAGGING)
    for _ in range(10):
        rig.run(1, (0.0, 0.9))
        rig.run(1.5, frames=False)
    assert np.max(rig.poses) == pytest.approx(0.52, abs=0.002)
    assert max(command.setpoint[1] for command in rig.commands) <= 0.5


def test_stamps_that_run_ahead_of_the_clock_do_not_speed_the_head_up():
    supervisor = Rig().supervisor
    for frame in range(100):
        now = frame * SECOND // 1000
        supervisor.observe_joints((0.0, 0.0), now)
        supervisor.observe_frame(None, now)
        command = supervisor.command((1.0, 0.0), (0.0, 0.0), frame * SECOND // 5, now)
    assert 0 < command.setpoint[0] <= 1.5 * 0.1


def test_a_slow_simulation_slows_the_head_with_it():
    supervisor, at, path = Rig(continuous_pan=True).supervisor, (0.0, 0.0), []
    for frame in range(200):
        now = frame * SECOND // 10
        supervisor.observe_joints(at, now)
        supervisor.observe_frame(None, now)
        at = supervisor.command((at[0] + 2, 0.0), (0.0, 0.0), now // 4, now).setpoint
        path.append(at[0])
    assert (path[-1] - path[-2]) * 40 == pytest.approx(1.5, rel=0.01)


@pytest.mark.parametrize('driver', COMMAND_TOPICS)
def test_a_head_outside_its_limits_comes_back_gently(driver):
    rig = Rig({'start_pose': (1.6, -0.9)}, driver=driver)
    rig.run(6)
    path = np.array(rig.poses)[::15]
    outside = np.abs(path[1:]) > (1.03, 0.53)
    assert np.abs(np.diff(path, axis=0))[outside].max() * 2 <= 0.3 * 1.3  # it moves in steps
    assert all(np.abs(command.position).max() <= 1 for command in rig.commands)
    assert path[-1] == pytest.approx((0, 0), abs=1e-3)
    assert set(rig.reasons) == {None}


def test_new_limits_apply_at_once_and_fixed_parameters_are_refused():
    rig = Rig()
    rig.run(2, (0.9, 0.0))
    rig.supervisor.configure(rig.joints, replace(rig.limits, pan_limits=(-0.5, 0.5), max_speed=0.4))
    commands = rig.run(6, (-0.9, 0.0))
    assert max(abs(command.position[0]) for command in commands) <= 0.5
    assert np.abs(np.diff([command.setpoint[0] for command in commands])).max() * 30 <= 0.4
    assert rig.head.pose[0] == pytest.approx(-0.5, abs=1e-3)
    with pytest.raises(InputError, match='driver cannot change'):
        rig.supervisor.configure(rig.joints, replace(rig.limits, driver='velocity'))


def test_a_continuous_pan_takes_the_short_way_through_the_encoders_wrap():
    rig = Rig({'start_pose': (2.9, 0.0)}, continuous_pan=True)
    rig.read = lambda values: (math.remainder(values[0], math.tau), values[1])
    rig.run(2, (-2.9, 0.0))
    assert rig.head.pose[0] == pytest.approx(math.tau - 2.9, abs=1e-3)
    assert rig.supervisor.reach[1][0] == math.inf
    assert set(rig.reasons) == {None}


def test_an_encoder_that_reads_0_to_2_pi_is_inside_limits_around_0():
    rig = Rig({'start_pose': (-0.2, -0.1)})
    rig.read = lambda values: (values[0] % math.tau, values[1] % math.tau)
    rig.run(2, (0.3, 0.1))
    assert rig.head.pose == pytest.approx((0.3, 0.1), abs=1e-3)
    assert np.min(rig.poses) >= -0.2


def test_nearest_is_the_equivalent_angle_within_the_limits():
    supervisor = Rig(pan_limits=(-3.9, 1.5)).supervisor
    assert supervisor.nearest((2.8, 0.9)) == pytest.approx((2.8 - math.tau, 0.5))
    assert supervisor.nearest((1.7, 0.0)) == (1.5, 0.0)


@pytest.mark.parametrize('driver', COMMAND_TOPICS)
@pytest.mark.parametrize('start', [0.0, 0.01, math.radians(45)])
def test_joints_in_degrees_hold_the_head(driver, start):
    rig = Rig({'start_pose': (start, 0.0)}, driver=driver)
    rig.read = lambda values: tuple(np.degrees(values))
    wander(rig, 14)
    assert 'radians' in rig.reason
    assert (np.abs(rig.poses) <= (1.0, 0.5)).all()
    assert np.ptp(rig.poses[-90:], axis=0).max() < 1e-6


def test_an_error_value_is_never_believed_however_long_it_lasts():
    rig = Rig()
    rig.run(1, (0.3, 0.0))
    rig.read = lambda values: (-1.0, values[1])
    rig.run(10, (0.3, 0.0))
    assert 'error value' in rig.reason
    assert rig.head.pose[0] == pytest.approx(0.3, abs=1e-3)
    rig.read = lambda values: values
    rig.run(3, (-1.0, 0.0))
    assert rig.head.pose[0] == pytest.approx(-1.0, abs=1e-3)
    assert rig.reason is None


def test_stale_joints_hold_the_head_after_half_a_second_each_time():
    rig = Rig()
    for _ in range(3):
        rig.read = lambda values: values
        assert rig.run(0.5, (0.5, 0.0))
        rig.read = lambda values: None
        rig.run(0.55, (0.5, 0.0))
        assert not rig.run(2, (0.5, 0.0))
        assert 'stale joints' in rig.reason


def test_joints_that_come_once_a_second_are_not_stale():
    rig = Rig()
    rig.report_every(30)
    rig.run(1.1)
    assert len(rig.run(8, (0.5, 0.0))) == 240


def test_stale_images_are_named_and_the_head_is_not_blamed_for_them():
    rig = Rig()
    for side in 1, -1, 1, -1:
        rig.run(0.4, (side, 0.0))
        rig.run(1.5, frames=False)
        assert 'stale images' in rig.reason
    assert not any('follow' in reason for reason in rig.reasons if reason)


def test_a_frozen_camera_holds_the_head_until_its_pictures_change():
    rig = Rig()
    assert not rig.run(1, (0.5, 0.0), delay=2.5)
    assert 'frozen camera' in rig.reason
    assert rig.run(1, (0.5, 0.0))


@pytest.mark.parametrize('noise', [0, 0.005, 0.012])
@pytest.mark.parametrize('driver', ['joint_trajectory', 'float64'])
def test_a_blocked_joint_is_not_pushed_and_the_head_resumes_once_it_is_free(driver, noise):
    rig, random = Rig(driver=driver), np.random.default_rng(0)
    rig.read = lambda values: tuple(values + random.normal(0, noise, 2))
    rig.connected = False
    rig.run(2.5, (0.0, 0.5))
    assert max(abs(command.position[1]) for command in rig.run(20, (0.0, 0.5))) < 0.07
    assert "tilt joint 'tilt'" in rig.reason
    rig.connected = True
    rig.run(5, (0.0, 0.5))
    assert rig.reason is None
    assert rig.head.pose == pytest.approx((0, 0.5), abs=0.02)


def test_a_command_stays_near_a_joint_that_is_held_back():
    rig = Rig(pan_limits=(-3, 3))
    rig.connected = False
    assert max(command.position[0] for command in rig.run(0.9, (3.0, 0.0))) < 0.6


def push(rig, pose, goal):
    """Something else takes the head to `pose`."""
    rig.connected = False
    rig.head.command(pose, 0.5)
    rig.run(1, goal)
    rig.connected = True


def test_a_joint_that_moves_away_holds_the_head_and_for_good_if_it_does_so_again():
    rig = Rig()
    rig.run(2)
    push(rig, (0.5, 0.0), (0.0, 0.0))
    assert "pan joint 'pan' moved away from its command" in rig.reason
    assert rig.run(4)[0].setpoint[0] == pytest.approx(0.5, abs=0.01)
    assert rig.head.pose[0] == pytest.approx(0, abs=1e-3)
    push(rig, (0.5, 0.0), (0.0, 0.0))
    assert not rig.run(5)
    assert 'keeps moving away' in rig.supervisor.fault


def test_a_joint_that_leaves_its_limits_holds_the_head_until_enable():
    rig = Rig()
    rig.run(3, (0.0, 0.5))
    push(rig, (0.0, 0.8), (0.0, 0.5))
    assert not rig.run(5)
    assert 'left tilt_limits' in rig.supervisor.fault
    rig.supervisor.enable(True)
    rig.run(3)
    assert rig.head.pose == pytest.approx((0, 0), abs=1e-3)


def test_a_reversal_holds_until_enable():
    rig = Rig(joints=JointParameters(joint_signs=(-1, 1)))
    assert not rig.run(2, (0.5, 0.0), reversals=(0, 1))
    assert 'tilt' in rig.reason
    assert 'joint_signs to [-1, -1]' in rig.reason
    rig.supervisor.enable(True)
    assert rig.run(0.1, (0.5, 0.0), reversals=(0, 1))


def test_it_yields_to_another_client_and_resumes_from_where_that_left_the_head():
    rig = Rig(SAGGING)
    rig.run(1)
    rig.supervisor.share(True)
    rig.head.command((0.8, 0.0), 1.0)
    assert not rig.run(2)
    assert 'yielding' in rig.reason
    rig.supervisor.share(False)
    assert rig.run(2)[0].start[0] == pytest.approx(0.8, abs=0.01)
    assert rig.head.pose[0] == pytest.approx(0, abs=1e-3)
