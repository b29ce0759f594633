"""Commands as the messages that heads' drivers take."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from rclpy.duration import Duration
from rclpy.node import Node
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64, Float64MultiArray
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from ...control.drivers import COMMAND_TOPICS
from ...geometry.joints import JointParameters
from ...signals import Command


def _trajectory(command: Command, names: Sequence[str]) -> list[JointTrajectory]:
    # Stamp zero means "start now" on the driver's own clock. Without velocities the controller
    # moves at a constant speed; with them it fits a cubic, which peaks at 1.5 times that speed.
    point = JointTrajectoryPoint(
        positions=_floats(command.position),
        time_from_start=Duration(seconds=command.duration).to_msg(),
    )
    return [JointTrajectory(joint_names=names, points=[point])]


def _array(command: Command, names: Sequence[str]) -> list[Float64MultiArray]:
    return [Float64MultiArray(data=_floats(command.setpoint))]


def _joint_state(command: Command, names: Sequence[str]) -> list[JointState]:
    position, speed = _floats(command.position), _floats(command.speed)
    return [JointState(name=names, position=position, velocity=speed)]


def _numbers(command: Command, names: Sequence[str]) -> list[Float64]:
    return [Float64(data=value) for value in _floats(command.setpoint)]


def _floats(values: Sequence[float]) -> list[float]:
    return [float(value) for value in values]


# For each driver: the message type, what follows the command topic's name, and the conversion.
_FORMATS: dict[str, tuple[type, tuple[str, ...], Callable[[Command, Sequence[str]], list[Any]]]] = {
    'joint_trajectory': (JointTrajectory, ('',), _trajectory),
    'float64_multi_array': (Float64MultiArray, ('',), _array),
    'joint_state': (JointState, ('',), _joint_state),
    'float64': (Float64, ('/pan', '/tilt'), _numbers),
}


class CommandPublisher:
    """Sends commands to one head."""

    def __init__(self, node: Node, driver: str, joints: JointParameters) -> None:
        kind, suffixes, self._convert = _FORMATS[driver]
        self._names = list(joints.joint_names)
        topic = COMMAND_TOPICS[driver]
        if len(suffixes) > 1:
            # Resolved first, so that remapping the one name moves both joints' topics.
            topic = node.resolve_topic_name(topic)
        # Volatile and one deep: a driver that starts late or stalls never gets an old command.
        self._publishers = [node.create_publisher(kind, topic + end, 1) for end in suffixes]

    def publish(self, command: Command) -> None:
        """Send one command."""
        messages = self._convert(command, self._names)
        for publisher, message in zip(self._publishers, messages, strict=True):
            publisher.publish(message)
