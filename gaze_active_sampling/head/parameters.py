"""What the user says about their head and camera."""

from __future__ import annotations

from dataclasses import dataclass

from ..errors import InputError
from ..parameters import Parameters, parameter
from .view import Angles

CALIBRATION_VERSION = 1


@dataclass(frozen=True)
class CameraParameters(Parameters):
    """How the camera sees and is mounted."""

    horizontal_fov: float = parameter(
        1.05, 'Field of view, used without a valid camera_info.', 'rad', limits=(0.02, 3.0)
    )
    camera_roll: float = parameter(
        0.0,
        'Turn of the camera about its axis, clockwise from behind; 3.1416 is upside down.',
        'rad',
        limits=(-6.3, 6.3),
    )
    picture_delay: float = parameter(
        0.0,
        'First guess of how much older a picture is than its stamp; refined as the head moves.',
        's',
        limits=(-0.5, 0.5),
    )
    calibration_version: int = parameter(
        CALIBRATION_VERSION, 'Format of the file that `calibrate` wrote.', limits=(1, 1000)
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.calibration_version > CALIBRATION_VERSION:
            raise InputError(
                f'calibration_version {self.calibration_version} is newer than this package reads '
                f'({CALIBRATION_VERSION}): upgrade it, or run calibrate again'
            )


@dataclass(frozen=True)
class JointParameters(Parameters):
    """How the driver's joints relate to pan and tilt: joint = sign × angle + offset."""

    joint_names: tuple[str, str] = parameter(('pan', 'tilt'), 'Names of the pan and tilt joints.')
    joint_signs: tuple[int, int] = parameter(
        (1, 1),
        '1 where a rising joint value looks left (pan) or down (tilt), else -1.',
        choices=(-1, 1),
    )
    joint_offsets: Angles = parameter(
        (0.0, 0.0), 'Joint values at which the head looks straight ahead.', 'rad', limits=(-7, 7)
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not all(self.joint_names) or self.joint_names[0] == self.joint_names[1]:
            raise InputError(f'joint_names must be two different names, not {self.joint_names}')

    def to_angles(self, joints: Angles) -> Angles:
        """Pan and tilt for the driver's joint values."""
        signs, offsets = self.joint_signs, self.joint_offsets
        return signs[0] * (joints[0] - offsets[0]), signs[1] * (joints[1] - offsets[1])

    def to_joints(self, angles: Angles) -> Angles:
        """The driver's joint values for a pan and tilt."""
        signs, offsets = self.joint_signs, self.joint_offsets
        return signs[0] * angles[0] + offsets[0], signs[1] * angles[1] + offsets[1]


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
