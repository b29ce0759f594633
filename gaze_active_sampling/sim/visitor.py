"""A person who stands near the camera and turns their head, made from a frontal portrait."""

from __future__ import annotations

import math

import cv2
import numpy as np

from ..signals import Pixel
from .actors import stroke

# The head's outline in the portrait: for some rows, its left and right edge.
_OUTLINE = np.array([
    (17, 120, 146), (30, 90, 174), (60, 69, 199), (100, 63, 204), (122, 72, 192),
    (136, 86, 177), (160, 94, 168), (178, 112, 149), (185, 127, 135),
])  # fmt: skip
_EYES = 130, 102
_HAIR = 110, 40, 60, 36  # a patch of the portrait: left, top, width, height
_EAR = math.radians(80)  # beyond this the portrait shows nothing of the head
_SKIN, _COAT = (150, 175, 220), (130, 80, 40)


def draw_visitor(
    picture: np.ndarray, portrait: np.ndarray, eyes: Pixel, scale: float, yaw: float
) -> None:
    """Draw the portrait's head, `scale` times its size, turned by `yaw` on a pair of shoulders."""
    neck = complex(*eyes) + 90j * scale
    stroke(picture, neck + 120j * scale, neck + 400j * scale, 210 * scale, _COAT)
    stroke(picture, neck + (-95 + 75j) * scale, neck + (95 + 75j) * scale, 110 * scale, _COAT)
    stroke(picture, neck - 20j * scale, neck + 10j * scale, 56 * scale, _SKIN)

    reach = math.ceil(90 * scale)
    left, top = round(eyes[0]) - reach, round(eyes[1]) - reach
    rows, columns = np.mgrid[top : top + 2 * reach, left : left + 2 * reach]
    x, y = (columns - eyes[0]) / scale + _EYES[0], (rows - eyes[1]) / scale + _EYES[1]
    start, end = (np.interp(y, _OUTLINE[:, 0], _OUTLINE[:, side]) for side in (1, 2))
    middle, radius = (start + end) / 2, (end - start) / 2
    # Each row of the head is a circle, seen from the side.
    longitude = np.arcsin(np.clip((x - middle) / radius, -1, 1)) - yaw
    front = np.abs(longitude) < _EAR
    u = np.where(front, middle + radius * np.sin(longitude), _HAIR[0] + 40 * longitude % _HAIR[2])
    v = np.where(front, y, _HAIR[1] + _HAIR[3] * y / _OUTLINE[-1, 0])
    head = cv2.remap(portrait, u.astype(np.float32), v.astype(np.float32), cv2.INTER_LINEAR)
    inside = (np.abs(x - middle) < radius) & (y > _OUTLINE[0, 0]) & (y < _OUTLINE[-1, 0])
    picture[rows[inside], columns[inside]] = head[inside]
