"""Each shipped driver config steers a head through a driver that enforces the real one's rules."""

import math

import numpy as np
import pytest

pytest.importorskip('rclpy')

from rclpy.duration import Duration
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64, Float64MultiArray
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint
from visualization_msgs.msg import Marker


class Driver:
    """Checks each command, and passes it to the virtual head's motors."""

    signs = 1, 1  # of a rising joint value: left, down
    remapped = 'joint_commands'

    def __init__(self, node):
        self.motors = node.create_publisher(JointTrajectory, 'motors', 5)
        self.count = 0
        self.subscribe(node)

    def subscribe(self, node):
        node.create_subscription(self.kind, self.topic, self.take, 10)

    def move(self, position, seconds=0.01):
        assert all(low <= p <= high for p, (low, high) in zip(position, self.range, strict=True))
        time = Duration(seconds=seconds).to_msg()
        point = JointTrajectoryPoint(positions=list(position), time_from_start=time)
        self.motors.publish(JointTrajectory(joint_names=self.joints, points=[point]))
        self.count += 1


class TrajectoryController(Driver):
    """JointTrajectoryController::validate_trajectory_msg, on TIAGo's head.urdf.xacro."""

    config, kind = 'joint_trajectory_controller', JointTrajectory
    topic, remapped = '/head_controller/joint_trajectory', 'joint_trajectory'
    joints, signs = ('head_1_joint', 'head_2_joint'), (1, -1)
    range = np.radians([(-75, 75), (-60, 45)]) + np.array([0.07, -0.07])

    def take(self, trajectory):
        point = trajectory.points[-1]
        times = [Duration.from_msg(p.time_from_start).nanoseconds for p in trajectory.points]
        seconds = times[-1] / 1e9
        assert times == sorted(set(times))
        assert sorted(trajectory.joint_names) == sorted(self.joints)
        assert (trajectory.header.stamp.sec, trajectory.header.stamp.nanosec) == (0, 0)
        assert seconds > 0
        assert not any(point.velocities)
        assert not point.effort
        by_name = dict(zip(trajectory.joint_names, point.positions, strict=True))
        self.move([by_name[name] for name in self.joints], seconds)


class ForwardController(Driver):
    """ForwardControllersBase: finite numbers, as many as it has joints, in their order."""

    config, kind = 'forward_command_controller', Float64MultiArray
    topic, joints = '/forward_position_controller/commands', ('pan', 'tilt')
    range = (-1, 1), (-0.5, 0.5)

    def take(self, command):
        assert len(command.data) == 2
        assert all(map(math.isfinite, command.data))
        self.move(command.data)


class FlirPtu(Driver):
    """PtuNode::cmdCallback and PTU::setSpeed, on d46.urdf.xacro. Names are ignored."""

    config, kind, topic = 'flir_ptu', JointState, '/ptu/cmd'
    joints, signs = ('ptu_pan', 'ptu_tilt'), (1, -1)
    range = (-2.775, 2.775), (-0.82, 0.52)

    def take(self, command):
        assert len(command.position) == len(command.velocity) == 2
        # The real least speed is read from the unit; zero is always below it.
        assert all(0.05 <= speed <= 1.0 for speed in command.velocity)
        self.move(command.position)


class GazeboController(Driver):
    """A JointPositionController for each joint: one number, kept until the next."""

    config, topic, joints = 'gazebo', '/head/position', ('pan', 'tilt')
    range = (-1.57, 1.57), (-0.7, 0.7)

    def subscribe(self, node):
        self.targets = [0.0, 0.0]
        for axis, name in enumerate(self.joints):
            topic = f'{self.topic}/{name}'
            node.create_subscription(Float64, topic, lambda m, a=axis: self.take(a, m), 10)

    def take(self, axis, command):
        self.targets[axis] = command.data
        self.move(self.targets)


@pytest.mark.parametrize(
    'kind', [TrajectoryController, ForwardController, FlirPtu, GazeboController]
)
def test_a_config_steers_its_head_by_its_drivers_rules(session, bench, root, kind):
    driver = kind(session.node)
    head = bench(remap='joint_trajectory:=motors', joint_names=kind.joints, motor_signs=kind.signs)
    config = str(root / 'config' / 'drivers' / f'{kind.config}.yaml')
    remap = f'{kind.remapped}:={kind.topic}'
    pipeline = session.start('pipeline', '--params-file', config, '-r', remap)
    head.turn_to(0.4, 0.2)
    head.turn_to(-0.3, -0.25)
    sent = driver.count
    session.wait(lambda: driver.count > sent + 60)
    assert 'ERROR' not in pipeline.output
    assert 'unknown' not in pipeline.output


