"""The `cue` topic."""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from ... import msg
from ...errors import InputError
from ...signals import SECOND
from .interface import Interface
from .points import Anchor
from .waiting import NotYetError

if TYPE_CHECKING:
    from ..eyeball_controller import EyeballControllerNode

_MOST_FOLLOWED = 8  # each costs a look-up in tf on every frame; older cues keep their direction


class _Followed(NamedTuple):
    anchor: Anchor
    strength: float
    start: int  # on the frames' clock
    duration: float


class Cues(Interface):
    """Puts cues on the priority map, and keeps those in the room in place while the base moves."""

    def __init__(self, node: EyeballControllerNode) -> None:
        super().__init__(node)
        self._followed: dict[Hashable, _Followed] = {}
        self.listen(msg.Cue, 'cue', self._take, 20)

    def aim(self) -> None:
        """Move each cue that is fixed in the room to where it now lies."""
        now = self.points.info.stamp if self.points.info else 0
        for key, cue in list(self._followed.items()):
            left = cue.duration - (now - cue.start) / SECOND
            if not 0 < left <= cue.duration:
                del self._followed[key]
                continue
            with suppress(InputError):  # tf has lost it, so its last direction holds
                self.stage.cue(*self.points.direction(cue.anchor), cue.strength, left, key)

    def _take(self, cue: msg.Cue) -> None:
        anchor, info = self.points.anchor(cue.header, cue.point), self.points.info
        if info is None:
            raise NotYetError('no frame has come from the camera')
        key = cue.key or (anchor.frame, *anchor.point.tolist())
        self.stage.cue(*self.points.direction(anchor), cue.strength, cue.duration, key)
        self._followed.pop(key, None)
        if self.points.moves(anchor):
            self._followed[key] = _Followed(anchor, cue.strength, info.stamp, cue.duration)
            if len(self._followed) > _MOST_FOLLOWED:
                del self._followed[next(iter(self._followed))]
