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
    """Foveation, alignment and optical flow."""

    working_width: int = parameter(
        160,
        'Width of the pyramid level that flow is measured on, for a 4:3 picture; '
        'other shapes get the same area.',
        'px',
        limits=(64, 640),
    )
    fovea_size: float = parameter(
        0.5,
        'σ of the sharp region about the fixation.',
        'short sides',
        limits=(0.01, 10),
        paper=0.25,
    )
    peripheral_blur: float = parameter(
        0.8, 'σ of the blur far from the fixation.', 'working px', limits=(0.1, 8), paper=1.5
    )
    stabilise: bool = parameter(
        True, "Cancel the camera's own rotation and shake from the pictures.", paper=False
    )
    adapt_to_light: bool = parameter(
        True, 'Cancel changes of exposure, and mains flicker.', paper=False
    )
    flow_baseline: float = parameter(
        0.11,
        'Flow is measured against the oldest frame within this time. 0 takes the last frame.',
        's',
        limits=(0, 1),
        paper=0.0,
    )
    flow_model_noise: float = parameter(
        0.08, 'σ₁: variance of the flow within a window.', 'working px²', limits=(0, 10)
    )
    flow_image_noise: float = parameter(
        60.0,
        'σ₂: variance of the change in brightness.',
        'grey levels²',
        limits=(0.01, 1e4),
        paper=200.0,
    )
    flow_prior: float = parameter(
        2.0, 'σₚ: variance of the prior on the flow.', 'working px²', limits=(0.01, 100)
    )
    motion_floor: float = parameter(
        0.07,
        'Flow below this is noise; the floor rises by itself in noisy or blurred frames. '
        '0 keeps everything.',
        'working px',
        limits=(0, 5),
        paper=0.0,
    )
