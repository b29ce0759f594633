"""The real executables against the real simulator. Times are the simulation's."""

import math
import os
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
import yaml

pytest.importorskip('gaze_active_sampling.msg', reason='needs ROS 2 and the built package')

from cv_bridge import CvBridge
from geometry_msgs.msg import Point, PointStamped
from nav_msgs.msg import Odometry
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image, JointState
from std_msgs.msg import Float64

from gaze_active_sampling import EyeSearch, msg
from gaze_active_sampling.media.streams import stamp_of
from gaze_active_sampling.sim.gazebo import ON_FIGURE, share_on_target
from harness.gazebo import GazeboWorld
from harness.session import Session

FOV = 0.87
PREFIX = os.environ.get('GAZE_GAZEBO_PREFIX')

pytestmark = pytest.mark.skipif(not PREFIX, reason='needs Gazebo: run `make test-gazebo`')


@pytest.fixture
def session():
    with Session() as session:
        yield session
        assert not any('Traceback' in process.output for process in session.processes)


@pytest.fixture
def world(session):
    return GazeboWorld(session, Path(PREFIX))


def run_for(session, messages, seconds):
    """Until the stamps of `messages` have advanced so far."""
    session.wait(lambda: messages, 120, 'the first message')
    end = stamp_of(messages[-1]) + seconds * 1e9
    session.wait(lambda: stamp_of(messages[-1]) >= end, 60 + 20 * seconds, 'simulated time')


def test_the_relay_carries_every_topic_and_the_head_turns_as_ros_expects(session, world):
    images, infos = session.record(Image, 'image_raw'), session.record(CameraInfo, 'camera_info')
    joints, clocks = session.record(JointState, 'joint_states'), session.record(Clock, '/clock', 1)
    motors = [
        session.node.create_publisher(Float64, f'joint_commands/{n}', 1) for n in ('pan', 'tilt')
    ]
    world.control('pause: false')
    session.wait(lambda: images and infos and joints and clocks, 120, 'every topic')
    focal = 160 / math.tan(FOV / 2)
    assert infos[-1].k[0] == pytest.approx(focal)
    assert images[-1].header.frame_id == 'camera_optical_frame'

    def eyes():
        (face,) = EyeSearch().find(CvBridge().imgmsg_to_cv2(images[-1], 'bgr8'))
        return (np.add(face.left, face.right) / 2 - (159.5, 119.5)) / focal

    def arrived():
        for motor, value in zip(motors, (0.2, 0.1), strict=True):
            motor.publish(Float64(data=value))
        return np.allclose(joints[-1].position, (0.2, 0.1), atol=1e-3)

    before = eyes()
    session.wait(arrived, what='the joints to arrive')
    run_for(session, images, 0.5)
    assert joints[-1].name == ['pan', 'tilt']
    # Looking left and down moves the portrait right and up.
    assert np.arctan(eyes()) - np.arctan(before) == pytest.approx((0.2, -0.1), abs=0.015)
    assert world.relay.stop() == 0


def test_the_head_finds_the_figures_and_stays_on_them(session, world):
    gazes = session.record(msg.Gaze, 'gaze')
    world.start()
    run_for(session, gazes, 60)
    errors = world.aim_errors()
    assert errors[0, 1] > FOV / 2 + ON_FIGURE, 'a figure was in view from the start'
    print(f'within 5° of a figure for {share_on_target(errors):.2f} of the time')
    assert share_on_target(errors) >= 0.7


def test_a_pause_a_reset_and_a_lost_relay_do_no_harm(session, world):
    gazes, joints = session.record(msg.Gaze, 'gaze'), session.record(JointState, 'joint_states')
    commands = session.record(Float64, 'joint_commands/pan')

    def follows_a_figure():
        """Within 20 s, for a whole second."""
        for _ in range(20):
            run_for(session, gazes, 1)
            errors = world.aim_errors(since=-150)
            last = errors[errors[:, 0] > errors[-1, 0] - 1, 1]
            if last.max() < ON_FIGURE and gazes[-1].mode != 'holding':
                return True
        return False

    world.start()
    assert follows_a_figure()

    world.control('pause: true')
    session.spin(2)
    sent, frames = len(commands), len(gazes)
    session.spin(3)
    assert (len(commands), len(gazes)) == (sent, frames)
    world.control('pause: false')
    assert follows_a_figure()

    resets = gazes[-1].info.resets
    world.control('reset: {all: true}')
    session.wait(lambda: gazes[-1].info.resets > resets, what='the stages to start afresh')
    assert follows_a_figure()

    world.relay.stop(signal.SIGKILL)
    session.start('gazebo_relay', gazebo_prefix=PREFIX)
    assert follows_a_figure()

    assert max(abs(command.data) for command in commands) <= 1.2
    assert (np.abs([state.position for state in joints]).max(axis=0) <= (1.201, 0.401)).all()


