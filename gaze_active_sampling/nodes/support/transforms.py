"""The robot's tf tree. Importing this needs tf2_ros."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

import numpy as np
from rclpy.node import Node
from rclpy.time import Time
from tf2_ros import Buffer, TransformException, TransformListener

from ...signals import SECOND
from .convert import nanoseconds
from .waiting import NotYetError

_JUMP = 3 * SECOND  # a transform that goes back further shows that the clock was reset
_PAST = SECOND // 10  # over which a speed is measured
_FURTHEST_AHEAD = SECOND // 2


class TransformTree(Buffer):
    """A tf buffer that knows each frame's parent, and that starts afresh when time jumps back."""

    def __init__(self, node: Node) -> None:
        super().__init__()
        self._parents: dict[str, str] = {}
        self._stamps: dict[str, int] = {}
        self._listener = TransformListener(self, node)

    def set_transform(self, transform: Any, authority: str) -> None:
        """Take a transform from /tf."""
        child, time = self._note(transform), nanoseconds(transform.header.stamp)
        # tf2 would learn of a looping bag or a reset simulation from /clock, which we do not read.
        if 0 < time < self._stamps.get(child, 0) - _JUMP:
            self.clear()
            self._stamps.clear()
        self._stamps[child] = time
        super().set_transform(transform, authority)

    def set_transform_static(self, transform: Any, authority: str) -> None:
        """Take a transform from /tf_static."""
        self._note(transform)
        super().set_transform_static(transform, authority)

    def shared_ancestor(self, frame: str, other: str) -> str | None:
        """The nearest frame that both hang from, which may be one of them."""
        ancestors = self._ancestors(other)
        return next((each for each in self._ancestors(frame) if each in ancestors), None)

    def pose(self, frame: str, within: str, stamp: int = 0) -> tuple[np.ndarray, np.ndarray]:
        """The rotation matrix and the origin of one frame within another; stamp 0 is the latest."""
        found = self._look_up(frame, within, stamp).transform
        turn, shift = found.rotation, found.translation
        cross = np.array([[0, -turn.z, turn.y], [turn.z, 0, -turn.x], [-turn.y, turn.x, 0]])
        matrix = np.eye(3) + 2 * turn.w * cross + 2 * cross @ cross
        return matrix, np.array([shift.x, shift.y, shift.z])

    def predict(self, point: np.ndarray, frame: str, within: str, stamp: int) -> np.ndarray:
        """Where a point that is fixed in one frame will be within another at a time just ahead.

        Odometry is always some tens of ms old, and in that time a passing point moves by degrees.
        """

        def placed(when: int) -> np.ndarray:
            matrix, origin = self.pose(frame, within, when)
            return matrix @ point + origin

        latest = nanoseconds(self._look_up(frame, within, 0).header.stamp)
        place = placed(latest)
        if latest > _PAST and 0 < stamp - latest < _FURTHEST_AHEAD:
            with suppress(NotYetError):
                place += (place - placed(latest - _PAST)) * (stamp - latest) / _PAST
        return place

    def _look_up(self, frame: str, within: str, stamp: int) -> Any:
        try:
            return self.lookup_transform(within, frame, Time(nanoseconds=stamp))
        except TransformException as error:
            raise NotYetError(f'tf cannot place {frame!r} in {within!r}: {error}') from None

    def _note(self, transform: Any) -> str:
        child: str = transform.child_frame_id.lstrip('/')
        self._parents[child] = transform.header.frame_id.lstrip('/')
        return child

    def _ancestors(self, frame: str | None) -> list[str]:
        found: list[str] = []
        while frame is not None and frame not in found:
            found.append(frame)
            frame = self._parents.get(frame)
        return found
