"""Generated pictures and signals whose truth is known."""

from functools import lru_cache

import cv2
import numpy as np

from gaze_active_sampling.geometry.camera import Camera
from gaze_active_sampling.geometry.view import View
from gaze_active_sampling.signals import SECOND, FrameInfo

CAMERA = Camera.from_fov(320, 240, 0.7)


@lru_cache
def texture(width=320, height=240, seed=0, grain=3.0):
    """A grey picture with corners everywhere. Do not draw on it."""
    noise = np.random.default_rng(seed).standard_normal((height, width)).astype(np.float32)
    smooth = cv2.GaussianBlur(noise, (0, 0), grain)
    return (120 + 35 * smooth / smooth.std()).clip(0, 255).astype(np.uint8)


def shifted(picture, x, y):
    """The picture moved by a fraction of a pixel or more."""
    move = np.array([[1, 0, x], [0, 1, y]], float)
    size = picture.shape[1::-1]
    return cv2.warpAffine(picture, move, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT)


def with_movers(backdrop, centres, radius=10):
    """The backdrop with a dark ring round a white disc at each centre."""
    picture = backdrop.copy()
    for x, y in centres:
        for size, grey in (radius, 10), (radius // 2, 250):
            cv2.circle(picture, (round(x * 16), round(y * 16)), size * 16, grey, -1, cv2.LINE_AA, 4)
    return picture


def circling(centre, time, radius=25):
    """Where something is that goes round `centre` once in about three seconds."""
    return centre[0] + radius * np.cos(2 * time), centre[1] + radius * np.sin(2 * time)


def frame_info(number=0, period=0.04, pose=(0.0, 0.0), **changes):
    """What the first stage would say of a clear frame."""
    fields = {
        'number': number,
        'resets': 0,
        'stamp': round(number * period * SECOND),
        'view': View(CAMERA, *pose),
        'has_joints': True,
        'clear': True,
        'base_turn': (0.0, 0.0),
        'delay': 0.0,
        'reversals': (0, 0),
    }
    return FrameInfo(**fields | changes)