def test_calibrate_measures_gazebos_camera(session, world, tmp_path):
    file, wrong = tmp_path / 'calibration.yaml', {'joint_signs': [-1, 1], 'horizontal_fov': 1.2}
    arguments = '--params-file', world.params_file, '-r', 'camera_info:=unheard'
    world.control('pause: false')
    calibrate = session.start('calibrate', *arguments, output=file, **wrong)
    session.wait(lambda: calibrate.poll() is not None, 300, 'calibrate to end')
    assert calibrate.returncode == 0, calibrate.output
    print(calibrate.output)
    found = yaml.safe_load(file.read_text())['/**']['ros__parameters']
    assert found['joint_signs'] == [1, 1]
    assert found['horizontal_fov'] == pytest.approx(FOV, rel=0.03)
    assert found['picture_delay'] == pytest.approx(0, abs=1 / 25)


def test_the_rover_drives_its_circle_and_odom_says_so(session):
    odometry, joints = session.record(Odometry, 'odom'), session.record(JointState, 'joint_states')
    GazeboWorld(session, Path(PREFIX), 'empty_hall').control('pause: false')
    run_for(session, odometry, 2)
    last = odometry[-1]
    place = last.pose.pose.position
    turned = math.atan2(place.x, -place.y)
    assert turned == pytest.approx(stamp_of(last) / 1e9 / 6, abs=0.04)
    assert (last.header.frame_id, last.child_frame_id) == ('odom', 'base_link')
    expected = 3 * math.sin(turned), -3 * math.cos(turned), 1.3
    assert (place.x, place.y, place.z) == pytest.approx(expected, abs=0.02)
    assert last.pose.pose.orientation.z == pytest.approx(math.sin(turned / 2), abs=0.01)
    assert last.twist.twist.linear.x == pytest.approx(0.5, abs=0.02)
    assert joints[-1].name == ['pan', 'tilt']


def test_the_head_keeps_to_a_point_in_odom_while_the_rover_drives_past_it(session):
    pytest.importorskip('tf2_ros')
    odometry, joints = session.record(Odometry, 'odom'), session.record(JointState, 'joint_states')
    world = GazeboWorld(session, Path(PREFIX), 'empty_hall')
    session.start('head_frames')
    world.start()
    target = np.array([2 * math.sin(1.4), -2 * math.cos(1.4), 1.2])  # 1 m inside the route
    message = PointStamped(point=Point(x=target[0], y=target[1], z=target[2]))
    message.header.frame_id = 'odom'
    look_at = session.publisher(PointStamped, 'look_at')
    while not odometry or stamp_of(odometry[-1]) < 7.2e9:  # then the pan reaches its limit
        look_at.publish(message)
        run_for(session, odometry, 0.5)
    poses = {stamp_of(state): state.position for state in joints}
    errors = []
    for each in odometry:
        if 3e9 < stamp_of(each) < 7.2e9 and stamp_of(each) in poses:
            (pan, tilt), at = poses[stamp_of(each)], each.pose.pose
            yaw = pan + 2 * math.atan2(at.orientation.z, at.orientation.w)
            axis = np.array([math.cos(yaw), math.sin(yaw), -math.tan(tilt)]) * math.cos(tilt)
            ray = target - (at.position.x, at.position.y, at.position.z)
            errors.append(math.degrees(math.acos(min(axis @ ray / np.linalg.norm(ray), 1))))
    print(f'90% of {len(errors)} errors are within {np.percentile(errors, 90):.1f}°')
    assert np.percentile(errors, 90) < 3


def test_the_urdf_is_valid(request):
    urdf = request.config.rootpath / 'resource' / 'head' / 'head.urdf'
    said = subprocess.check_output([f'{PREFIX}/bin/check_urdf', urdf], text=True)
    assert 'camera_optical_frame' in said
