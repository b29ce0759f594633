"""Commands as the messages that heads' drivers take."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import Any

from rclpy.duration import Duration
from sensor_msgs.msg import JointState
from std_msgs.msg import Float64, Float64MultiArray
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint

from ...control.drivers import waypoints
from ...control.parameters import LimitParameters
from ...errors import InputError
from ...signals import Command

_TYPES = {
    'joint_trajectory': JointTrajectory,
    'follow_joint_trajectory': JointTrajectory,  # inside the action's goal
    'joint_state': JointState,
    'float64_multi_array': Float64MultiArray,
    'float64': Float64,
    'velocity': Float64MultiArray,
}


def message_type(limits: LimitParameters) -> Any:
    """The type of the messages that a driver takes."""
    if limits.driver == 'velocity' and limits.velocity_message == 'ptz':
        return optional_type('ptz_action_server_msgs.msg', 'Ptz', 'velocity_message: ptz')
    return _TYPES[limits.driver]


def trajectory_action() -> Any:
    """The type of the FollowJointTrajectory action."""
    return optional_type('control_msgs.action', 'FollowJointTrajectory', 'a trajectory action')


def optional_type(module: str, name: str, feature: str) -> Any:
    """An interface from a package that only some heads need."""
    try:
        return getattr(import_module(module), name)
    except (ImportError, AttributeError):
        package = module.partition('.')[0]
        raise InputError(f'{feature} needs {name} from the ROS package {package}') from None


def topic_suffixes(driver: str) -> tuple[str, ...]:
    """What follows the command topic's name, for each of a command's messages."""
    return ('/pan', '/tilt') if driver == 'float64' else ('',)


def messages(command: Command, limits: LimitParameters, names: Sequence[str]) -> list[Any]:
    """One command as a message for each of the driver's topics."""
    kind = message_type(limits)
    values = _floats(command.velocity if limits.driver == 'velocity' else command.setpoint)
    if kind is JointTrajectory:
        # Stamp zero means "start now" on the driver's own clock. Without velocities the controller
        # moves at a constant speed; with them it fits a cubic, which peaks at 1.5 times that speed.
        points = [
            JointTrajectoryPoint(
                positions=_floats(position), time_from_start=Duration(seconds=seconds).to_msg()
            )
            for seconds, position in waypoints(command, limits.driver)
        ]
        return [kind(joint_names=list(names), points=points)]
    if kind is JointState:
        position, speed = _floats(command.position), _floats(command.speed)
        return [kind(name=list(names), position=position, velocity=speed)]
    if kind is Float64:
        return [kind(data=value) for value in values]
    if kind is Float64MultiArray:
        return [kind(data=values)]
    return [kind(pan=values[0], tilt=values[1])]


def _floats(values: Iterable[float]) -> list[float]:
    return [float(value) for value in values]
