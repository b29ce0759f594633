"""Whatever goes wrong, what a driver receives keeps the limits, by the times of its sending."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pictures import frame_info

from gaze_active_sampling.control.drivers import COMMAND_TOPICS, waypoints
from gaze_active_sampling.control.gate import CommandGate
from gaze_active_sampling.control.parameters import LimitParameters
from gaze_active_sampling.control.supervisor import MotionSupervisor
from gaze_active_sampling.geometry.joints import JointParameters
from gaze_active_sampling.signals import SECOND
from gaze_active_sampling.sim.virtual_head import VirtualHead, VirtualHeadParameters

NAMES = 'pan', 'tilt'
BOUNDS = np.array([1.0, 0.5])
ROUNDING = 1e-6


def pairs(size):
    return st.tuples(st.floats(-size, size), st.floats(-size, size))


troubles = st.one_of(
    st.just(('none', None)),
    st.tuples(st.just('late frame'), st.floats(0, 0.6)),
    st.tuples(st.just('burst'), st.floats(0, 0.005)),
    st.tuples(st.just('lost frames'), st.floats(0, 2)),
    st.tuples(st.just('pause'), st.floats(0, 5)),
    st.tuples(st.just('stamp'), st.floats(-1e4, 1e4) | st.floats(-0.5, 0.5)),
    st.tuples(st.just('reading'), pairs(4) | pairs(400) | st.just((-1.0, -1.0))),
    st.tuples(st.just('lost joints, then reading'), pairs(4)),
    st.tuples(st.just('disable'), st.integers(0, 30)),
    st.tuples(st.just('restart'), st.floats(0.5, 2)),
)
scripts = st.lists(st.tuples(pairs(4), pairs(5), st.integers(1, 25), troubles), max_size=10)


class Run:
    """Plays a script to a supervisor and a virtual head, and keeps each command with its time."""

    def __init__(self, joints, limits):
        self.make = lambda: MotionSupervisor(joints, limits)
        self.joints, self.supervisor = joints, self.make()
        # A position servo keeps up with its commands. One that takes velocities must be braked.
        motors = limits if limits.driver == 'velocity' else replace(limits, max_acceleration=200)
        self.head = VirtualHead(None, VirtualHeadParameters(image_size=(16, 16)), motors)
        self.head.advance(0)
        self.now, self.sent, self.poses = 0, [], []

    def play(self, script):
        for self.goal, self.velocity, frames, (trouble, size) in script:
            self.suffer(trouble, size)
            for _ in range(frames):
                self.frame()
        return self.sent

    def suffer(self, trouble, size):
        if trouble in ('late frame', 'burst'):
            self.frame(after=size)
        elif trouble == 'lost frames':
            for _ in range(round(size * 30)):
                self.frame(image=False)
        elif trouble == 'stamp':
            self.frame(skew=size)
        elif trouble.endswith('reading'):
            for _ in range(40 * trouble.startswith('lost')):
                self.frame(reading=False)
            self.frame(reading=size)
        elif trouble == 'disable':
            self.supervisor.enable(False)
            for _ in range(size):
                self.frame()
            self.supervisor.enable(True)
        elif trouble in ('pause', 'restart'):
            if trouble == 'restart':
                self.send(self.supervisor.halt(self.now))
                self.wait(3.0)
                self.supervisor = self.make()
            self.frame(after=size)

    def wait(self, seconds):
        end = self.now + round(seconds * SECOND)
        while self.now < end:
            self.now = min(self.now + SECOND // 20, end)
            self.head.advance(self.now)
            self.poses.append(self.head.pose)
            self.send(self.supervisor.tick(self.now))

    def frame(self, after=1 / 30, skew=0.0, reading=None, image=True):
        self.wait(after)
        if reading is not False:
            angles = self.joints.to_angles(reading or self.head.joints())
            self.supervisor.observe_joints(angles, self.now)
        if image:
            self.supervisor.observe_frame(frame_info(), self.now)
            stamp = self.now + round(skew * SECOND)
            self.send(self.supervisor.command(self.goal, self.velocity, stamp, self.now))

    def send(self, command):
        if command:
            self.sent.append((self.now / SECOND, command, self.head.joints()))
            self.head.obey(command)


def content_of_command(command, limits):
    if limits.driver == 'velocity':
        return command.velocity
    if limits.driver == 'joint_state':
        return command.position, command.speed
    return waypoints(command, limits.driver)


def content_of_messages(command, limits):
    from gaze_active_sampling.nodes.support.driver_messages import messages

    first, *others = messages(command, limits, NAMES)
    if limits.driver == 'velocity':
        return tuple(first.data)
    if limits.driver == 'joint_state':
        return tuple(first.position), tuple(first.velocity)
    if limits.driver.startswith('float64'):
        return [(0.0, (first.data, others[0].data) if others else tuple(first.data))]
    assert (first.header.stamp.sec, first.header.stamp.nanosec) == (0, 0)
    assert not any(point.velocities for point in first.points)
    times = (p.time_from_start.sec + p.time_from_start.nanosec / SECOND for p in first.points)
    return list(zip(times, (tuple(point.positions) for point in first.points), strict=True))


def check_stream(times, positions, limits):
    """Positions as they were sent keep the limits on position, speed and acceleration."""
    positions, gaps = np.reshape(positions, (-1, 2)), np.diff(times)[:, None]
    assert (np.abs(positions) <= BOUNDS).all()
    velocities = np.diff(positions, axis=0) / gaps
    assert (np.abs(velocities) <= limits.max_speed + ROUNDING).all()
    allowed = limits.max_acceleration * (gaps[1:] + gaps[:-1]) / 2
    assert (np.abs(np.diff(velocities, axis=0)) <= allowed + ROUNDING).all()


def check_velocities(times, velocities, limits):
    velocities = np.reshape(velocities, (-1, 2))
    assert (np.abs(velocities) <= limits.max_speed).all()
    # Only slowing down may be abrupt: a stop is never delayed.
    before, after = velocities[:-1], velocities[1:]
    gained = np.abs(after) - np.where(before * after > 0, np.abs(before), 0)
    assert (gained <= limits.max_acceleration * np.diff(times)[:, None] + ROUNDING).all()


@pytest.mark.parametrize('driver', COMMAND_TOPICS)
@pytest.mark.parametrize('content', [content_of_command, content_of_messages])
@settings(max_examples=25)
@given(
    script=scripts,
    speed=st.floats(0.2, 4),
    acceleration=st.floats(2, 60),
    joints=st.sampled_from(
        [JointParameters(), JointParameters(joint_signs=(-1, -1), joint_offsets=(0.4, 0.3))]
    ),
)
def test_no_trouble_takes_a_driver_past_a_limit(
    driver, content, script, speed, acceleration, joints
):
    if content is content_of_messages:
        pytest.importorskip('rclpy')
    limits = LimitParameters(driver=driver, max_speed=speed, max_acceleration=acceleration)
    run = Run(joints, limits)
    sent = run.play(script)
    times, contents = [time for time, *_ in sent], [content(c, limits) for _, c, _ in sent]
    assert (np.abs(np.reshape(run.poses, (-1, 2))) <= BOUNDS + 0.02).all()
    if driver == 'velocity':
        check_velocities(times, contents, limits)
    elif driver == 'joint_state':
        check_stream(times, [position for position, _ in contents], limits)
        assert all(0 < each <= speed for _, speeds in contents for each in speeds)
    else:
        check_stream(times, [path[-1][1] for path in contents], limits)
        for path, (*_, at) in zip(contents, sent, strict=True):
            start = [(0.0, at)] if path[0][0] > 0 else []
            for (then, origin), (later, end) in pairwise(start + path):
                assert (np.abs(origin) <= BOUNDS + 0.02 * bool(start)).all()
                assert np.abs(np.subtract(end, origin)).max() <= speed * (later - then) + ROUNDING


@settings(max_examples=150)
@given(
    st.lists(st.tuples(pairs(50), pairs(3), st.floats(1e-3, 0.25), st.integers(1, 9)), max_size=12),
    st.floats(0.05, 6),
    st.floats(0.5, 60),
)
def test_the_gate_alone_keeps_the_limits_whatever_is_wished_or_read(wishes, speed, acceleration):
    limits = LimitParameters(max_speed=speed, max_acceleration=acceleration)
    gate, now, times, positions = CommandGate(limits), 0, [], []
    assert gate.restart((0.0, 0.0), now, 0.02)
    for wish, reading, gap, repeats in wishes:
        for _ in range(repeats):
            now += round(gap * SECOND)
            command = gate.admit(wish, reading, now)
            assert math.dist(command.position[:1], reading[:1]) <= speed * command.duration
            assert 0 < min(command.speed) <= max(command.speed) <= speed
            times.append(now / SECOND)
            positions.append(command.setpoint)
    check_stream(times, positions, limits)
