"""Points in other frames, through the real tf2."""

import math
import time

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from geometry_msgs.msg import Vector3
from nav_msgs.msg import Odometry
from rclpy.time import Time
from rig import header
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from gaze_active_sampling import msg
from gaze_active_sampling.nodes.support.inputs import profile
from gaze_active_sampling.signals import SECOND
from harness.base import Base, link
from harness.robot import Robot, cue, stamped

tf2_ros = pytest.importorskip('tf2_ros', reason='needs tf2_ros, which the ROS 2 wheels lack')


@pytest.fixture
def robot(session):
    robot = Robot(session, directed_time=60)
    robot.base = Base(robot)
    session.meet('eyeball_controller')
    return robot


@pytest.fixture
def tree(session):
    from gaze_active_sampling.nodes.support.transforms import TransformTree

    return TransformTree(session.node)


def faces(robot, place):
    robot.rests_at(lambda: robot.base.bearing(place))


def test_the_cameras_axis_meets_a_near_point_in_any_frame(robot):
    robot.send('look_at', stamped('base_link', (1.0, 0.4, 1.0)))
    faces(robot, (1.0, 0.4, 1.0))
    robot.send('look_at', stamped('map', (5.5, 1.2, 1.5), time.time_ns()))
    faces(robot, (1.2, -0.5, 1.5))
    robot.send('look_at', stamped('laser', (-0.7, -0.1, 1.0), time.time_ns()))
    faces(robot, (1.0, 0.1, 1.2))

    # A metre along the axis is where the head looks already, whichever way it is placed.
    for frame, place in ('camera_optical_frame', (0, 0, 1)), ('camera_link', (1, 0, 0)):
        robot.send('look_at', stamped(frame, place, robot.truths[-1].header.stamp))
        faces(robot, (1.0, 0.1, 1.2))
    robot.send('look_at', stamped('moon', (1, 0, 0)))
    robot.refuses("tf does not link the frame 'moon'")


def test_a_point_in_odom_stays_in_the_room_and_one_from_a_sensor_goes_with_the_base(robot):
    robot.send('look_at', stamped('odom', (2, 0.5, 1)))
    faces(robot, (2, 0.5, 1))
    robot.base.drive(lambda t: (min(t / 2, 0.8), 0, min(t / 4, 0.5)))
    robot.let_pass(2)
    faces(robot, (2, 0.5, 1))

    robot.send('look_at', stamped('laser', (-2, 1, 1)))
    robot.session.wait(lambda: robot.pose[0] < -0.4)
    robot.base.drive(lambda t: (0, 0, 0))
    faces(robot, (2.3, -1, 1.2))


def test_a_cue_in_odom_stays_in_the_room(robot):
    drawn, place = robot.session.record(msg.Annotations, 'annotations'), (20, 5, 1)
    robot.send('cue', cue(stamped('odom', place), duration=100.0))
    for yaw in 0, 0.8:
        robot.base.drive(lambda t, yaw=yaw: (0, 0, yaw))
        robot.session.wait(
            lambda: (
                drawn
                and len(drawn[-1].cues) == 2
                and math.dist(drawn[-1].cues, robot.base.bearing(place)) < 0.02
            )
        )


def test_a_goal_is_followed_until_the_base_takes_it_out_of_reach(robot):
    pytest.importorskip('control_msgs')
    ahead = {'pointing_frame': 'tilt_link', 'pointing_axis': Vector3(x=1.0)}
    robot.send('look_at', stamped('odom', (2, 0, 1)))
    faces(robot, (2, 0, 1))
    goal = robot.point_head(stamped('odom', (1.4, 0.5, 1)), **ahead)
    assert goal.status() == GoalStatus.STATUS_SUCCEEDED
    robot.base.drive(lambda t: (0, 0, 0.4))
    faces(robot, (1.4, 0.5, 1))

    goal = robot.point_head(stamped('odom', (2, -0.2, 1)), max_velocity=0.01)
    robot.session.wait(lambda: goal.errors)
    robot.base.drive(lambda t: (0, 0, 2))
    assert goal.status() == GoalStatus.STATUS_ABORTED
    robot.refuses('out of reach')


def test_transforms_are_believed_again_after_the_clock_jumps_back(tree):
    tree.set_transform_static(link('base_link', 'neck', (0, 0, 1)), 'test')
    for second, x in (100, 1), (2, 7):
        transform = link('odom', 'base_link', (x, 0, 0))
        transform.header.stamp.sec = second
        tree.set_transform(transform, 'test')
        assert tree.pose('neck', 'odom')[1].tolist() == [x, 0, 1]


def test_a_point_is_predicted_for_a_moment_but_not_once_odometry_has_stopped(tree):
    for tenth in range(5):
        transform = link('odom', 'base_link', (0.2 * tenth, 0, 0))
        transform.header.stamp = header(10 * SECOND + tenth * SECOND // 10).stamp
        tree.set_transform(transform, 'test')
    for when, x in (10.3, 2.2), (10.45, 2.1), (12, 2.2):
        place = tree.predict(np.array([3.0, 1, 0]), 'odom', 'base_link', round(when * SECOND))
        assert place == pytest.approx([x, 1, 0])


def test_head_frames_puts_the_demos_head_on_tf(session):
    session.start('head_frames')
    descriptions = session.record(String, 'robot_description', profile(1, kept=True))
    buffer = tf2_ros.Buffer()
    session.listener = tf2_ros.TransformListener(buffer, session.node)
    joints = session.publisher(JointState, 'joint_states')
    state = JointState(name=['tilt', 'wheel', 'pan'], position=[0.3, 9.0, -0.5])
    state.header.stamp.sec = 1
    wheels, odometry = session.publisher(Odometry, 'odom'), Odometry(child_frame_id='base_link')
    odometry.header.frame_id, odometry.header.stamp.sec = 'odom', 1
    odometry.pose.pose.position.x = 2.0
    frames = 'odom', 'camera_optical_frame', Time()

    def known():
        joints.publish(state)
        wheels.publish(odometry)
        return descriptions and buffer.can_transform(*frames)

    session.wait(known)
    found = buffer.lookup_transform(*frames).transform
    assert found.translation.x == 2
    q = found.rotation
    axis = 2 * (q.x * q.z + q.w * q.y), 2 * (q.y * q.z - q.w * q.x), 1 - 2 * (q.x**2 + q.y**2)
    level = math.cos(0.3)
    assert np.allclose(axis, (level * math.cos(0.5), -level * math.sin(0.5), -math.sin(0.3)), 1e-5)
    assert '<robot' in descriptions[0].data
