"""How a driver's joint values relate to pan and tilt."""

from __future__ import annotations

from dataclasses import dataclass

from ..errors import InputError
from ..parameters import Parameters, parameter
from .view import Angles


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
