"""Things that move in generated scenes. Each draws itself about a centre, `size` pixels tall."""

from __future__ import annotations

import math

import cv2
import numpy as np

from ..signals import Pixel

Colour = tuple[float, float, float]

SUBPIXEL = 4  # bits, so that slow motion is smooth
_SKIN = (140, 170, 215)


def fixed(point: complex) -> tuple[int, int]:
    return round(point.real * 2**SUBPIXEL), round(point.imag * 2**SUBPIXEL)


def stroke(picture: np.ndarray, start: complex, end: complex, width: float, colour: Colour) -> None:
    thickness = max(round(width), 1)
    cv2.line(picture, fixed(start), fixed(end), colour, thickness, cv2.LINE_AA, SUBPIXEL)


def turned(length: float, angle: float) -> complex:
    """A vector that hangs straight down at angle 0."""
    return length * complex(math.sin(angle), math.cos(angle))


def draw_figure(
    picture: np.ndarray, centre: Pixel, size: float, time: float, colour: Colour
) -> None:
    """A walking person, 0.4 as wide as tall."""
    hip = complex(*centre) + size * 0.015j * math.cos(12 * time)
    neck, swing = hip - 0.3j * size, 0.4 * math.sin(6 * time)
    dark = (colour[0] * 0.5, colour[1] * 0.5, colour[2] * 0.5)
    for side in 1, -1:
        stroke(picture, hip, hip + turned(0.45 * size, side * swing), 0.08 * size, (60, 45, 40))
    stroke(picture, neck, neck + turned(0.33 * size, swing), 0.06 * size, dark)
    stroke(picture, hip, neck, 0.17 * size, colour)
    stroke(picture, neck, neck + turned(0.33 * size, -swing), 0.06 * size, dark)
    head = neck - 0.13j * size
    stroke(picture, head, head, 0.14 * size, _SKIN)
