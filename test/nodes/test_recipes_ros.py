"""Each block of docs/recipes-ros.md, run as it is written."""

import math
import re
import shutil
import sys
from pathlib import Path

import pytest
from geometry_msgs.msg import Twist, Vector3
from std_msgs.msg import Header

from harness.robot import Robot, detections, get_parameter, towards

PAGE = (Path(__file__).parents[2] / 'docs' / 'recipes-ros.md').read_text(encoding='utf-8')


def blocks(title):
    (section,) = (part for part in PAGE.split('\n## ') if part.startswith(title))
    return re.findall(r'```\w+\n(.*?)```', section, re.DOTALL)


@pytest.fixture
def shell(session):
    if not shutil.which('ros2'):
        pytest.skip('needs the ros2 command, which the ROS 2 wheels lack')

    def run(block):
        process = session.run('bash', '-ec', block)
        session.wait(lambda: process.poll() is not None, 180, block)
        assert process.returncode == 0, process.output
        return process.output

    yield run
    run('ros2 daemon stop')


def test_point_the_head(session, shell):
    pytest.importorskip('control_msgs')
    robot = Robot(session, directed_time=60)
    assert 'SUCCEEDED' in shell(*blocks('Point the head'))
    robot.rests_at((math.atan(0.5), 0))


def test_feed_in_a_detector(session, tmp_path):
    pytest.importorskip('vision_msgs')
    (tmp_path / 'head.yaml').write_text(*blocks('Feed in a detector'))
    robot = Robot(session, None, '--params-file', str(tmp_path / 'head.yaml'))
    things = {'cup': (0.25, 0.1), 'chair': (-0.25, 0.1)}
    robot.send('look_at', towards(0, 0))
    robot.rests_at((0, 0))

    def detect():
        view, stamp = robot.view(), robot.truths[-1].header.stamp
        boxes = [(*view.pixel(place), label) for label, place in things.items()]
        robot.send('detections', detections(Header(stamp=stamp), *boxes))

    session.node.create_timer(0.2, detect)
    robot.rests_at(things['cup'], within=0.08)


def test_look_where_the_robot_drives(session):
    robot = Robot(session)
    script = session.run(sys.executable, '-c', *blocks('Look where the robot drives'))
    wheels = session.publisher(Twist, 'cmd_vel')
    twist = Twist(linear=Vector3(x=0.5))
    session.node.create_timer(0.1, lambda: wheels.publish(twist))
    for turn in 0.6, -0.6:
        twist.angular.z = turn
        robot.rests_at((turn, 0.1), within=0.1)
    script.kill()


def test_park_the_head(session, shell):
    robot, (park, free) = Robot(session), blocks('Park the head')
    assert 'success=True' in shell(park)
    robot.rests_at((0, 0.4))
    shell(free)
    session.wait(lambda: math.dist(robot.pose, (0, 0.4)) > 0.2)


def test_change_a_setting(session, shell):
    Robot(session)
    assert shell(*blocks('Change a setting')).count('Set parameter successful') == 4
    session.wait(lambda: get_parameter(session, 'eye_search', 'faces'))
    assert get_parameter(session, 'surprise', 'preset') == 'patrol'
    assert get_parameter(session, 'eyeball_controller', 'max_speed') == 0.5


def test_share_the_head(session, shell):
    pytest.importorskip('control_msgs')
    remap = '-r', 'joint_trajectory:=/head_controller/joint_trajectory'
    robot = Robot(session, {'trajectory_controller': True}, *remap, directed_time=60)
    robot.send('look_at', towards(-0.5, 0))
    robot.rests_at((-0.5, 0))
    since = len(robot.truths)
    assert 'SUCCEEDED' in shell(*blocks('Share the head'))
    robot.rests_at((-0.5, 0))
    assert min(math.dist((t.pan, t.tilt), (0.9, 0.3)) for t in robot.truths[since:]) < 0.1
