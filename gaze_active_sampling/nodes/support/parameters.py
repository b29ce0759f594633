"""The parameters that only nodes have."""

from __future__ import annotations

from dataclasses import dataclass

from ...errors import InputError
from ...parameters import PRESETS, Parameters, parameter


@dataclass(frozen=True)
class RunParameters(Parameters):
    """What all nodes of one head must agree on."""

    preset: str = parameter(
        'default', 'The set of values that other parameters start from.', choices=PRESETS
    )
    seed: int = parameter(0, 'Seed of every random draw.', limits=(0, 2**53), fixed=True)
    faces: bool = parameter(False, 'Find and follow people, and meet their eyes.')
    lockstep: bool = parameter(
        False,
        'Wait for all inputs of each frame and drop none. For recordings and simulations.',
        fixed=True,
    )

    def check_change(self, new: RunParameters) -> None:
        """In lock step `faces` is fixed too: the nodes could not agree on the frame of a change."""
        super().check_change(new)
        if self.lockstep and new.faces != self.faces:
            raise InputError('faces cannot change while running in lock step')


@dataclass(frozen=True)
class TransportParameters(Parameters):
    """How frames travel."""

    image_transport: str = parameter(
        'raw',
        'With any but raw, frames are on image_raw/<transport>. ffmpeg and foxglove carry H.264 '
        'or H.265.',
        choices=('raw', 'compressed', 'ffmpeg', 'foxglove'),
        fixed=True,
    )


@dataclass(frozen=True)
class ControlParameters(Parameters):
    """How the controller is tied to the robot."""

    drive: bool = parameter(
        True, 'Command the head. With false, joints only serve to cancel its motion.', fixed=True
    )
    base_frame: str = parameter(
        'base_link',
        'The tf frame that the head is mounted on, with x ahead and z up. Without tf, its origin '
        'is taken to be at the camera.',
        fixed=True,
    )
    use_tf: bool = parameter(
        True,
        'Listen to tf, so that points may come in any frame. False saves the CPU that it takes.',
        fixed=True,
    )
    hold_file: str = parameter(
        '',
        'Exists while the head is disabled, so that a restart leaves it so. Set by launch.',
        fixed=True,
    )


@dataclass(frozen=True)
class InputParameters(Parameters):
    """What stands in for the world."""

    input: str = parameter(
        '', 'A video, a folder of images or a bag. Without one, virtual_head generates a scene.'
    )


@dataclass(frozen=True)
class PlayerParameters(Parameters):
    """How a recording is played."""

    topic: str = parameter('', 'The image topic of a bag that has several.')
    fps: float = parameter(
        0.0, 'Frame rate of a folder of images; 0 for the same as gaze run.', 'Hz', limits=(0, 1000)
    )
    loop: bool = parameter(False, 'Start again at the end.')
    rate: float = parameter(1.0, 'Speed over real time, unless in lock step.', limits=(0.01, 100))


@dataclass(frozen=True)
class SimulationParameters(Parameters):
    """What the virtual head does as a node."""

    best_effort: bool = parameter(False, 'Publish best-effort, as many cameras do.')
    duration: float = parameter(
        0.0, 'Simulated time after which the node exits; 0 for never.', 's', limits=(0, 1e9)
    )