@pytest.mark.parametrize(
    ('config', 'name', 'topic', 'head'),
    [
        (
            'joint_trajectory_controller',
            'joint_trajectory',
            '/head_controller/joint_trajectory',
            {'motor_signs': [1, -1], 'trajectory_controller': True, 'motor_lag': 0.1, 'sag': 0.01},
        ),
        (
            'stretch',
            'follow_joint_trajectory',
            '/stretch_controller/follow_joint_trajectory',
            {'motor_signs': [1, -1], 'mount_roll': math.pi / 2},
        ),
        ('velocity_controller', 'joint_commands', '/forward_velocity_controller/commands', {}),
        (
            'axis_camera',
            'joint_commands',
            '/cmd/velocity',
            {'motor_signs': [-1, -1], 'encoder_period': 1.0, 'command_delay': 0.1},
        ),
        ('flir_ptu', 'joint_commands', '/ptu/cmd', {'motor_signs': [1, -1]}),
        ('gazebo', 'joint_commands', '/head/position', {}),
    ],
    ids=lambda value: value if isinstance(value, str) and '/' not in value else '',
)
def test_a_config_steers_a_virtual_head_of_its_kind(
    session, bench, root, config, name, topic, head
):
    pytest.importorskip('ptz_action_server_msgs' if config == 'axis_camera' else 'control_msgs')
    arguments = (
        '--params-file',
        str(root / f'config/drivers/{config}.yaml'),
        '-r',
        f'{name}:={topic}',
    )
    head = bench(arguments=arguments, **head)
    pipeline = session.start('pipeline', *arguments)
    head.turn_to(0.4, -0.3)
    head.turn_to(-0.3, -0.1)
    assert 'ERROR' not in pipeline.output
    assert 'rejects' not in pipeline.output


@pytest.mark.parametrize('driver', ['follow_joint_trajectory', 'velocity'])
def test_lock_step_runs_with_an_action_and_with_velocities(session, bench, driver):
    pytest.importorskip('control_msgs')
    session.start('pipeline', lockstep=True, driver=driver)
    bench(lockstep=True, driver=driver).wait_until_moving()


def test_a_missing_action_server_is_named_as_why_the_head_does_not_follow(session, bench):
    pytest.importorskip('control_msgs')
    head = bench()
    session.start('pipeline', driver='follow_joint_trajectory')
    status = head.wait_for_status('does not follow')
    assert 'no action server on /follow_joint_trajectory' in status.message


def test_offsets_and_an_upside_down_camera_still_follow_the_walker(session, bench):
    head = bench(mount_roll=math.pi, motor_signs=[-1, 1])
    limits = {'pan_limits': [-0.8, 0.8], 'tilt_limits': [-0.4, 0.4]}
    mounting = {'camera_roll': math.pi, 'joint_signs': [-1, 1], 'joint_offsets': [0.1, 0.0]}
    session.start('pipeline', preset='patrol', **mounting, **limits)
    head.wait_until_on_target()
    # The nodes take the joint value 0.1 for straight ahead; this head then looks 0.1 to the right.
    head.turn_to(0.3, 0.1, lands=(0.2, 0.1))


def test_a_compressed_best_effort_camera_is_enough(session, bench):
    head = bench(image_transport='compressed', best_effort=True)
    session.start('pipeline', preset='patrol', image_transport='compressed')
    head.wait_until_on_target()
    assert session.node.count_publishers('image_raw') == 0


def test_the_marker_points_along_the_gaze(session, bench):
    markers = session.record(Marker, 'gaze_marker')
    head = bench()
    session.start('pipeline', base_frame='neck')
    head.turn_to(0.5, 0.3)
    tail, tip = markers[-1].points
    assert (markers[-1].header.frame_id, markers[-1].type) == ('neck', Marker.ARROW)
    assert (tail.x, tail.y, tail.z) == (0, 0, 0)
    left_and_down = math.cos(0.5) * math.cos(0.3), math.sin(0.5) * math.cos(0.3), -math.sin(0.3)
    assert (tip.x, tip.y, tip.z) == pytest.approx(left_and_down, abs=0.02)
