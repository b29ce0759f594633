"""Things that move in generated scenes. Each draws itself about a centre, `size` pixels tall."""

from __future__ import annotations

import math

import cv2
import numpy as np

from ..signals import Pixel

Colour = tuple[float, float, float]

_SUBPIXEL = 4  # bits, so that slow motion is smooth
_SKIN = (140, 170, 215)


def _fixed(point: complex) -> tuple[int, int]:
    return round(point.real * 2**_SUBPIXEL), round(point.imag * 2**_SUBPIXEL)


def _stroke(
    picture: np.ndarray, start: complex, end: complex, width: float, colour: Colour
) -> None:
    thickness = max(round(width), 1)
    cv2.line(picture, _fixed(start), _fixed(end), colour, thickness, cv2.LINE_AA, _SUBPIXEL)


def _turned(length: float, angle: float) -> complex:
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
        _stroke(picture, hip, hip + _turned(0.45 * size, side * swing), 0.08 * size, (60, 45, 40))
    _stroke(picture, neck, neck + _turned(0.33 * size, swing), 0.06 * size, dark)
    _stroke(picture, hip, neck, 0.17 * size, colour)
    _stroke(picture, neck, neck + _turned(0.33 * size, -swing), 0.06 * size, dark)
    head = neck - 0.13j * size
    _stroke(picture, head, head, 0.14 * size, _SKIN)


def draw_fan(picture: np.ndarray, centre: Pixel, size: float, time: float) -> None:
    """Three turning blades."""
    hub = complex(*centre)
    _stroke(picture, hub, hub, size, (205, 205, 205))
    for blade in range(3):
        tip = hub + _turned(0.38 * size, 8 * time + blade * math.tau / 3)
        _stroke(picture, hub, tip, 0.16 * size, (50, 50, 50))


def draw_screen(picture: np.ndarray, centre: Pixel, size: float, time: float) -> None:
    """A programme of drifting shapes, with a cut every two seconds."""
    random = np.random.default_rng(int(time / 2))
    middle, corner = complex(*centre), size * complex(0.7, 0.5)
    backdrop = random.uniform(20, 230, 3).tolist()
    cv2.rectangle(
        picture, _fixed(middle - corner), _fixed(middle + corner), backdrop, -1, 8, _SUBPIXEL
    )
    for phase, speed, *colour in random.uniform(0, (7, 4, 255, 255, 255), (6, 5)).tolist():
        angle = phase + (1 + speed) * time
        spot = middle + size * complex(0.5 * math.sin(angle), 0.3 * math.cos(0.7 * angle))
        _stroke(picture, spot, spot, 0.3 * size, tuple(colour))


def draw_tree(picture: np.ndarray, centre: Pixel, size: float, time: float) -> None:
    """A crown of leaves that sways in gusts."""
    random = np.random.default_rng(0)
    middle = complex(*centre)
    _stroke(picture, middle, middle + 0.5j * size, 0.08 * size, (35, 55, 80))
    gust = 0.03 * size * (1 + 0.6 * math.sin(0.9 * time))
    for radius, angle, phase, shade in random.uniform(0, (1, 7, 7, 1), (70, 4)).tolist():
        leaf = middle + _turned(0.4 * size * math.sqrt(radius), angle)
        leaf += gust * complex(math.sin(3 * time + phase / 3), 0.5 * math.sin(7 * time + phase))
        _stroke(
            picture, leaf, leaf, 0.11 * size, (20 + 50 * shade, 60 + 140 * shade, 25 + 80 * shade)
        )
