"""What a CameraInfo says of the pictures that come with it, as far as that can be true."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from ..errors import InputError
from ..geometry.camera import Camera

_RECTIFIED = re.compile(r'(?<![a-z])(?<!not_)(rect|rectified|undistorted)(?![a-z])')
_SAME_SHAPE = 0.03  # by which the aspect ratios of a picture and its resized copy may differ
_CENTRED = 0.12  # of a side: how far a whole sensor's principal point lies from its middle, at most
_SAME_SCALE = 0.06  # by which that point may miss the middle of a size that it is to prove
_USUAL_SCALES = (1 / 8, 1 / 4, 1 / 3, 1 / 2, 2 / 3, 3 / 2, 2, 3, 4, 8)

Size = tuple[int, int]


class Intrinsics:
    """Judges the CameraInfo of one image topic. `warn` hears once of each fault."""

    def __init__(self, image_topic: str, warn: Callable[[str], object]) -> None:
        self._rectified = bool(_RECTIFIED.search(image_topic.lower()))
        self._warn = warn
        self._said: set[str] = set()

    def camera(self, info: Any, image: np.ndarray) -> Camera | None:
        """The camera that took a picture, or None if `info` is missing, unset or wrong."""
        if info is None:
            return None
        size = image.shape[1], image.shape[0]
        try:
            camera = read_camera(info, self._rectified, size)
            # A region of interest says outright where the picture lies on the sensor.
            whole = (info.roi.width, info.roi.height) in ((0, 0), (info.width, info.height))
            return camera and self._fitted(camera, size, whole)
        except InputError as error:
            self._say('unused', f'camera_info is not used, so horizontal_fov applies: {error}')
            return None

    def _fitted(self, camera: Camera, size: Size, whole: bool) -> Camera:
        stated = camera.width, camera.height
        same_shape = abs(stated[0] * size[1] / (stated[1] * size[0]) - 1) <= _SAME_SHAPE
        if same_shape and (not whole or is_centred(camera)):
            return camera
        centre = f'its principal point ({camera.cx:.0f}, {camera.cy:.0f})'
        # A driver often changes the stated size or K with the resolution, and forgets the other.
        for scale in (1, *_USUAL_SCALES) if whole else ():
            real = max(round(size[0] * scale), 1), max(round(size[1] * scale), 1)
            if max(_off_centre(camera, real)) <= _SAME_SCALE / (1 if scale == 1 else 2):
                self._say(
                    'corrected',
                    f'camera_info states {_text(stated)}, but {centre} is that of '
                    f'{_text(real)} pictures: K is taken to be for that size',
                )
                return replace(camera, width=real[0], height=real[1])
        if not same_shape:
            raise InputError(f'it is for {_text(stated)}, but the pictures are {_text(size)}')
        offsets = _off_centre(camera, stated)
        if min(offsets) > _CENTRED or max(offsets) >= 0.45:
            raise InputError(f'{centre} is far from the middle of {_text(stated)}')
        return camera  # cropped along one side

    def _say(self, kind: str, text: str) -> None:
        if kind not in self._said:
            self._said.add(kind)
            self._warn(text)


def read_camera(info: Any, rectified: bool = False, size: Size = (0, 0)) -> Camera | None:
    """The intrinsics in a CameraInfo, for the part of the sensor that is read; None if unset.

    P describes `rectified` pictures, which have no distortion left. `size` stands in for a
    size of zero.
    """
    # ROS 1 names the matrices in capitals.
    k, p, d = (list(getattr(info, name if hasattr(info, name) else name.upper())) for name in 'kpd')
    if not (k[0] or p[0]):
        return None
    width, height = (info.width, info.height) if info.width and info.height else size
    roi = info.roi
    if roi.width and roi.height:
        width, height = roi.width, roi.height
        for matrix, cy in (k, 5), (p, 6):
            matrix[2] -= roi.x_offset
            matrix[cy] -= roi.y_offset
    if rectified:
        camera = Camera.from_info(width, height, (), p) or Camera.from_info(width, height, k)
    else:
        camera = Camera.from_info(width, height, k, p, d, info.distortion_model)
    if camera is None:
        values = f'fx {k[0]:g}, fy {k[4]:g}, cx {k[2]:g}, cy {k[5]:g} and {len(d)} values in D'
        raise InputError(f'{values} describe no camera of {_text((width, height))} pixels')
    return camera


def is_centred(camera: Camera) -> bool:
    """Whether the principal point lies where a whole sensor's does."""
    return max(_off_centre(camera, (camera.width, camera.height))) <= _CENTRED


def _off_centre(camera: Camera, size: Size) -> tuple[float, float]:
    """How far the principal point is from the middle of a picture, in its width and height."""
    return abs((camera.cx + 0.5) / size[0] - 0.5), abs((camera.cy + 0.5) / size[1] - 0.5)


def _text(size: Size) -> str:
    return f'{size[0]}x{size[1]}'
