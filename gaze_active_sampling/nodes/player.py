"""The node that publishes a recording as a camera. It sends frames and joints, never commands."""

from __future__ import annotations

import time
from collections.abc import Iterator
from dataclasses import replace

from ..errors import InputError
from ..geometry.joints import JointParameters
from ..media.recording import open_recording
from ..signals import SECOND, Frame
from .support.base import GazeNode
from .support.camera_output import CameraOutput
from .support.health import WARN, Status
from .support.parameters import InputParameters, PlayerParameters
from .support.spinning import spin, stop

_POLL = SECOND // 20
_LINGER = SECOND // 2  # for the last frame to pass through the nodes
_LONGEST_GAP = 5 * SECOND  # a longer one between stamps is a jump of the recorder's clock


class PlayerNode(GazeNode):
    """Plays in real time, once something subscribes, or in lock step with `gaze`."""

    def __init__(self) -> None:
        super().__init__('player')
        path, self._params = self.declare(InputParameters).input, self.declare(PlayerParameters)
        if not path:
            raise InputError('input must name a video, a folder of images or a bag')
        names = self.declare(JointParameters).joint_names
        # Without signs and offsets, so that the joints go out as they were recorded.
        self._recording = open_recording(
            path,
            self._params.topic or None,
            joints=JointParameters(joint_names=names),
            fps=self._params.fps or None,
            warn=lambda text: self.get_logger().warning(text),
        )
        self.damage: InputError | None = None
        self._frames = self._read()
        self._next = next(self._frames, None)
        if self.damage:
            raise self.damage
        self._camera = CameraOutput(self, names, lambda gaze: self._send())
        self._due: int | None = None  # steady ns
        if self.lockstep:
            self._send()
        else:
            self._timer = self.every(_POLL / SECOND, self._play)

    def _read(self) -> Iterator[Frame]:
        try:
            yield from self._recording
            while self._params.loop:
                yield from self._recording
        except InputError as error:
            self.damage = error

    def _send(self) -> None:
        frame, began = self._next, time.monotonic_ns()
        if frame is None:
            self.get_logger().info(f'played {self.health.frames} frames')
            stop()
            return
        # Live nodes take a stamp of zero for a camera that does not stamp.
        self._camera.publish(frame if self.lockstep else replace(frame, stamp=frame.stamp or 1))
        self.health.processed(began, frame.stamp)
        self._next = next(self._frames, None)  # decoded while the nodes work

    def _play(self) -> None:
        if self._due is None and not self._camera.watched:
            return
        sent, due = self._next, self._due or time.monotonic_ns()
        self._send()
        gap = _LINGER
        if sent and self._next:
            gap = self._next.stamp - sent.stamp
            gap = round((gap if 0 <= gap <= _LONGEST_GAP else _POLL) / self._params.rate)
        now = time.monotonic_ns()
        # A player that has fallen behind goes on from here, rather than sending a burst.
        self._due = max(due + gap, now)
        self._timer.timer_period_ns = max(self._due - now, 1)
        self._timer.reset()

    def status(self) -> Status:
        """Also say when nothing listens."""
        if not self._camera.watched:
            return WARN, 'waiting for a subscriber to the frames'
        return super().status()


def main() -> None:
    """Play to the end. A damaged recording is played up to the damage, which is then reported."""
    node = PlayerNode()
    spin(node)
    if node.damage:
        raise node.damage
