"""Stamped points in any frame, as directions for the head."""

from __future__ import annotations

import time
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ...attention.controller import EyeballController
from ...errors import InputError
from ...geometry.view import Angles, View, angles_towards, rotation
from ...signals import SECOND, FrameInfo
from .convert import finite, nanoseconds
from .waiting import NotYetError

if TYPE_CHECKING:
    from .transforms import TransformTree

_MAX_AGE = 3 * SECOND
_NEAREST = 1e-6  # m
_FROM_OPTICAL = np.array([[0, 0, 1], [-1, 0, 0], [0, -1, 0]])
_HEAD = ''  # the frame of a bare direction: the axes of `base_frame`, with the origin at the camera


@dataclass(frozen=True)
class Anchor:
    """A point, in the frame in which it stands still."""

    frame: str
    point: np.ndarray


class Points:
    """Turns a point into an `Anchor` once, and that into a direction on every frame.

    A direction is taken from where tf says that the camera is. So the camera's axis ends up on the
    point, wherever the joints' axes lie.
    """

    def __init__(self, stage: EyeballController, base: str, tree: TransformTree | None) -> None:
        self._stage, self._base, self._tree = stage, base.lstrip('/'), tree
        self.camera_frame = ''
        self.info: FrameInfo | None = None
        self._header_stamp = self._period = 0

    def observe(self, header: Any, info: FrameInfo) -> None:
        """Take note of the frame that the controller has just answered."""
        self.camera_frame, self.info = header.frame_id.lstrip('/'), info
        last, self._header_stamp = self._header_stamp, nanoseconds(header.stamp)
        self._period = self._header_stamp - last

    def view_at(self, stamp: int) -> View:
        """The view of the picture that bears this stamp; 0 is the latest."""
        if self.info is None:
            raise NotYetError('no frame has come from the camera')
        if (age := self._age(stamp)) < 0:
            raise NotYetError(f"its stamp is {-age / SECOND:.2f} s ahead of the camera's")
        if (view := self._stage.view_at(self.info.stamp - age)) is None:
            raise InputError(f'it is stale: the pose of {age / SECOND:.2f} s ago is not known')
        return view

    def anchor(self, header: Any, point: Any) -> Anchor:
        """Fix a point where it was at its stamp, in the nearest frame that it shares with the head.

        So a point in `odom` stays in the room, and one from a sensor moves on with the robot.
        """
        frame, stamp = header.frame_id.lstrip('/'), nanoseconds(header.stamp)
        place = np.array(finite('point', point.x, point.y, point.z))
        self._age(stamp)
        if frame in (_HEAD, self._base):
            return Anchor(frame, place)
        if frame == self.camera_frame:
            # Our own pose allows for the picture's delay, which tf knows nothing of.
            view = self.view_at(stamp)
            ray = _FROM_OPTICAL @ rotation(view.pan, view.tilt, view.roll) @ place
            return Anchor(self._base, self.camera_position(stamp) + ray)
        shared = self._shared_frame(frame)
        matrix, origin = self._pose(frame, shared, stamp)
        return Anchor(shared, matrix @ place + origin)

    def direction(self, anchor: Anchor) -> Angles:
        """The pan and tilt that face the point now."""
        ray = anchor.point
        if self._tree and self.moves(anchor):
            ray = self._tree.predict(ray, anchor.frame, self._base, self._now())
        if anchor.frame != _HEAD:
            ray = ray - self.camera_position()
        if not _NEAREST < np.linalg.norm(ray) < np.inf:
            raise InputError('the point has no direction: it is where the camera is')
        return angles_towards(*ray.tolist())

    def moves(self, anchor: Anchor) -> bool:
        """Whether the point's direction changes as the base drives."""
        return anchor.frame not in (_HEAD, self._base)

    def axis(self, frame: str, vector: Any) -> Angles:
        """Where a vector that is fixed in a frame points now."""
        ray = np.array(finite('pointing_axis', vector.x, vector.y, vector.z))
        self._shared_frame(frame)
        return angles_towards(*(self._pose(frame, self._base)[0] @ ray).tolist())

    def _now(self) -> int:
        """The present on the camera's clock: this host's, unless the two are far apart."""
        now = time.time_ns()
        return (
            now if abs(now - self._header_stamp) < _MAX_AGE else self._header_stamp + self._period
        )

    def _age(self, stamp: int) -> int:
        """By how much a stamp precedes the last frame's, on the camera's clock or this host's."""
        if not stamp or self.info is None:
            return 0
        ages = self._header_stamp - stamp, time.time_ns() - stamp
        if (age := next((each for each in ages if abs(each) <= _MAX_AGE), None)) is None:
            off = min(ages, key=abs) / SECOND
            raise InputError(
                f'it is stale: its stamp is {abs(off):.1f} s {"old" if off > 0 else "ahead"}, and '
                f'the limit is {_MAX_AGE // SECOND} s. A stamp of zero means now'
            )
        return age

    def _shared_frame(self, frame: str) -> str:
        if self._tree is None:
            known = ' or '.join(repr(name) for name in (self._base, self.camera_frame) if name)
            # Until the first frame, it may yet turn out to be the camera's.
            raise (InputError if self.info else NotYetError)(
                f'the frame {frame!r} needs tf2_ros and use_tf; without them, use {known}'
            )
        if (shared := self._tree.shared_ancestor(frame, self._base)) is None:
            raise NotYetError(f'tf does not link the frame {frame!r} to base_frame {self._base!r}')
        return shared

    def _pose(self, frame: str, within: str, stamp: int = 0) -> tuple[np.ndarray, np.ndarray]:
        if frame == within or self._tree is None:
            return np.eye(3), np.zeros(3)
        return self._tree.pose(frame, within, stamp)

    def camera_position(self, stamp: int = 0) -> np.ndarray:
        """Where the camera is in `base_frame`: at the origin, unless tf knows better."""
        if self._tree and self._tree.shared_ancestor(self.camera_frame, self._base):
            for when in dict.fromkeys((stamp, 0)):
                with suppress(NotYetError):
                    return self._pose(self.camera_frame, self._base, when)[1]
        return np.zeros(3)
