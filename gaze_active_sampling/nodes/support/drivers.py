"""The link from a supervisor to a head's driver."""

from __future__ import annotations

import math
import time
from typing import Any

from ...control.drivers import COMMAND_TOPICS, STOP
from ...control.parameters import LimitParameters
from ...control.supervisor import MotionSupervisor
from ...geometry.joints import JointParameters
from ...signals import SECOND, Command
from .base import GazeNode
from .driver_messages import message_type, messages, topic_suffixes
from .trajectory_goals import GoalSender, GoalWatch, action_beside

_LONGEST_DELAY = SECOND // 60  # between the gate's check of a position and its sending
_WATCH_PERIOD = 0.05  # s between checks that a head which takes velocities need not be stopped
_GRAPH_PERIOD = 0.5  # s
_AT_REST = 2e-4  # rad
_REPEATS = 3  # of a position, after which a shared controller is left in peace


class HeadDriver:
    """Sends commands to one head, stops it when it must, and yields it to other clients.

    Unless it is `live`, as in lock step, it does nothing by the clock.
    """

    def __init__(
        self,
        node: GazeNode,
        supervisor: MotionSupervisor,
        joints: JointParameters,
        limits: LimitParameters,
        live: bool = True,
    ) -> None:
        self._supervisor, self._limits, self._live = supervisor, limits, live
        self._names, self._takes_velocities = joints.joint_names, limits.driver == 'velocity'
        # Resolved first, so that one remapping moves an action, or both joints' topics.
        name = node.resolve_topic_name(COMMAND_TOPICS[limits.driver])
        by_action = limits.driver == 'follow_joint_trajectory'
        self._goals = GoalSender(node, name, not live) if by_action else None
        self._outlets: list[Any] = [self._goals] if self._goals else self._publishers(node, name)
        self._watch: GoalWatch | None = None
        self._last: Command | None = None
        self._repeats = 0
        self._heard = False  # the driver has been seen to listen
        if live:
            supervisor.clock = time.monotonic_ns
        if live and (self._goals or limits.driver == 'joint_trajectory'):
            action = name if self._goals else action_beside(name)
            self._watch = GoalWatch(node, action, supervisor.share)
            node.every(_GRAPH_PERIOD, self._watch.tick)
        if live and self._takes_velocities:
            node.every(_WATCH_PERIOD, self._stop_if_due)

    @property
    def problem(self) -> str | None:
        """Why the commands do not reach the head, if that is known."""
        return self._goals.problem if self._goals else None

    def send(self, command: Command | None) -> None:
        """Send what the supervisor has just given, if anything."""
        if command and not self._is_overdue(command) and not self._is_needless(command):
            self._publish(command)

    def close(self) -> None:
        """Leave the head at rest. Call it before the node is destroyed."""
        self.send(self._supervisor.halt(time.monotonic_ns()))

    def _publishers(self, node: GazeNode, topic: str) -> list[Any]:
        kind, ends = message_type(self._limits), topic_suffixes(self._limits.driver)
        topics = [topic + end if end else COMMAND_TOPICS[self._limits.driver] for end in ends]
        if not self._live:
            return [node.output(kind, name) for name in topics]
        # Volatile and one deep: a driver that starts late or stalls never gets an old command.
        return [node.create_publisher(kind, name, 1) for name in topics]

    def _publish(self, command: Command) -> None:
        converted = messages(command, self._limits, self._names)
        for outlet, message in zip(self._outlets, converted, strict=True):
            outlet.publish(message)

    def _is_overdue(self, command: Command) -> bool:
        """If this process was held up, the next position would follow too soon after this one."""
        late = time.monotonic_ns() - command.time > _LONGEST_DELAY
        return late and self._live and not self._takes_velocities

    def _is_needless(self, command: Command) -> bool:
        """Whether it only repeats a rest. On its way it could cancel another client's new goal."""
        last = self._last
        if last is None or math.dist(command.position, last.position) > _AT_REST:
            self._last, self._repeats = command, 0
        self._repeats += 1
        return self._repeats > _REPEATS and self._watch is not None and self._watch.has_server

    def _stop_if_due(self) -> None:
        self.send(self._supervisor.tick(time.monotonic_ns()))
        # A node that was killed, and is now being replaced, may have left the head turning.
        heard = self._outlets[0].get_subscription_count() > 0
        if heard and not self._heard and self._last is None:
            self._publish(STOP)
        self._heard = heard
