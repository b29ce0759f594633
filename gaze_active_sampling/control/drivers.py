"""Which kind of command a head's driver takes."""

from __future__ import annotations

from dataclasses import dataclass

from ..parameters import Parameters, parameter

# The relative topic that each kind of command goes out on.
COMMAND_TOPICS = {
    'joint_trajectory': 'joint_trajectory',
    'float64_multi_array': 'joint_commands',
    'joint_state': 'joint_commands',
    'float64': 'joint_commands',  # one topic a joint below it: `pan` and `tilt`
}


@dataclass(frozen=True)
class DriverParameters(Parameters):
    """How commands reach the head."""

    driver: str = parameter(
        'joint_trajectory',
        'Type of the command message; float64 is one message a joint.',
        choices=tuple(COMMAND_TOPICS),
    )
