"""Things that never stop moving and go nowhere. Each draws itself about a centre."""

from __future__ import annotations

import math

import cv2
import numpy as np

from gaze_active_sampling.signals import Pixel
from gaze_active_sampling.sim.actors import SUBPIXEL, fixed, stroke, turned


def draw_fan(picture: np.ndarray, centre: Pixel, size: float, time: float) -> None:
    """Three turning blades."""
    hub = complex(*centre)
    stroke(picture, hub, hub, size, (205, 205, 205))
    for blade in range(3):
        tip = hub + turned(0.38 * size, 8 * time + blade * math.tau / 3)
        stroke(picture, hub, tip, 0.16 * size, (50, 50, 50))


def draw_screen(picture: np.ndarray, centre: Pixel, size: float, time: float) -> None:
    """A programme of drifting shapes, with a cut every two seconds."""
    random = np.random.default_rng(int(time / 2))
    middle, corner = complex(*centre), size * complex(0.7, 0.5)
    backdrop = random.uniform(20, 230, 3).tolist()
    cv2.rectangle(
        picture, fixed(middle - corner), fixed(middle + corner), backdrop, -1, 8, SUBPIXEL
    )
    for phase, speed, *colour in random.uniform(0, (7, 4, 255, 255, 255), (6, 5)).tolist():
        angle = phase + (1 + speed) * time
        spot = middle + size * complex(0.5 * math.sin(angle), 0.3 * math.cos(0.7 * angle))
        stroke(picture, spot, spot, 0.3 * size, tuple(colour))


def draw_tree(picture: np.ndarray, centre: Pixel, size: float, time: float) -> None:
    """A crown of leaves that sways in gusts."""
    random = np.random.default_rng(0)
    middle = complex(*centre)
    stroke(picture, middle, middle + 0.5j * size, 0.08 * size, (35, 55, 80))
    gust = 0.03 * size * (1 + 0.6 * math.sin(0.9 * time))
    for radius, angle, phase, shade in random.uniform(0, (1, 7, 7, 1), (70, 4)).tolist():
        leaf = middle + turned(0.4 * size * math.sqrt(radius), angle)
        leaf += gust * complex(math.sin(3 * time + phase / 3), 0.5 * math.sin(7 * time + phase))
        stroke(
            picture, leaf, leaf, 0.11 * size, (20 + 50 * shade, 60 + 140 * shade, 25 + 80 * shade)
        )
