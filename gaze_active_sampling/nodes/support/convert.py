"""Signals to messages and back, bit for bit. A message that no stage can have sent is refused."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

import numpy as np
from geometry_msgs.msg import Point
from sensor_msgs.msg import Image
from std_msgs.msg import Header

from ... import msg
from ...errors import InputError
from ...geometry.camera import Camera
from ...geometry.view import View
from ...signals import Choice, Eyes, Face, FrameInfo, Gaze, Mode, Motion, Regime, Salience

_ENCODINGS = {('u', 2): 'mono8', ('u', 3): 'bgr8', ('f', 2): '32FC1'}
_LARGEST = 1e12  # of any number in a message; sums and squares of it stay finite
_camera = lru_cache(maxsize=1)(Camera)


def image_message(pixels: np.ndarray, header: Header) -> Image:
    """A grey or BGR picture, or a float32 map, in one copy.

    cv_bridge makes two, and would load OpenCV into the stages that otherwise do without it.
    """
    encoding = _ENCODINGS[pixels.dtype.kind, pixels.ndim]
    height, width = pixels.shape[:2]
    step = pixels.nbytes // height
    message = Image(header=header, height=height, width=width, encoding=encoding, step=step)
    message.data.frombytes(np.ascontiguousarray(pixels).data.cast('B'))
    return message


def info_message(info: FrameInfo) -> msg.FrameInfo:
    """`FrameInfo` as a message."""
    view, camera = info.view, info.view.camera
    return msg.FrameInfo(
        number=int(info.number),
        resets=int(info.resets),
        stamp=int(info.stamp),
        width=int(camera.width),
        height=int(camera.height),
        fx=float(camera.fx),
        fy=float(camera.fy),
        cx=float(camera.cx),
        cy=float(camera.cy),
        distortion=[float(value) for value in camera.distortion],
        fisheye=bool(camera.fisheye),
        pan=float(view.pan),
        tilt=float(view.tilt),
        roll=float(view.roll),
        has_joints=bool(info.has_joints),
        clear=bool(info.clear),
        base_pan=float(info.base_turn[0]),
        base_tilt=float(info.base_turn[1]),
        delay=float(info.delay),
        pan_reversals=int(info.reversals[0]),
        tilt_reversals=int(info.reversals[1]),
    )


def gaze_message(gaze: Gaze, header: Header, info: msg.FrameInfo) -> msg.Gaze:
    """`Gaze` as a message."""
    return msg.Gaze(
        header=header,
        x=float(gaze.x),
        y=float(gaze.y),
        pan=float(gaze.pan),
        tilt=float(gaze.tilt),
        regime=gaze.regime.value,
        mode=gaze.mode.value,
        disorder=float(gaze.disorder),
        shifted=bool(gaze.shifted),
        commanded=gaze.command is not None,
        info=info,
    )


def face_messages(faces: Iterable[Face]) -> list[msg.Face]:
    """Each `Face` as a message."""
    return [
        msg.Face(
            left=Point(x=float(face.left[0]), y=float(face.left[1])),
            right=Point(x=float(face.right[0]), y=float(face.right[1])),
            confidence=float(face.confidence),
            lip_motion=float(face.lip_motion),
        )
        for face in faces
    ]


def read_info(info: msg.FrameInfo) -> FrameInfo:
    """The inverse of `info_message`."""
    if info.version != msg.FrameInfo.VERSION:
        raise InputError(f'its version is {info.version}; this node reads {msg.FrameInfo.VERSION}')
    lens = info.fx, info.fy, info.cx, info.cy, tuple(info.distortion), info.fisheye
    pose = finite('pose', info.pan, info.tilt, info.roll)
    base_pan, base_tilt, delay = finite('pose', info.base_pan, info.base_tilt, info.delay)
    return FrameInfo(
        number=info.number,
        resets=info.resets,
        stamp=info.stamp,
        view=View(_camera(info.width, info.height, *lens), *pose),
        has_joints=info.has_joints,
        clear=info.clear,
        base_turn=(base_pan, base_tilt),
        delay=delay,
        reversals=(info.pan_reversals, info.tilt_reversals),
    )


def read_motion(message: msg.Motion) -> Motion:
    """A `Motion` from its message."""
    return Motion(read_info(message.info), _read_map('energy', message.energy))


def read_salience(message: msg.Salience) -> Salience:
    """A `Salience` from its message."""
    info, points = read_info(message.info), np.frombuffer(message.points, np.float32)
    if not len(points) or len(points) % 2:
        raise InputError(f'points holds {len(points)} values, not pairs of x and y')
    points, camera = points.reshape(-1, 2), info.view.camera
    if not (points.min() >= -1 and (points <= (camera.width, camera.height)).all()):
        raise InputError('an interest point is outside the image')
    return Salience(info, _read_map('surprise', message.surprise), points)


def read_choice(message: msg.Choice) -> Choice:
    """A `Choice` from its message."""
    disorder, probability = finite('disorder', message.disorder, message.levy_probability)
    regime = _member(Regime, message.regime)
    return Choice(read_salience(message.salience), disorder, probability, regime)


def read_eyes(message: msg.Eyes) -> Eyes:
    """`Eyes` from their message."""
    return Eyes(read_info(message.info), _read_faces(message.faces))


def read_detail(message: msg.GazeDetail) -> Gaze:
    """A `Gaze`, without its command, from a GazeDetail."""
    gaze = message.gaze
    x, y, pan, tilt = finite('gaze', gaze.x, gaze.y, gaze.pan, gaze.tilt)
    mode, priority = _member(Mode, gaze.mode), _read_map('priority', message.priority)
    choice, faces = read_choice(message.choice), _read_faces(message.faces)
    return Gaze(choice, x, y, pan, tilt, mode, priority, faces, shifted=gaze.shifted)


def finite(name: str, *values: float) -> tuple[float, ...]:
    """The values, if they are ordinary numbers."""
    if not math.hypot(*values) < _LARGEST:
        raise InputError(f'its {name} is not finite: {values}')
    return values


def _read_faces(faces: Iterable[msg.Face]) -> tuple[Face, ...]:
    rows = (
        finite('face', f.left.x, f.left.y, f.right.x, f.right.y, f.confidence, f.lip_motion)
        for f in faces
    )
    return tuple(Face((row[0], row[1]), (row[2], row[3]), *row[4:]) for row in rows)


def _read_map(name: str, image: Image) -> np.ndarray:
    height, width = image.height, image.width
    if image.encoding != '32FC1' or not 0 < 4 * height * width == len(image.data):
        raise InputError(f'its {name} is not a whole 32FC1 image')
    values = np.frombuffer(image.data, np.float32).reshape(height, width)
    if not np.abs(values).max() < _LARGEST:
        raise InputError(f'its {name} is not finite')
    return values


def _member(kind: Any, name: str) -> Any:
    try:
        return kind(name)
    except ValueError:
        raise InputError(f'{name!r} is not a {kind.__name__.lower()}') from None
