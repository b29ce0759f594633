"""What the controller's topics, services and action share."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from ...signals import SECOND
from .waiting import WaitingRoom

if TYPE_CHECKING:
    from ..eyeball_controller import EyeballControllerNode

_SHORT_HOLD = SECOND  # a late frame or two must not end a move
_SPARE_TIME = 10.0  # s beyond twice the time that a move should take


class Interface:
    """One way in which the robot directs the controller."""

    def __init__(self, node: EyeballControllerNode) -> None:
        self.node, self.stage, self.points = node, node.stage, node.points
        self.waiting = WaitingRoom()

    def listen(self, kind: type, topic: str, take: Callable[[Any], object], depth: int) -> None:
        """Subscribe. A message for which `take` raises NotYetError waits and is tried again."""

        def refuse(reason: str) -> None:
            self.node.health.refuse(f'{source.topic}: {reason}')

        source = self.node.listen(
            kind, topic, lambda message: self.waiting.submit(partial(take, message), refuse), depth
        )

    def aim(self) -> None:
        """Called before each frame is answered."""

    def update(self) -> None:
        """Called after each frame, and a few times a second even without frames."""
        self.waiting.retry()


class Move:
    """A turn of the head that someone waits for."""

    def __init__(self, node: EyeballControllerNode) -> None:
        self._node = node
        self.began = self._free = time.monotonic_ns()
        self._allowed = _SPARE_TIME

    def begin(self, speed: float) -> None:
        """Call once the controller has its direction, with the speed of the turn in rad/s."""
        self.began = self._free = time.monotonic_ns()
        self._allowed = 2 * (self._node.stage.error or 0.0) / speed + _SPARE_TIME

    def outcome(self) -> str | None:
        """'' if the head is there, why it will not get there, or None while it is on its way."""
        now, stage = time.monotonic_ns(), self._node.stage
        if obstacle := self._node.obstacle():
            return obstacle if now - self._free > _SHORT_HOLD else None
        self._free = now
        if stage.arrived:
            return ''
        if now - self.began > self._allowed * SECOND:
            return f'the head is still {stage.error:.2f} rad short after {self._allowed:.0f} s'
        return None
