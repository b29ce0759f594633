"""`look_at` and `cue` without tf, and `detections`."""

import math
import time

import numpy as np
import pytest
from rig import header

from gaze_active_sampling import msg
from gaze_active_sampling.signals import SECOND
from harness.robot import Robot, cue, detections, stamped, towards

CAMERA = 'camera_optical_frame'
STAY = {'directed_time': 60, 'use_tf': False}


def picture_during_a_turn(robot):
    """The index of a frame from the middle of a turn, once the head has gone on by 0.15 rad."""
    robot.send('look_at', towards(-0.6, 0))
    robot.rests_at((-0.6, 0))
    robot.send('look_at', towards(0.6, 0))
    robot.session.wait(lambda: robot.pose[0] > -0.3)
    number = len(robot.truths) - 1
    robot.session.wait(lambda: robot.pose[0] > min(robot.truths[number].pan + 0.15, 0.59))
    return number


def test_look_at_faces_a_point_in_the_base_frame(session):
    robot = Robot(session, base_frame='neck', **STAY)
    robot.send('look_at', stamped('neck', (4, 3, -1)))
    robot.rests_at((math.atan2(3, 4), math.atan2(1, 5)))
    robot.send('look_at', stamped('/neck', (2, -1, 0), time.time_ns()))
    robot.rests_at((-math.atan(0.5), 0))
    assert robot.gazes[-1].mode == msg.Gaze.DIRECTED


def test_a_point_in_the_cameras_frame_is_placed_by_the_pose_at_its_stamp(session):
    robot = Robot(session, max_speed=0.7, **STAY)
    then = robot.truths[picture_during_a_turn(robot)]
    robot.send('look_at', stamped(CAMERA, (1, 0, 2), then.header.stamp))
    robot.rests_at((then.pan - math.atan(0.5), 0), within=math.radians(2))


def test_bad_points_are_refused_by_name_and_the_head_stays(session):
    robot = Robot(session, **STAY)
    robot.send('look_at', towards(0.4, 0.1))
    now = time.time_ns()
    for point, words in (
        (stamped('map', (1, 1, 0)), "the frame 'map' needs tf2_ros"),
        (stamped('', (math.nan, 1, 0)), 'its point is not finite'),
        (stamped('', (0, 0, 0)), 'has no direction'),
        (stamped('base_link', (1, -1, 0), now - 60 * SECOND), 's old'),
        (stamped(CAMERA, (1, 0, 1), now + 3600 * SECOND), 's ahead'),
    ):
        robot.send('look_at', point)
        robot.refuses(words)
    robot.rests_at((0.4, 0.1))


def test_two_streams_on_look_at_do_not_shake_the_head(session):
    robot = Robot(session, **STAY)
    for number in range(40):
        robot.send('look_at', towards(0.3 if number % 2 else -0.3, 0))
        since = len(robot.gazes)
        session.wait(lambda since=since: len(robot.gazes) > since + 1)
    assert np.ptp([gaze.pan for gaze in robot.gazes[-50:]]) < 0.01


def test_a_cue_draws_an_idle_head_and_a_flood_of_them_is_refused(session):
    robot = Robot(session, use_tf=False)
    robot.send('cue', cue(towards(0.9, 0.2), duration=60.0))
    robot.rests_at((0.9, 0.2), within=0.1)

    robot.send('cue', cue(towards(0, 0), strength=math.nan))
    robot.refuses('strength')
    places = iter(np.random.default_rng(0).uniform(-1.5, 1.5, (100_000, 2)))

    def flood():
        for _ in range(20):
            robot.send('cue', cue(towards(*next(places)), duration=60.0))
        return 'too many cues' in robot.nodes.output

    session.wait(flood)
    since = len(robot.gazes)
    session.wait(lambda: len(robot.gazes) > since + 20)
    assert robot.nodes.output.count('too many cues') < 5


def test_a_late_detection_is_placed_by_the_pose_at_its_stamp(session):
    pytest.importorskip('vision_msgs')
    weights = {'detection_classes': ['cup', 'chair'], 'detection_weights': [5, 0]}
    robot = Robot(session, max_speed=0.7, **weights, **STAY)
    drawn = session.record(msg.Annotations, 'annotations')
    robot.send('detections', detections(header(0)))
    number = picture_during_a_turn(robot)
    robot.send('detections', detections(robot.truths[number].header, (40, 70, 'cup')))
    (cues,) = session.wait(lambda: [each.cues for each in drawn if each.cues][:1])
    assert math.dist(cues, robot.view(number).direction((40, 70))) < math.radians(2)


def test_bad_detections_are_refused_by_name(session):
    pytest.importorskip('vision_msgs')
    robot = Robot(session, use_tf=False)
    now = header(0)
    now.frame_id = CAMERA
    for message, words in (
        (detections(header(0), (1, 1, 'cup')), "in the frame 'optical'"),
        (detections(header(SECOND), (1, 1, 'cup')), 'stale'),
        (detections(now, (math.nan, 1, 'cup')), 'a box must be'),
        (detections(now, *[(1, 1, 'cup')] * 301), 'too many detections'),
    ):
        robot.send('detections', message)
        robot.refuses(words)
