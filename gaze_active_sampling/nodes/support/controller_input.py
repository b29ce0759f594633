"""The controller's inputs from the other stages and from the head."""

from __future__ import annotations

import time
from collections.abc import Callable

from sensor_msgs.msg import JointState

from ... import msg
from ...attention.controller import EyeballController
from ...geometry.joints import JointParameters
from ...media.streams import JointReader
from ...signals import Eyes
from .base import GazeNode
from .convert import finite, read_tracks
from .inputs import Input, StampQueue


class ControllerInput:
    """Hands joints and travel to the controller, keeps the eyes, and calls `on_choice`.

    Live, a choice goes on with the newest of those. In lock step it waits for its frame's own.
    """

    def __init__(
        self,
        node: GazeNode,
        stage: EyeballController,
        drive: bool,
        on_choice: Callable[[msg.Choice], object],
    ) -> None:
        self._node, self._stage, self._on_choice = node, stage, on_choice
        self._reader = JointReader(node.settings[JointParameters])
        self._queues: dict[str, tuple[StampQueue, Callable]] = {}
        self._pending: msg.Choice | None = None
        self._stamp = 0
        self.eyes: Eyes | None = None
        self.head_seen = False
        self.joints = self._listen(JointState, 'joint_states', self._take_joints) if drive else None
        self._tracks = self._listen(msg.Tracks, 'tracks', self._take_tracks)
        self._travel = self._listen(msg.Travel, 'travel', self._take_travel)
        self.choices = node.listen_to_stage(msg.Choice, 'choice', self._take_choice, main=True)

    def now(self) -> int:
        """The controller's clock: a steady one, or in lock step the frames' own."""
        return self._stamp if self._node.lockstep else time.monotonic_ns()

    def awaited(self) -> str:
        """The topic that holds up a choice in lock step, if any does."""
        if (choice := self._pending) is None:
            return ''
        posed = choice.salience.info.has_joints
        needed = self._travel, posed and self.joints, self._node.run.faces and self._tracks
        topics = (source.topic for source in needed if source)
        return next((name for name in topics if not self._queues[name][0].has(choice.header)), '')

    def _listen(self, kind: type, topic: str, take: Callable) -> Input:
        if not self._node.lockstep:
            return self._node.listen(kind, topic, take, 50 if kind is JointState else 1)
        queue = StampQueue()

        def keep(message: object) -> None:
            queue.add(message)
            self._advance()

        source = self._node.listen_to_stage(kind, topic, keep)
        self._queues[source.topic] = queue, take
        return source

    def _take_choice(self, choice: msg.Choice) -> None:
        if self._node.lockstep:
            self._pending = choice
            self._advance()
        else:
            self._on_choice(choice)

    def _advance(self) -> None:
        if (choice := self._pending) is None or self.awaited():
            return
        self._pending, self._stamp = None, choice.salience.info.stamp
        for queue, take in self._queues.values():
            if message := queue.pop(choice.header):
                take(message)
        self._on_choice(choice)

    def _take_joints(self, message: JointState) -> None:
        if (angles := self._reader.read(message)) is not None:
            self.head_seen = True
            self._stage.observe_joints(angles, self.now())

    def _take_tracks(self, message: msg.Tracks) -> None:
        eyes = read_tracks(message)
        self.eyes = eyes if self._node.run.faces else None

    def _take_travel(self, message: msg.Travel) -> None:
        self._stage.observe_travel(*finite('travel', message.travel))
