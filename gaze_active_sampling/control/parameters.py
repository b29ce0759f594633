"""What a head takes: its kind of command, and its limits."""

from __future__ import annotations

import math
from dataclasses import dataclass

from ..errors import InputError
from ..geometry.joints import JointFilter, JointParameters, Reach
from ..parameters import Parameters, parameter
from .drivers import COMMAND_TOPICS


@dataclass(frozen=True)
class LimitParameters(Parameters):
    """What no command may pass. Positions are the driver's joint values, as in the URDF."""

    pan_limits: tuple[float, float] = parameter(
        (-1.0, 1.0), 'Lowest and highest value of the pan joint.', 'rad', limits=(-7, 7)
    )
    tilt_limits: tuple[float, float] = parameter(
        (-0.5, 0.5), 'Lowest and highest value of the tilt joint.', 'rad', limits=(-7, 7)
    )
    max_speed: float = parameter(1.5, 'Speed limit of each joint.', 'rad/s', limits=(0.01, 20))
    max_acceleration: float = parameter(
        20.0, 'Acceleration limit of each joint.', 'rad/s²', limits=(0.05, 500)
    )
    max_jerk: float = parameter(
        400.0,
        'How quickly the acceleration of a joint may change. Raise it for brisker, harsher moves.',
        'rad/s³',
        limits=(0.5, 10000),
        patrol=600.0,
    )
    continuous_pan: bool = parameter(
        False, 'The pan joint turns without end, and `pan_limits` is ignored.', fixed=True
    )
    driver: str = parameter(
        'joint_trajectory',
        'The kind of command that the head takes.',
        choices=tuple(COMMAND_TOPICS),
        fixed=True,
    )
    velocity_message: str = parameter(
        'float64_multi_array',
        'The message of `driver: velocity`. `ptz` is ptz_action_server_msgs/Ptz, for axis_camera.',
        choices=('float64_multi_array', 'ptz'),
        fixed=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, (low, high) in ('pan_limits', self.pan_limits), ('tilt_limits', self.tilt_limits):
            if low > high:
                raise InputError(f'{name} must be [min, max], not [{low}, {high}]')

    @property
    def bounds(self) -> tuple[tuple[float, float], tuple[float, float]]:
        """The lowest and highest joint value of the pan, and of the tilt."""
        return (-math.inf, math.inf) if self.continuous_pan else self.pan_limits, self.tilt_limits

    def reach(self, joints: JointParameters) -> Reach:
        """The lowest pan and tilt that the head can face, and the highest."""
        pans, tilts = zip(*map(joints.to_angles, zip(*self.bounds, strict=True)), strict=True)
        return (min(pans), min(tilts)), (max(pans), max(tilts))

    def joint_filter(self, joints: JointParameters) -> JointFilter:
        """A filter for this head's readings."""
        return JointFilter(joints, self.reach(joints))
