"""The `look_at` topic."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from geometry_msgs.msg import PointStamped

from ...errors import InputError
from ...geometry.view import Angles
from .interface import Interface
from .points import Anchor

if TYPE_CHECKING:
    from ..eyeball_controller import EyeballControllerNode


class LookAt(Interface):
    """Turns the head to a point, and keeps it there while the head and the base move."""

    def __init__(self, node: EyeballControllerNode) -> None:
        super().__init__(node)
        self._anchor: Anchor | None = None
        self._direction: Angles | None = None
        self.listen(PointStamped, 'look_at', self._take, 5)

    def face(self, anchor: Anchor, direction: Angles) -> None:
        """Look at a point, which now lies in this direction, for `directed_time`."""
        if self.stage.look_at(*direction):
            self._anchor, self._direction = anchor, direction

    def aim(self) -> None:
        """Follow the point, for as long as it is the one that the controller obeys."""
        if self._anchor and self.stage.looking_at == self._direction:
            with suppress(InputError):  # tf has lost it, so its last direction holds
                self._direction = self.points.direction(self._anchor)
                self.stage.re_aim(*self._direction)

    def _take(self, message: PointStamped) -> None:
        anchor = self.points.anchor(message.header, message.point)
        self.face(anchor, self.points.direction(anchor))
