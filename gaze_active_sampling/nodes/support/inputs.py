"""Subscriptions that match their publishers, and the pairing of messages by stamp."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from ...errors import InputError
from ...signals import SECOND

if TYPE_CHECKING:
    from .base import GazeNode

LOCKSTEP_DEPTH = 100  # how far a source may run ahead before lock step loses a frame
# The middleware hands over a burst of frames after it has repaired a loss. A quick node works
# through them; one that took longer than _SLOW over its last frame skips to the newest.
FRAME_DEPTH = 10
_SLOW = SECOND // 60


class Input:
    """A subscription whose QoS follows the topic's publishers.

    A reliable subscriber hears nothing from a best-effort publisher, and a best-effort one loses
    large frames that a reliable publisher would have sent again.

    `main` marks the input that carries the node's frames. `latched` also takes what a
    transient-local publisher sent earlier. An input that never `wakes` the node is read by `take`.
    """

    def __init__(
        self,
        node: GazeNode,
        kind: type,
        topic: str,
        callback: Callable[[Any], object],
        depth: int,
        *,
        main: bool = False,
        latched: bool = False,
        wakes: bool = True,
    ) -> None:
        self._node, self._kind, self._callback = node, kind, callback
        self._name, self.topic = topic, node.resolve_topic_name(topic)
        self.main, self.wakes = main, wakes or node.lockstep
        self._depth = LOCKSTEP_DEPTH if node.lockstep else depth
        self._latched = latched
        self._subscription: Any = None
        self._policies: tuple[bool, bool] | None = None
        self._sequence = self._matched = 0
        self._slow = False
        self.publishers = 0
        self.arrival = 0  # steady ns of the last message
        self.match()

    def match(self) -> None:
        """Look at the publishers again, if they may have changed."""
        now, count = time.monotonic_ns(), self._node.count_publishers(self.topic)
        silent = count and now - max(self.arrival, self._matched) > SECOND
        if count != self.publishers or silent:
            self.publishers, self._matched = count, now
            offers = [
                info.qos_profile for info in self._node.get_publishers_info_by_topic(self.topic)
            ]
            if offers:
                reliable = all(qos.reliability != ReliabilityPolicy.BEST_EFFORT for qos in offers)
                kept = all(qos.durability == DurabilityPolicy.TRANSIENT_LOCAL for qos in offers)
                self._subscribe(reliable, kept and self._latched)
        # In lock step a second subscription would bring the first frame twice.
        if self._subscription is None and not (self._node.lockstep and self._latched):
            self._subscribe(True, False)

    def close(self) -> None:
        """Stop receiving."""
        if self._subscription is not None:
            self._node.destroy_subscription(self._subscription)
        self._subscription = self._policies = None

    def take(self) -> None:
        """Hand over one frame, or all that is queued on an input of small messages."""
        if not self.main:
            for message in self._queued(self._depth):
                self(message)
        elif frames := deque(self._queued(self._depth if self._slow else 1), maxlen=1):
            self(frames[0])
            self._slow = not self._node.lockstep and time.monotonic_ns() - self.arrival > _SLOW

    def _queued(self, most: int) -> Iterator[Any]:
        """Take up to so many messages. All frames but the last count as dropped."""
        for skipped in range(most):
            taken = self._subscription and self._subscription.handle.take_message(self._kind, False)
            if not taken:
                return
            message, metadata = taken
            if self.main:
                sequence = metadata.get('publication_sequence_number') or 0
                known = self._sequence and self.publishers == 1
                lost = max(sequence - self._sequence - 1, 0) if known else 0
                self._node.health.dropped += lost + (skipped > 0)
                self._sequence = sequence
            yield message

    def __call__(self, message: Any) -> None:
        self.arrival = time.monotonic_ns()
        try:
            self._callback(message)
        except InputError as error:
            self._node.health.refuse(f'{self.topic}: {error}')

    def _subscribe(self, reliable: bool, kept: bool) -> None:
        if self._policies == (reliable, kept):
            return
        self.close()
        self._policies, self._sequence = (reliable, kept), 0
        qos = profile(self._depth, reliable, kept)
        self._subscription = self._node.create_subscription(self._kind, self._name, self, qos)


def profile(depth: int, reliable: bool = True, kept: bool = False) -> QoSProfile:
    """A QoS profile; `kept` messages also reach a subscriber that comes later."""
    return QoSProfile(
        depth=depth,
        reliability=ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT,
        durability=DurabilityPolicy.TRANSIENT_LOCAL if kept else DurabilityPolicy.VOLATILE,
    )


class StampQueue:
    """The latest messages of one topic, to be paired with another's by their headers' stamps."""

    def __init__(self, depth: int = LOCKSTEP_DEPTH) -> None:
        self._messages: deque[Any] = deque(maxlen=depth)

    def add(self, message: Any) -> None:
        """Keep a message, forgetting the oldest if need be."""
        self._messages.append(message)

    def has(self, header: Any) -> bool:
        """Whether a message with this header's stamp is here."""
        return any(message.header.stamp == header.stamp for message in self._messages)

    def pop(self, header: Any) -> Any:
        """The newest message with this header's stamp, or None. It and older ones are forgotten."""
        message = None
        while self.has(header):
            message = self._messages.popleft()
        return message
