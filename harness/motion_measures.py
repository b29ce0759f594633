"""How calmly a head moves, and how much it sees, from its true poses."""

from __future__ import annotations

import math

import numpy as np

from gaze_active_sampling.geometry.camera import Camera
from gaze_active_sampling.geometry.view import Angles, View

AT_REST = math.radians(2)  # a second


def speeds(poses: np.ndarray, rate: float) -> np.ndarray:
    """Radians a second between (N, 2) poses taken `rate` times a second."""
    lengths: np.ndarray = np.hypot(*np.diff(poses, axis=0).T)
    return lengths * rate


def rms_jerk(poses: np.ndarray, rate: float) -> float:
    """In rad/s³, of both axes together."""
    return math.sqrt(np.square(np.diff(poses, 3, axis=0)).sum(1).mean()) * rate**3


def reversals(angles: np.ndarray, least: float = math.radians(0.5)) -> int:
    """How often an angle turns back by more than `least`."""
    count, heading, extreme = 0, 0.0, angles[0]
    for angle in angles:
        if heading * (angle - extreme) > 0:
            extreme = angle
        elif abs(angle - extreme) > least:
            count += heading != 0
            heading, extreme = math.copysign(1, angle - extreme), angle
    return count


def longest_unseen(poses: np.ndarray, rate: float, camera: Camera, reach: Angles) -> float:
    """The most seconds for which any direction within ±`reach` was out of the picture."""
    directions = np.mgrid[-1:1:21j, -1:1:11j].reshape(2, -1).T * reach
    last, longest = np.zeros(len(directions)), 0.0
    for number, (pan, tilt) in enumerate(poses.tolist()):
        pixels = View(camera, pan, tilt).pixels(directions)
        last[((pixels > -0.5) & (pixels < (camera.width - 0.5, camera.height - 0.5))).all(1)] = (
            number
        )
        longest = max(longest, (number - last.min()) / rate)
    return longest
