"""The first stage's parameters. `paper=` gives the value in the `paper` preset."""

from __future__ import annotations

from dataclasses import dataclass

from ..errors import InputError
from ..parameters import Parameters, parameter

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
class FlowParameters(Parameters):
    """How motion is measured."""

    working_width: int = parameter(
        160,
        'Width of the pyramid level that motion is measured on, for a 4:3 picture; other shapes '
        'get the same area. Raise it to see still smaller movers, at more CPU time.',
        'px',
        limits=(64, 640),
    )
    fovea_size: float = parameter(
        0.25,
        'Radius of the fovea, the sharp region about the gaze. Raise it to see tiny movers '
        'further from the gaze while the camera turns, at more CPU time.',
        'short sides',
        limits=(0.01, 10),
    )
    stabilise: bool = parameter(
        True,
        "Measure the camera's turn, shake, zoom and travel from the pictures, and cancel them. "
        'Otherwise only the turn that the joints report is cancelled.',
        paper=False,
    )
    adapt_to_light: bool = parameter(
        True, 'Cancel changes of exposure, and mains flicker.', paper=False
    )
    flow_baseline: float = parameter(
        0.11,
        'A frame is compared with the oldest one within this time; 0 takes the last frame. '
        'Raise it to see slower movers, at the price of a later response.',
        's',
        limits=(0, 1),
        paper=0.0,
    )
    rest_period: float = parameter(
        0.07,
        'While the camera rests, a frame that comes sooner than this after the last measured one '
        'repeats its result. Raise it to save CPU time, at the price of a later response.',
        's',
        limits=(0, 1),
        paper=0.0,
    )
    motion_floor: float = parameter(
        0.07,
        'A shift of an edge by less than about this is noise. The floor rises by itself in noisy '
        'or blurred frames. Raise it to ignore trembling things.',
        'working px',
        limits=(0, 5),
        paper=0.0,
    )
    plain_flow: bool = parameter(
        False,
        "Use the paper's motion energy, the squared optical flow of foveated frames. It takes "
        'noise, rain and parallax for motion.',
        paper=True,
    )
    peripheral_blur: float = parameter(
        1.5,
        'With `plain_flow`: σ of the blur far from the gaze. Raise it to see less there.',
        'working px',
        limits=(0.1, 8),
    )
    flow_model_noise: float = parameter(
        0.08,
        'With `plain_flow`: σ₁, the variance of the flow within a window. Raise it to give strong '
        'edges less weight.',
        'working px²',
        limits=(0, 10),
    )
    flow_image_noise: float = parameter(
        200.0,
        'With `plain_flow`: σ₂, the variance of the change in brightness. Raise it to ignore '
        'fainter things.',
        'grey levels²',
        limits=(0.01, 1e4),
    )
    flow_prior: float = parameter(
        2.0,
        'With `plain_flow`: σₚ, the variance of the prior on the flow. Raise it to believe faster '
        'flow on less evidence.',
        'working px²',
        limits=(0.01, 100),
    )
