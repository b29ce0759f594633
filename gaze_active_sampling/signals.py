"""What the stages hand to each other. Times are integer nanoseconds, pixels the input image's.

Each signal holds all that the next stage needs, so no stage has to join two topics.
"""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

import numpy as np

from .errors import InputError
from .geometry.camera import Camera
from .geometry.view import Angles, View
from .units import SECOND as SECOND

Pixel = tuple[float, float]  # x right, y down


def checked_shape(image: np.ndarray) -> tuple[int, int]:
    """The height and width of a usable image, or an error that says what is wrong with it."""
    if not isinstance(image, np.ndarray):
        raise InputError(f'the image must be a NumPy array, not {type(image).__name__}')
    if image.dtype != np.uint8:
        raise InputError(f'the image must be uint8, not {image.dtype}')
    if image.ndim < 2 or image.shape[2:] not in ((), (3,)):
        raise InputError(f'the image must be grey (H, W) or BGR (H, W, 3), not {image.shape}')
    if min(image.shape[:2]) < 2:
        raise InputError(f'the image must be at least 2x2, not {image.shape[1]}x{image.shape[0]}')
    return image.shape[0], image.shape[1]


@dataclass(frozen=True)
class Frame:
    """One picture, and what was known when it was taken."""

    image: np.ndarray  # uint8, grey or BGR
    stamp: int
    joints: Angles | None = None  # pan and tilt at `stamp`, signs and offsets already applied
    camera: Camera | None = None
    unknown: np.ndarray | None = None  # bool (H, W): pixels without a value, such as holes in depth


@dataclass(frozen=True)
class FrameInfo:
    """What `FoveationFlow` worked out about a frame; it travels with every later signal."""

    number: int  # counts processed frames, and goes on across resets
    resets: int  # a change tells every stage to forget what it has learnt
    stamp: int
    view: View  # the camera at the input's size, and its pose in head-base angles
    has_joints: bool
    clear: bool  # motion could be measured: the frame was aligned with the one before
    base_turn: Angles  # the base's own turn and shake so far, as the pictures show it
    delay: float  # seconds by which the picture is older than its stamp
    reversals: tuple[int, int]  # how often each axis was seen to turn against its joint


@dataclass(frozen=True)
class Motion:
    """Motion energy over the frame, with the camera's own motion taken out."""

    info: FrameInfo
    energy: np.ndarray  # float32, about 40 cells wide; negative where it could not be measured
    travel: float = 0.0  # rad by which the camera's own travel has moved near things so far


@dataclass(frozen=True)
class Salience:
    """The surprise map and the interest points drawn from it."""

    info: FrameInfo
    surprise: np.ndarray  # float32, the size of `Motion.energy`
    points: np.ndarray  # float32 (N, 2) pixels


class Regime(str, Enum):
    """The law that the next shift is drawn from."""

    BROWNIAN = 'brownian'
    LEVY = 'levy'

    __str__ = str.__str__


@dataclass(frozen=True)
class Choice:
    """The toss of the behavioural coin (Eq. 8 and 9), and what it was based on."""

    salience: Salience
    disorder: float  # Δ; order is 1 − Δ
    levy_probability: float
    regime: Regime


@dataclass(frozen=True)
class Face:
    """A pair of eye centres; `left` has the smaller x."""

    left: Pixel
    right: Pixel
    confidence: float
    lip_motion: float = 0.0  # in a stream: the mouth's recent change a frame, in face contrasts
    hidden: tuple[bool, bool] = (False, False)  # the left, the right eye is covered, and guessed


@dataclass(frozen=True)
class Person:
    """Someone whom the tracker knows. A person keeps their `id` until they leave."""

    id: int  # from 1 up, never used again
    x: float  # the head's centre; outside the image for someone who is out of view
    y: float
    size: float  # the head's width in pixels
    face: Face | None  # None unless the eyes are seen
    pan: float  # the head's centre, in head-base angles
    tilt: float
    in_view: bool = True  # False for someone who is remembered while the camera looks elsewhere
    speaking: float = 0.0  # from 0 for still lips to 1
    moving: float = 0.0  # from 0 for a head that never moves, such as a poster's, to 1
    age: float = 0.0  # seconds since they arrived
    face_offset: Angles = (0.0, 0.0)  # from the head's centre to the middle of the face


@dataclass(frozen=True)
class Eyes:
    """The faces in one frame, best first, and everyone who is known at that frame."""

    info: FrameInfo
    faces: tuple[Face, ...]
    people: tuple[Person, ...] = ()


@dataclass(frozen=True)
class Detection:
    """Something that another detector found, in head-base angles."""

    pan: float
    tilt: float
    radius: float  # rad
    label: str = ''  # its class
    score: float = 1.0


class EventKind(str, Enum):
    """What a behaviour tree may want to react to."""

    PERSON_ARRIVED = 'person_arrived'
    PERSON_LEFT = 'person_left'
    TARGET_FOUND = 'target_found'
    TARGET_LOST = 'target_lost'

    __str__ = str.__str__


@dataclass(frozen=True)
class Event:
    """Something that happened at one frame, and in which direction."""

    kind: EventKind
    pan: float
    tilt: float
    person: int | None = None  # the id, where a person is meant


class Mode(str, Enum):
    """What the gaze is doing."""

    EXPLORING = 'exploring'
    FIXATING = 'fixating'
    PURSUING = 'pursuing'
    EYE_CONTACT = 'eye_contact'
    DIRECTED = 'directed'
    HOLDING = 'holding'

    __str__ = str.__str__


@dataclass(frozen=True)
class Command:
    """One step of the head, in the driver's joint values."""

    position: Angles  # within the limits: be there, at rest, after `duration`
    duration: float  # seconds
    speed: tuple[float, float]  # for drivers that take a speed instead of a time; never zero
    # For drivers that go straight to a position. It differs from `position` only while a head that
    # started outside its limits is led back.
    setpoint: Angles
    # For drivers that take a path: where the commands before this one have led by now, and the
    # seconds from there to `position`. None and 0 where the path starts wherever the joints are.
    start: Angles | None = None
    travel_time: float = 0.0
    velocity: tuple[float, float] = (0.0, 0.0)  # rad/s, with `driver: velocity`; zero is a stop
    time: int = 0  # the steady clock's reading for which the limits were checked


@dataclass(frozen=True)
class Gaze:
    """Where to look after one frame."""

    choice: Choice
    x: float  # always inside the image: the nearest pixel when the gaze is beyond the view
    y: float
    pan: float
    tilt: float
    mode: Mode
    priority: np.ndarray  # float32 map over the frame: the part in view of the map that is sampled
    faces: tuple[Face, ...] = ()
    command: Command | None = None  # None unless a head is driven and free to move
    shifted: bool = False  # a shift was made on this frame, as against fixating or pursuing
    people: tuple[Person, ...] = ()  # those in view
    attended: int | None = None  # the id of the person being looked at
    events: tuple[Event, ...] = ()
    zones: tuple[float, ...] = ()  # `ignore_zones`, for the overlay
    cues: tuple[Angles, ...] = ()  # where the running cues and detections are

    @property
    def info(self) -> FrameInfo:
        """The frame that this gaze answers."""
        return self.choice.salience.info

    @property
    def regime(self) -> Regime:
        """Equal to 'brownian' or 'levy'."""
        return self.choice.regime

    @property
    def disorder(self) -> float:
        """Δ, from 0 (all surprise in one window) to 1 (spread evenly)."""
        return self.choice.disorder
