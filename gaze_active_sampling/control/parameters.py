"""The limits of a head."""

from __future__ import annotations

from dataclasses import dataclass

from ..errors import InputError
from ..parameters import Parameters, parameter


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

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, (low, high) in ('pan_limits', self.pan_limits), ('tilt_limits', self.tilt_limits):
            if low > high:
                raise InputError(f'{name} must be [min, max], not [{low}, {high}]')
