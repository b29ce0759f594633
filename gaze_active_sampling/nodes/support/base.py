"""What all our nodes share: parameters, matched inputs, outputs and diagnostics."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.publisher import Publisher
from rclpy.timer import Timer

from ...parameters import P
from ...signals import SECOND
from .declare import declare, given_values
from .health import OK, WARN, Health, Status
from .inputs import FRAME_DEPTH, LOCKSTEP_DEPTH, Input, profile
from .parameters import RunParameters

_TICK = 0.2  # s between looks at the graph
_SILENCE = 2 * SECOND  # longer than the period of the slowest cameras


class GazeNode(Node):
    """A node that takes time from its frames, and from a steady clock; never from /clock."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        # rclpy subscribes whenever use_sim_time is set, and simulators tick at 1 kHz.
        for subscription in list(self.subscriptions):
            self.destroy_subscription(subscription)
        self.run = declare(self, RunParameters, given_values(self).get('preset', 'default'))
        self.lockstep = self.run.lockstep
        self.health = Health(self, self.status)
        self.inputs: list[Input] = []
        self.every(_TICK, self.tick)

    def declare(self, group: type[P], on_change: Callable[[P], object] | None = None) -> P:
        """A group's values. They are read-only unless `on_change` takes new ones."""
        return declare(self, group, self.run.preset, on_change)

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

    def output(self, kind: type, topic: str) -> Publisher:
        """A reliable publisher. In lock step it keeps its messages for nodes that start later."""
        depth = LOCKSTEP_DEPTH if self.lockstep else 10
        return self.create_publisher(kind, topic, profile(depth, kept=self.lockstep))

    def every(self, period: float, callback: Callable[[], object]) -> Timer:
        """A timer on the steady clock."""
        return self.create_timer(period, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def tick(self) -> None:
        """Housekeeping, a few times a second."""
        for source in self.inputs:
            source.match()
        self.health.report()

    def status(self) -> Status:
        """What diagnostics say of this node."""
        for source in self.inputs:
            if source.main and time.monotonic_ns() - source.arrival > _SILENCE:
                why = 'its publisher sends nothing' if source.publishers else 'nobody publishes it'
                return WARN, f'waiting for {source.topic}: {why}'
        return OK, 'running'
