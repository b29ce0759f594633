"""Signals to messages and back, bit for bit. A message that no stage can have sent is refused."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import replace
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
from ...signals import (
    SECOND,
    Choice,
    Eyes,
    Face,
    FrameInfo,
    Gaze,
    Mode,
    Motion,
    Person,
    Regime,
    Salience,
)

_ENCODINGS = {('u', 2): 'mono8', ('u', 3): 'bgr8', ('f', 2): '32FC1'}
_LARGEST = 1e12  # of any number in a message; sums and squares of it stay finite
_PERSON_NUMBERS = 'x', 'y', 'size', 'pan', 'tilt', 'speaking', 'moving', 'age'
_camera = lru_cache(maxsize=1)(Camera)


def image_message(pixels: np.ndarray, header: Header) -> Image:
    """A grey or BGR picture, or a float32 map, in one copy.

    cv_bridge makes two, and would load OpenCV into the stages that otherwise do without it.
    """
    encoding = _ENCODINGS[pixels.dtype.kind, pixels.ndim]
    pixels = np.ascontiguousarray(pixels, np.float32 if encoding == '32FC1' else np.uint8)
    height, width = pixels.shape[:2]
    step = pixels.nbytes // height
    message = Image(header=header, height=height, width=width, encoding=encoding, step=step)
    message.data.frombytes(pixels.data.cast('B'))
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


def tracks_message(eyes: Eyes, header: Header, info: msg.FrameInfo) -> msg.Tracks:
    """`Eyes` as a message."""
    seen = msg.Eyes(header=header, info=info, faces=face_messages(eyes.faces))
    return msg.Tracks(header=header, eyes=seen, people=_person_messages(eyes.people))


def people_message(gaze: Gaze, header: Header) -> msg.People:
    """The people of a `Gaze` as a message."""
    people = _person_messages(gaze.people)
    return msg.People(header=header, people=people, attended=int(gaze.attended or 0))


def annotations_message(gaze: Gaze, detail: msg.GazeDetail) -> msg.Annotations:
    """All of a `Gaze` that the overlay draws."""
    return msg.Annotations(
        detail=detail,
        people=people_message(gaze, detail.gaze.header),
        ignore_zones=[float(edge) for edge in gaze.zones],
        cues=[float(angle) for cue in gaze.cues for angle in cue],
    )


def _person_messages(people: Iterable[Person]) -> list[msg.Person]:
    return [
        msg.Person(
            id=int(person.id),
            in_view=bool(person.in_view),
            has_face=person.face is not None,
            face=face_messages([person.face])[0] if person.face else msg.Face(),
            left_eye_hidden=bool(person.face and person.face.hidden[0]),
            right_eye_hidden=bool(person.face and person.face.hidden[1]),
            face_pan_offset=float(person.face_offset[0]),
            face_tilt_offset=float(person.face_offset[1]),
            **{name: float(getattr(person, name)) for name in _PERSON_NUMBERS},
        )
        for person in people
    ]


def nanoseconds(time: Any) -> int:
    """A Time or a Duration message as one number."""
    return int(time.sec * SECOND + time.nanosec)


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


def read_tracks(message: msg.Tracks) -> Eyes:
    """The inverse of `tracks_message`."""
    people = _read_people(message.people)
    faces = _completed(_read_faces(message.eyes.faces), people)
    return Eyes(read_info(message.eyes.info), faces, people)


def read_detail(message: msg.GazeDetail) -> Gaze:
    """A `Gaze`, without its command, from a GazeDetail."""
    gaze = message.gaze
    x, y, pan, tilt = finite('gaze', gaze.x, gaze.y, gaze.pan, gaze.tilt)
    mode, priority = _member(Mode, gaze.mode), _read_map('priority', message.priority)
    choice, faces = read_choice(message.choice), _read_faces(message.faces)
    return Gaze(choice, x, y, pan, tilt, mode, priority, faces, shifted=gaze.shifted)


def read_annotations(message: msg.Annotations) -> Gaze:
    """The inverse of `annotations_message`."""
    zones, cues = finite('zones', *message.ignore_zones), finite('cues', *message.cues)
    if len(zones) % 4 or len(cues) % 2:
        raise InputError('its zones or cues are not whole')
    gaze, people = read_detail(message.detail), _read_people(message.people.people)
    return replace(
        gaze,
        faces=_completed(gaze.faces, people),
        people=people,
        attended=message.people.attended or None,
        zones=zones,
        cues=tuple(zip(cues[::2], cues[1::2], strict=True)),
    )


def finite(name: str, *values: float) -> tuple[float, ...]:
    """The values, if they are ordinary numbers."""
    if not math.hypot(*values) < _LARGEST:
        raise InputError(f'its {name} is not finite: {values}')
    return values


def _read_people(people: Iterable[msg.Person]) -> tuple[Person, ...]:
    def read(person: msg.Person) -> Person:
        values = finite('person', *(getattr(person, name) for name in _PERSON_NUMBERS))
        pan, tilt = finite('person', person.face_pan_offset, person.face_tilt_offset)
        face = _read_faces([person.face])[0] if person.has_face else None
        if face and any(hidden := (person.left_eye_hidden, person.right_eye_hidden)):
            face = replace(face, hidden=hidden)
        numbers = dict(zip(_PERSON_NUMBERS, values, strict=True))
        return Person(
            id=person.id, face=face, in_view=person.in_view, face_offset=(pan, tilt), **numbers
        )

    return tuple(map(read, people))


def _completed(faces: tuple[Face, ...], people: tuple[Person, ...]) -> tuple[Face, ...]:
    """The faces as their people have them. A Face message cannot say that an eye is hidden."""
    whole = {person.face.left: person.face for person in people if person.face}
    return tuple(whole.get(face.left, face) for face in faces)


def _read_faces(faces: Iterable[msg.Face]) -> tuple[Face, ...]:
    rows = (
        finite('face', f.left.x, f.left.y, f.right.x, f.right.y, f.confidence, f.lip_motion)
        for f in faces
    )
    return tuple(Face((row[0], row[1]), (row[2], row[3]), row[4], row[5]) for row in rows)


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
