"""Streams of people who turn their heads, made from the `pointing` pictures."""

from __future__ import annotations

from collections.abc import Iterator

import cv2
import numpy as np

from gaze_active_sampling.media.tables import read_table

from .clips import frames
from .eye_scenes import FACES

HELD_OUT = '4', '5'  # the people whom the shipped head finder was not trained on

_RATE = 15
_ZOOM = 0.4  # makes a head about 65 px wide
_TURNS = [0, 0, *range(0, 90, 15), 90, 90, *range(90, -90, -15), -90, -90, *range(-90, 1, 15)]


def turning_beside_a_walker(
    person: str, in_front: bool
) -> Iterator[tuple[float, np.ndarray, tuple[float, float]]]:
    """Times, pictures, and the middle of the face of someone who turns to each profile.

    The other held-out person crosses the picture twice, behind them or in front.
    """
    poses, room = _poses(person), next(frames('still/kitchen')).image
    walker = _poses(next(other for other in HELD_OUT if other != person))
    pans = np.repeat(_TURNS, 5)
    for number, pan in enumerate(pans):
        picture = cv2.cvtColor(room, cv2.COLOR_BGR2GRAY)
        phase = 2 * number / len(pans)
        layers = [(walker[-75 if phase < 1 else 75][0], 480 - 480 * abs(phase - 1), 160)]
        layers.insert(int(not in_front), (poses[pan][0], 240, 170))
        for bust, left, top in layers:
            place = picture[top:, int(left) :][: bust.shape[0], : bust.shape[1]]
            np.copyto(place, bust, where=bust > 0)
        yield number / _RATE, picture, (240 + poses[pan][1][0], 170 + poses[pan][1][1])


def _poses(person: str) -> dict[int, tuple[np.ndarray, tuple[float, float]]]:
    """For each pan: a level head and shoulders on black, and the middle of its face."""
    columns = 'x', 'y', 'w', 'h', 'pan', 'tilt'
    poses = {}
    for row in read_table(FACES / 'pointing/heads.csv', ('image', 'person', *columns)):
        x, y, width, height, pan, tilt = map(row.integer, columns)
        if row.text('person') == person and tilt == 0 and pan not in poses:
            image = cv2.imread(str(FACES / 'pointing' / row.text('image')), cv2.IMREAD_GRAYSCALE)
            image = cv2.resize(image, None, fx=_ZOOM, fy=_ZOOM, interpolation=cv2.INTER_AREA)
            outline = np.zeros_like(image)
            cv2.ellipse(outline, (77, 62), (56, 62), 0, 0, 360, (1,), -1)
            outline[100:, 15:-15] = 1
            middle = _ZOOM * (x + width / 2), _ZOOM * (y + height / 2)
            poses[pan] = np.maximum(image, 1) * outline, middle
    return poses
