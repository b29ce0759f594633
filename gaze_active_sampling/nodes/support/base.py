"""What all our nodes share: parameters, matched inputs, outputs and diagnostics."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from rclpy.clock import Clock, ClockType
from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.publisher import Publisher
from rclpy.qos import ReliabilityPolicy
from rclpy.timer import Timer
from rosgraph_msgs.msg import Clock as ClockMessage

from ...parameters import P
from ...signals import SECOND
from .declare import NodeParameters
from .health import OK, WARN, Health, Status
from .inputs import FRAME_DEPTH, LOCKSTEP_DEPTH, Input, profile
from .parameters import RunParameters
from .shared import SharedParameters

_TICK = 0.2  # s between looks at the graph
_SILENCE = 2 * SECOND  # longer than the period of the slowest cameras
_LAST_WORDS = SECOND // 2  # how long a node that ends waits for its messages to arrive


class GazeNode(Node):
    """A node that takes time from its frames, and from a steady clock; never from /clock.

    A `stage` shares changes of its parameters with the other stages, and calls `reconfigure` when
    `preset` or `faces` has changed.
    """

    def __init__(self, name: str, *, stage: bool = False) -> None:
        self._system_clock = Clock(clock_type=ClockType.SYSTEM_TIME)
        self._steady_clock = Clock(clock_type=ClockType.STEADY_TIME)
        super().__init__(name)
        self._ignore_clock()
        self.settings = NodeParameters(self, SharedParameters(self).announce if stage else None)
        self.lockstep = self.declare(RunParameters, self.reconfigure if stage else None).lockstep
        self.health = Health(self, self.status)
        self.inputs: list[Input] = []
        self.every(_TICK, self.tick)

    @property
    def run(self) -> RunParameters:
        """The values that all nodes of the head share."""
        return self.settings[RunParameters]

    def declare(self, group: type[P], on_change: Callable[[], object] | None = None) -> P:
        """A group's values; see `NodeParameters.declare`."""
        return self.settings.declare(group, on_change)

    def reconfigure(self) -> None:
        """Take over the values in `settings`, or refuse them with an InputError."""

    def get_clock(self) -> Clock:
        """The system's. An action server forgets old goals by it, and ROS time may stand still."""
        return self._system_clock

    def listen(
        self, kind: type, topic: str, callback: Callable[[Any], object], depth: int, **how: bool
    ) -> Input:
        """Subscribe; see `Input`. An InputError from `callback` refuses that message."""
        self.inputs.append(Input(self, kind, topic, callback, depth, **how))
        return self.inputs[-1]

    def listen_to_stage(
        self, kind: type, topic: str, callback: Callable[[Any], object], **how: bool
    ) -> Input:
        """Subscribe to what another of our nodes publishes through `output`."""
        return self.listen(kind, topic, callback, FRAME_DEPTH, latched=self.lockstep, **how)

    def output(self, kind: type, topic: str, depth: int = 10) -> Publisher:
        """A reliable publisher. In lock step it keeps its messages for nodes that start later."""
        depth = LOCKSTEP_DEPTH if self.lockstep else depth
        return self.create_publisher(kind, topic, profile(depth, kept=self.lockstep))

    def is_heard(self, publisher: Publisher) -> bool:
        """Whether an `output` has a subscriber, or keeps its messages for one."""
        return self.lockstep or publisher.get_subscription_count() > 0

    def close_inputs(self) -> None:
        """End every subscription that `listen` made."""
        while self.inputs:
            self.inputs.pop().close()

    def close(self) -> None:
        """Called once when a running node ends, for whatever reason, while it can still publish."""

    def every(self, period: float, callback: Callable[[], object]) -> Timer:
        """A timer on the steady clock."""
        return self.create_timer(period, callback, clock=self._steady_clock)

    def tick(self) -> None:
        """Housekeeping, a few times a second."""
        for source in self.inputs:
            source.match()
        self._ignore_clock()
        self.health.report()

    def status(self) -> Status:
        """What diagnostics say of this node."""
        for source in self.inputs:
            if source.main and time.monotonic_ns() - source.arrival > _SILENCE:
                why = 'its publisher sends nothing' if source.publishers else 'nobody publishes it'
                return WARN, f'waiting for {source.topic}: {why}'
        return OK, 'running'

    def destroy_node(self) -> None:
        """First let the last messages arrive: a stop for the head, or a recording's last frame."""
        deadline = time.monotonic_ns() + _LAST_WORDS
        for publisher in self.publishers:
            if publisher.qos_profile.reliability == ReliabilityPolicy.RELIABLE:
                left = max(deadline - time.monotonic_ns(), 0)
                with suppress(NotImplementedError, RuntimeError):  # not every middleware can
                    publisher.wait_for_all_acked(Duration(nanoseconds=left))
        super().destroy_node()

    def _ignore_clock(self) -> None:
        # rclpy subscribes whenever use_sim_time is set, and simulators tick at 1 kHz.
        for subscription in list(self.subscriptions):
            if subscription.msg_type is ClockMessage:
                self.destroy_subscription(subscription)
