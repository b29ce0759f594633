import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pictures import frame_info

from gaze_active_sampling.control.parameters import LimitParameters
from gaze_active_sampling.control.supervisor import MotionSupervisor
from gaze_active_sampling.geometry.joints import JointParameters
from gaze_active_sampling.signals import SECOND

PERIOD = SECOND // 25


class Rig:
    """A pilot and a head that is at once where it is sent, unless it is stuck."""

    def __init__(self, start=(0.0, 0.0), joints=JointParameters(), **limits):  # noqa: B008
        self.joints = joints
        self.pilot = MotionSupervisor(joints, LimitParameters(**limits))
        self.position, self.now, self.stuck = start, 0, False

    def step(self, goal, velocity=(0.0, 0.0), period=PERIOD, report=True, stamp=None, **info):
        self.now += period
        if report:
            self.pilot.observe_joints(self.joints.to_angles(self.position), self.now)
        self.pilot.observe_frame(frame_info(**info), self.now)
        command = self.pilot.command(goal, velocity, self.now if stamp is None else stamp, self.now)
        if command and not self.stuck:
            self.position = command.setpoint
        return command

    def run(self, steps, goal, **options):
        return [self.step(goal, **options) for _ in range(steps)]

    @property
    def reason(self):
        return self.pilot.hold_reason(self.now)


def pairs(size):
    return st.tuples(st.floats(-size, size), st.floats(-size, size))


wishes = st.tuples(pairs(50), pairs(20), st.integers(SECOND // 500, SECOND // 4), st.integers(1, 8))


@settings(max_examples=150)
@given(
    st.lists(wishes, min_size=2, max_size=12),
    st.floats(0.05, 6),
    st.floats(0.5, 60),
    st.sampled_from(
        [JointParameters(), JointParameters(joint_signs=(-1, -1), joint_offsets=(2, 0.3))]
    ),
    st.none() | st.lists(pairs(1), min_size=1, max_size=5),
)
def test_no_wish_and_no_joint_reading_takes_a_command_past_a_limit(
    script, speed, acceleration, joints, lies
):
    rig = Rig(joints=joints, max_speed=speed, max_acceleration=acceleration)
    times, positions = [], []
    for goal, velocity, period, repeats in script:
        for _ in range(repeats):
            if lies and times:
                rig.position = lies[len(times) % len(lies)]
            measured = rig.position
            command = rig.step(goal, velocity, period)
            assert (
                np.abs(np.subtract(command.position, measured)) <= speed * command.duration
            ).all()
            assert 0 < min(command.speed) <= max(command.speed) <= speed
            times.append(rig.now / SECOND)
            positions.append(command.position)
    steps = np.diff(times)[:, None]
    velocities = np.diff(positions, axis=0) / steps
    assert (np.abs(positions) <= (1.0, 0.5)).all()
    assert (np.abs(velocities) <= speed).all()
    assert (
        np.abs(np.diff(velocities, axis=0)) <= acceleration * (steps[1:] + steps[:-1]) / 2
    ).all()


def test_a_saccade_takes_little_more_than_the_limits_demand_and_does_not_overshoot():
    pans = [command.position[0] for command in Rig().run(30, (0.8, 0.0))]
    fastest = 0.8 / 1.5 + 1.5 / 20
    assert pans[int(fastest * 25) + 3] == pytest.approx(0.8)
    assert max(pans) < 0.801


def test_stamps_that_run_ahead_of_the_clock_do_not_speed_the_head_up():
    rig = Rig()
    for frame in range(100):
        rig.step((1.0, 0.0), period=SECOND // 1000, stamp=frame * SECOND // 5)
    assert 0 < rig.position[0] <= 1.5 * (0.1 + 0.25)


def test_a_head_outside_its_limits_comes_back_gently():
    commands = Rig(start=(1.6, -0.9)).run(100, (0.0, 0.0))
    path = np.array([(1.6, -0.9)] + [command.setpoint for command in commands])
    outside = np.abs(path[:-1]) > (1.03, 0.53)
    assert np.abs(np.diff(path, axis=0))[outside].max() * 25 <= 0.3 + 1e-9
    assert commands[0].position == (1.0, -0.5)
    assert commands[0].duration == pytest.approx(0.6 / 0.3)
    assert path[-1] == pytest.approx((0, 0), abs=1e-6)


def test_joints_in_the_wrong_unit_hold_the_head():
    rig = Rig(start=(45.0, 0.0))
    assert rig.step((0.0, 0.0)) is None
    assert 'pan_limits' in rig.reason


def test_stale_joints_hold_the_head_until_they_are_back():
    rig = Rig()
    rig.run(5, (0.0, 0.0))
    assert rig.run(15, (0.5, 0.0), report=False)[-1] is None
    assert 'stale joints' in rig.reason
    assert rig.step((0.5, 0.0))


def test_joints_that_come_once_a_second_are_not_stale():
    rig = Rig()
    commands = [rig.step((0.5, 0.0), report=frame % 25 == 0) for frame in range(200)]
    assert all(commands[26:])
    assert rig.reason is None


def test_stale_images_are_named():
    rig = Rig()
    rig.run(5, (0.0, 0.0))
    rig.pilot.observe_joints((0.0, 0.0), rig.now + SECOND)
    assert 'stale images' in rig.pilot.hold_reason(rig.now + SECOND)


def test_a_stuck_joint_is_not_pushed_and_the_head_resumes_once_it_is_free():
    rig = Rig()
    rig.stuck = True
    commands = rig.run(250, (0.0, 0.5))
    assert "tilt joint 'tilt'" in rig.reason
    assert max(abs(command.position[1]) for command in commands[50:]) < 0.05
    rig.stuck = False
    rig.run(75, (0.0, 0.5))
    assert rig.reason is None
    assert rig.position == pytest.approx((0, 0.5), abs=1e-3)


def test_a_reversal_holds_until_enable():
    rig = Rig(joints=JointParameters(joint_signs=(-1, 1)))
    assert not any(rig.run(50, (0.5, 0.0), reversals=(0, 1)))
    assert 'tilt' in rig.reason
    assert 'joint_signs to [-1, -1]' in rig.reason
    rig.pilot.enable(True)
    assert rig.step((0.5, 0.0), reversals=(0, 1))
