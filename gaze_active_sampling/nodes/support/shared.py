"""Parameters belong to a whole head: one that is set on any stage changes on all that read it."""

from __future__ import annotations

import time
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from rclpy.parameter import Parameter

from ... import msg
from .declare import plain
from .inputs import profile

if TYPE_CHECKING:
    from .base import GazeNode

_TOPIC = 'parameter_changes'


class SharedParameters:
    """Tells the other stages of each change, and follows theirs. The latest change of a name wins.

    Every stage repeats all changes on a latched topic, so one that is respawned gets its own back.
    """

    def __init__(self, node: GazeNode) -> None:
        self._node = node
        self._changes: dict[str, tuple[int, Any]] = {}
        kind = msg.ParameterChanges
        self._publisher = node.create_publisher(kind, _TOPIC, profile(1, kept=True))
        node.create_subscription(kind, _TOPIC, self._follow, profile(10, kept=True))

    def announce(self, changes: Mapping[str, Any]) -> None:
        """Pass on what this node has been set to."""
        # Later than all earlier changes, even those made on a host whose clock is ahead.
        version = max([time.time_ns(), *(known + 1 for known, _ in self._changes.values())])
        self._publish({name: (version, value) for name, value in changes.items()})

    def _follow(self, message: msg.ParameterChanges) -> None:
        try:
            news = {
                each.name: (version, Parameter.from_parameter_msg(each).value)
                for each, version in zip(message.parameters, message.versions, strict=True)
                if version > self._changes.get(each.name, (0,))[0]
            }
            if news:
                self._node.settings.change({name: value for name, (_, value) in news.items()})
                self._publish(news)
        except ValueError as error:
            self._node.health.refuse(f'{self._publisher.topic_name}: {error}')

    def _publish(self, news: Mapping[str, tuple[int, Any]]) -> None:
        self._changes.update(news)
        message = msg.ParameterChanges()
        for name, (version, value) in self._changes.items():
            message.parameters.append(Parameter(name, value=plain(value)).to_parameter_msg())
            message.versions.append(version)
        self._publisher.publish(message)
