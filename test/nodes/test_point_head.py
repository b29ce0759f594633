"""The `point_head` action, and the `park` service."""

import math
import signal

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from builtin_interfaces.msg import Duration
from geometry_msgs.msg import Vector3
from std_srvs.srv import SetBool, Trigger

from gaze_active_sampling import msg
from harness.robot import Robot, set_parameter, stamped, towards

SUCCEEDED, ABORTED = GoalStatus.STATUS_SUCCEEDED, GoalStatus.STATUS_ABORTED


@pytest.fixture(params=['events', 'single_threaded'])
def any_executor(request, session, monkeypatch):
    monkeypatch.setenv('GAZE_EXECUTOR', request.param)


@pytest.fixture
def robot(session):
    pytest.importorskip('control_msgs')
    robot = Robot(session, directed_time=60)
    robot.send('look_at', towards(0, 0))
    robot.rests_at((0, 0))
    return robot


def enable(session, enabled):
    assert session.call(SetBool, 'enable', SetBool.Request(data=enabled)).success


def aborts(robot, goal, words):
    assert goal.status() == ABORTED
    event = robot.session.wait(lambda: next((e for e in robot.events if words in e.reason), None))
    assert event.kind == msg.Event.GOAL_ABORTED
    robot.events.clear()


def test_a_goal_succeeds_is_cancelled_or_gives_way_to_a_newer(any_executor, robot):
    goal = robot.point_head(towards(0.8, -0.2))
    assert goal.status() == SUCCEEDED
    assert goal.errors[0] > 0.5 > goal.errors[-1]
    robot.rests_at((0.8, -0.2))

    slow = robot.point_head(towards(-0.9, 0), max_velocity=0.02)
    robot.session.wait(lambda: slow.errors)
    slow.handle.cancel_goal_async()
    assert slow.status() == GoalStatus.STATUS_CANCELED

    older = robot.point_head(towards(-0.9, 0), max_velocity=0.02)
    assert robot.point_head(towards(0.2, 0.2)).status() == SUCCEEDED
    aborts(robot, older, 'a newer goal')

    unfinished = robot.point_head(towards(-0.9, 0), max_velocity=0.02)
    robot.session.wait(lambda: unfinished.errors)
    assert robot.nodes.stop() == 0


def test_a_goal_outranks_look_at_and_keeps_to_its_speed_and_duration(robot):
    since = len(robot.truths)
    goal = robot.point_head(towards(0.6, 0), max_velocity=0.3)
    robot.send('look_at', towards(-0.5, 0))
    assert goal.status() == SUCCEEDED
    robot.rests_at((0.6, 0))
    goal = robot.point_head(towards(0, 0), min_duration=Duration(sec=3))
    assert goal.status() == SUCCEEDED
    robot.rests_at((0, 0))
    times, pans = np.array([(t.time, t.pan) for t in robot.truths[since:]]).T
    assert times[pans > 0.55][0] - times[pans > 0.05][0] > 0.9 * 0.5 / 0.3
    assert times[pans > 0.05][-1] - times[pans > 0.55][-1] > 0.9 * 0.5 / 0.2


def test_a_goal_that_cannot_be_met_is_aborted_with_its_cause(robot):
    running = robot.point_head(towards(0.9, 0), max_velocity=0.01)
    sideways = {'pointing_frame': 'camera_optical_frame', 'pointing_axis': Vector3(x=1.0)}
    for target, fields, words in (
        (towards(2.5, 0), {}, 'out of reach'),
        (stamped('nowhere', (1, 0, 0)), {}, "'nowhere'"),
        (stamped('', (1, math.inf, 0)), {}, 'not finite'),
        (stamped('', (1, 0, 0), 5), {}, 'stale'),
        (towards(0, 0), {'max_velocity': -1.0}, 'max_velocity'),
        (towards(0, 0), sideways, "90° from the camera's axis"),
    ):
        aborts(robot, robot.point_head(target, **fields), words)
        assert words in robot.nodes.output
    enable(robot.session, False)
    aborts(robot, running, 'held: disabled')
    aborts(robot, robot.point_head(towards(0, 0)), 'held: disabled')

    enable(robot.session, True)
    running = robot.point_head(towards(0.9, 0), max_velocity=0.01)
    robot.session.wait(lambda: running.errors)
    robot.head.stop()
    aborts(robot, running, 'stale')


def test_park_answers_at_home_and_lasts_until_enable(any_executor, session, tmp_path):
    parameters = {'home': [-0.7, 0.4], 'hold_file': tmp_path / 'held', 'directed_time': 60}
    robot = Robot(session, **parameters)
    assert set_parameter(session, 'eyeball_controller', 'home', [-0.4, 0.2]).successful
    assert session.call(Trigger, 'park', Trigger.Request()).success
    session.wait(lambda: not any(gaze.commanded for gaze in robot.gazes[-10:]))
    assert set_parameter(session, 'eyeball_controller', 'home', [-0.7, 0.4]).successful
    response = session.call(Trigger, 'park', Trigger.Request())
    assert (response.success, response.message) == (True, 'parked')
    since = len(robot.truths)
    session.wait(lambda: len(robot.truths) > since + 2)
    assert math.dist(robot.pose, (-0.7, 0.4)) < 0.05
    session.wait(lambda: not robot.gazes[-1].commanded)
    assert session.call(Trigger, 'park', Trigger.Request()).success

    robot.nodes.stop(signal.SIGKILL)
    session.start('pipeline', **parameters)
    robot.gazes.clear()
    session.wait(lambda: len(robot.gazes) > 40)
    assert max(math.dist((t.pan, t.tilt), (-0.7, 0.4)) for t in robot.truths[since + 2 :]) < 0.05
    enable(session, True)
    session.wait(lambda: math.dist(robot.pose, (-0.7, 0.4)) > 0.2)

    enable(session, False)
    response = session.call(Trigger, 'park', Trigger.Request())
    assert (response.success, response.message) == (False, 'the head is held: disabled')
    assert (tmp_path / 'held').read_text() == 'disabled'


def test_a_fixed_camera_cannot_park(session):
    session.start('pipeline')
    response = session.call(Trigger, 'park', Trigger.Request())
    assert (response.success, response.message) == (False, 'no frame has come from the camera')


def test_the_nodes_run_without_tf2_control_msgs_and_vision_msgs(session, monkeypatch, tmp_path):
    hide = (
        "import sys\nsys.modules.update(dict.fromkeys(['tf2_ros', 'control_msgs', 'vision_msgs']))"
    )
    (tmp_path / 'sitecustomize.py').write_text(hide)
    monkeypatch.setenv('PYTHONPATH', str(tmp_path), prepend=':')
    robot = Robot(session, directed_time=60)
    robot.send('look_at', stamped('base_link', (1, 1, 0)))
    robot.rests_at((math.pi / 4, 0))
    assert not any(map(session.node.count_subscribers, ('/tf', 'detections')))
