"""Silence does not stop a head that takes velocities."""

import numpy as np
import pytest
from supervised import Rig

PTZ = {'encoder_step': 0.017, 'motor_lag': 0.1, 'command_delay': 0.1, 'motor_strength': 2.0}

HOLDS = {
    'disabled': lambda rig: rig.supervisor.enable(False),
    'yielding': lambda rig: rig.supervisor.share(True),
    'stale joints': lambda rig: setattr(rig, 'read', lambda values: None),
    'wrong joints': lambda rig: setattr(rig, 'read', lambda values: (-1.0, -1.0)),
}


def turning():
    rig = Rig(driver='velocity', continuous_pan=True)
    assert rig.run(1, (0.0, 0.0), (0.8, 0.0))[-1].velocity[0] == pytest.approx(0.8, abs=0.05)
    return rig


@pytest.mark.parametrize('cause', HOLDS)
def test_every_hold_sends_a_stop_and_then_leaves_the_head_alone(cause):
    rig = turning()
    HOLDS[cause](rig)
    assert rig.run(0.7, (0.8, 0.0), (0.8, 0.0))[-1].velocity == (0, 0)
    assert cause in rig.reason
    assert not rig.run(1)


def test_late_frames_stop_the_head_before_they_count_as_stale():
    rig = turning()
    assert [command.velocity for command in rig.run(0.3, frames=False)] == [(0, 0)]


def test_there_is_a_stop_for_the_exit():
    rig = turning()
    assert rig.supervisor.halt(rig.now).velocity == (0, 0)


def test_a_head_that_was_left_turning_is_stopped_first():
    rig = Rig(driver='velocity')
    rig.head.turn((1.0, 0.0))
    rig.report_every(30)
    rig.run(5, (0.0, 0.0))
    assert np.max(rig.poses) < 0.1


@pytest.mark.parametrize('gain', [0.6, 1.0, 1.6])
@pytest.mark.parametrize('repeats', [False, True])
def test_it_brakes_before_the_limits_with_joints_at_1_hz(gain, repeats):
    rig = Rig({**PTZ, 'velocity_gain': gain, 'encoder_period': float(repeats)}, driver='velocity')
    rig.report_every(1 if repeats else 30)
    for side in 1, -1, 1, -1:
        rig.run(9, (2.0 * side, 2.0 * side))
        assert rig.head.pose == pytest.approx((side, side / 2), abs=0.06)
    assert (np.abs(rig.poses) <= (1.02, 0.52)).all()  # an encoder's step
    assert set(rig.reasons[31:]) == {None}


@pytest.mark.parametrize('seed', range(12))
def test_any_ptz_camera_keeps_its_limits_from_its_first_move_on_and_is_not_blamed(seed):
    random, repeats = np.random.default_rng(seed), seed % 2
    faults = {'command_delay': random.uniform(0, 0.25), 'velocity_gain': random.uniform(0.5, 1.8)}
    head = PTZ | faults | {'frame_rate': 10, 'encoder_period': float(repeats)}
    rig = Rig(head, driver='velocity', max_speed=random.uniform(0.5, 3))
    rig.report_every(1 if repeats else 10)
    rig.run(2.2)
    for _ in range(30):
        rig.run(0.7, tuple(random.uniform(-1, 1, 2) * (1.2, 0.6)))
    assert (np.abs(rig.poses) <= (1.02, 0.52)).all()
    assert set(rig.reasons[22:]) == {None}


def test_one_wrong_reading_at_1_hz_does_not_send_the_head_past_a_limit():
    rig = Rig(PTZ, driver='velocity')
    rig.report_every(30)
    rig.run(7.5, (0.9, 0.0))
    rig.supervisor.observe_joints((-0.7, 0.0), rig.now)
    rig.run(3, (0.9, 0.0))
    assert np.max(rig.poses) < 0.95


def test_a_driver_that_turns_the_wrong_way_is_held():
    rig = Rig(driver='velocity')
    rig.head.obey = lambda command: rig.head.turn(tuple(-np.array(command.velocity)))
    rig.run(10, (0.3, 0.0))
    assert 'pan joint' in rig.supervisor.fault
    assert np.ptp(rig.poses[-60:], axis=0).max() == 0


def test_a_blocked_joint_is_not_pushed():
    rig = Rig(driver='velocity')
    rig.connected = False
    rig.run(4, (0.8, 0.0))
    assert np.mean([abs(command.velocity[0]) for command in rig.run(8, (0.8, 0.0))]) < 0.06
    assert 'does not follow' in rig.reason
    rig.connected = True
    rig.run(8, (0.8, 0.0))
    assert rig.head.pose[0] == pytest.approx(0.8, abs=0.01)
