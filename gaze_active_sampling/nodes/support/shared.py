"""`preset` and `faces` belong to a whole head: set on one stage, they change on all of them."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from rcl_interfaces.msg import ParameterEvent
from rclpy.parameter import Parameter

from ...signals import SECOND
from .inputs import profile
from .parameters import RunParameters

if TYPE_CHECKING:
    from .base import GazeNode

_TOPIC = 'shared_parameters'


class SharedParameters:
    """Tells the other stages of a change, and follows theirs. The latest change wins.

    Every stage repeats what it has taken over, on a latched topic, so that one which is respawned
    learns of it from the others.
    """

    def __init__(self, node: GazeNode, on_change: Callable[[], object]) -> None:
        self._node, self._on_change = node, on_change
        self._version = 0  # the wall time of the last change, in ns
        self._following = False
        self._publisher = node.create_publisher(ParameterEvent, _TOPIC, profile(1, kept=True))
        node.create_subscription(ParameterEvent, _TOPIC, self._follow, profile(10, kept=True))

    def changed(self) -> None:
        """Call when `RunParameters` have changed."""
        self._on_change()
        if not self._following:
            # Later than the last change even if that was made on a host whose clock is ahead.
            self._version = max(time.time_ns(), self._version + 1)
            self._announce()

    def _announce(self) -> None:
        run, event = self._node.run, ParameterEvent()
        event.stamp.sec, event.stamp.nanosec = divmod(self._version, SECOND)
        event.changed_parameters = [
            Parameter(name, value=getattr(run, name)).to_parameter_msg()
            for name in ('preset', 'faces')
        ]
        self._publisher.publish(event)

    def _follow(self, event: ParameterEvent) -> None:
        version = event.stamp.sec * SECOND + event.stamp.nanosec
        if version <= self._version:
            return
        self._following = True
        try:
            given = map(Parameter.from_parameter_msg, event.changed_parameters)
            specs = RunParameters.specs()
            self._node.settings.change({p.name: p.value for p in given if p.name in specs})
        except ValueError as error:
            self._node.health.refuse(f'{self._publisher.topic_name}: {error}')
        else:
            self._version = version
            self._announce()
        finally:
            self._following = False
