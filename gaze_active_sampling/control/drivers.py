"""The kinds of command that heads' drivers take."""

from __future__ import annotations

from ..geometry.view import Angles
from ..signals import Command

Waypoint = tuple[float, Angles]  # seconds from now, and the joints' positions then

# The relative topic, or action, that each kind of command goes out on.
COMMAND_TOPICS = {
    'joint_trajectory': 'joint_trajectory',
    'float64_multi_array': 'joint_commands',
    'joint_state': 'joint_commands',
    'float64': 'joint_commands',  # one topic a joint below it: `pan` and `tilt`
    'follow_joint_trajectory': 'follow_joint_trajectory',
    'velocity': 'joint_commands',
}

# These drivers may go straight to each position, as fast as their motors can. Stretch does so
# whatever the times in a goal say.
SETPOINT_DRIVERS = 'float64_multi_array', 'float64', 'follow_joint_trajectory'

# Seconds between two goals for an action. Stretch rejects those that come at over 5 Hz.
GOAL_INTERVAL = 0.21
_GOAL_TIME = 0.25  # s for each step of a head that is led back into its limits

# For a driver that takes velocities; no other may be sent this.
STOP = Command((0.0, 0.0), 0.0, (0.0, 0.0), (0.0, 0.0))


def waypoints(command: Command, driver: str) -> list[Waypoint]:
    """The path that a command asks of a driver that takes positions."""
    if driver.startswith('float64'):
        return [(0.0, command.setpoint)]
    if command.start is None:
        if driver in SETPOINT_DRIVERS:
            return [(_GOAL_TIME, command.setpoint)]
        return [(command.duration, command.position)]
    # By default joint_trajectory_controller starts each path at the measured position. A stream of
    # single points then crawls, and a servo's sag adds up. A point at time 0 prevents both.
    return [(0.0, command.start), (command.travel_time, command.position)]
