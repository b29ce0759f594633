"""The virtual head's camera and motors, and all that can be wrong with them."""

from __future__ import annotations

import math
from dataclasses import dataclass

from ..geometry.view import Angles
from ..parameters import Parameters, parameter


@dataclass(frozen=True)
class VirtualHeadParameters(Parameters):
    """By default, a head without faults."""

    image_size: tuple[int, int] = parameter(
        (640, 480), "The picture's width and height.", 'px', limits=(16, 4096)
    )
    lens_fov: float = parameter(0.7, 'True horizontal field of view.', 'rad', limits=(0.05, 2.5))
    frame_rate: float = parameter(30.0, 'Pictures a second.', 'Hz', limits=(0.5, 240))
    start_pose: Angles = parameter((0.0, 0.0), 'First pan and tilt.', 'rad', limits=(-3.2, 3.2))
    motor_signs: tuple[int, int] = parameter(
        (1, 1), '-1 for an axis that turns the other way than usual.', choices=(-1, 1)
    )
    mount_roll: float = parameter(0.0, 'True roll of the camera.', 'rad', limits=(-6.3, 6.3))
    motor_strength: float = parameter(
        1.0, 'Share of `max_speed` that the motors reach; 0 is stuck.', limits=(0, 10)
    )
    motor_lag: float = parameter(0.0, "The servos' time constant.", 's', limits=(0, 2))
    sag: float = parameter(
        0.0, 'How far below its command the tilt joint comes to rest.', 'rad', limits=(-0.2, 0.2)
    )
    trajectory_controller: bool = parameter(
        False,
        'Start each trajectory at the measured position, as joint_trajectory_controller does by '
        'default, and offer its action. Otherwise a trajectory starts at the last command.',
    )
    velocity_gain: float = parameter(
        1.0, 'True speed over commanded speed, with `driver: velocity`.', limits=(0, 10)
    )
    command_delay: float = parameter(
        0.0, 'Time that a command takes to reach the motors.', 's', limits=(0, 2)
    )
    backlash: float = parameter(0.0, 'Play between joint and camera.', 'rad', limits=(0, 0.2))
    encoder_step: float = parameter(0.0, 'Resolution of the joints.', 'rad', limits=(0, 0.2))
    encoder_period: float = parameter(
        0.0, 'Time between new readings of the joints.', 's', limits=(0, 5)
    )
    picture_age: float = parameter(
        0.0, 'How much older a picture is than its stamp.', 's', limits=(0, 1)
    )
    drop_share: float = parameter(0.0, 'Share of the frames that are lost.', limits=(0, 1))
    calibrated: bool = parameter(True, 'Whether `camera_info` is valid; otherwise K is zero.')
    lens_distortion: float = parameter(
        0.0, 'Radial distortion k₁; negative is barrel.', limits=(-0.4, 0.4)
    )
    exposure_time: float = parameter(
        0.0, 'Time over which turning blurs a picture.', 's', limits=(0, 0.1)
    )
    sensor_noise: float = parameter(0.0, 'σ of the noise.', 'grey levels', limits=(0, 64))
    exposure_change: float = parameter(
        0.0, 'Largest relative jump in brightness, every few seconds.', limits=(0, 0.9)
    )
    flicker: float = parameter(0.0, 'Depth of rolling bands from mains light.', limits=(0, 0.9))
    base_swing: float = parameter(
        0.0, 'How far the base turns each way, once in 20 s.', 'rad', limits=(0, 3.2)
    )
    zoom_fov: float = parameter(
        0.0,
        'Field of view that the lens zooms to and back from; 0 is no zoom.',
        'rad',
        limits=(0, 2.5),
    )
    zoom_time: float = parameter(2.0, 'How long a zoom takes.', 's', limits=(0.01, 600))
    zoom_pause: float = parameter(
        6.0, 'How long the lens rests between two zooms.', 's', limits=(0, 3600)
    )
    scene_fov: float = parameter(
        math.pi / 2,
        'How wide a recording is taken to be as a scene: up to 3 for a flat picture, or 6.28 for a '
        '360° (equirectangular) one.',
        'rad',
        limits=(0.05, 6.3),
        fixed=True,
    )
