"""Subscriptions that match their publishers, and the pairing of messages by stamp."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable
from statistics import median
from typing import TYPE_CHECKING, Any

from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from ...errors import InputError
from ...signals import SECOND
from .convert import nanoseconds

try:
    from rclpy.event_handler import SubscriptionEventCallbacks
except ImportError:  # Humble
    from rclpy.qos_event import SubscriptionEventCallbacks

if TYPE_CHECKING:
    from .base import GazeNode

LOCKSTEP_DEPTH = 100  # how far a source may run ahead before lock step loses a frame
# The middleware hands over a burst of frames after it has repaired a loss. A quick node works
# through them; one that took longer than _SLOW over its last frame skips to the newest.
FRAME_DEPTH = 10
_SLOW = SECOND // 60
_LONGEST_GAP = 10 * SECOND  # a longer one between stamps is a jump of the clock
_LULL = 0.002  # s without a further frame, after which the one in hand is the newest


class Input:
    """A subscription whose QoS follows the topic's publishers.

    A reliable subscriber hears nothing from a best-effort publisher, and a best-effort one loses
    large frames that a reliable publisher would have sent again.

    `main` marks the input that carries the node's frames. `latched` also takes what a
    transient-local publisher sent earlier.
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
    ) -> None:
        self._node, self._kind, self._callback = node, kind, callback
        self._name, self.topic = topic, node.resolve_topic_name(topic)
        self.main = main
        self.skips = main and not node.lockstep  # set it to False if no message may be left out
        self._depth = LOCKSTEP_DEPTH if node.lockstep else depth
        self._latched = latched
        self._subscription: Any = None
        self._policies: tuple[bool, bool] | None = None
        self._matched = 0
        self._slow = False
        self._waiting: list[Any] = []
        self._gaps = _Gaps()
        self._lull: Any = None
        self._closed = False
        if self.skips:
            self._lull = node.every(_LULL, self._hand_over_newest)
            self._lull.cancel()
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
        """Stop receiving, for good."""
        self._unsubscribe()
        if self._lull:
            self._node.destroy_timer(self._lull)
        self._closed = True

    def _unsubscribe(self) -> None:
        if self._subscription is not None:
            self._node.destroy_subscription(self._subscription)
        self._subscription = self._policies = None

    def _receive(self, message: Any) -> None:
        if self._closed:  # the executor had queued it already
            return
        if self.main:
            self._node.health.dropped += self._gaps.missing_before(message)
        if not (self.skips and self._slow):
            self._hand_over(message)
            return
        # No executor says whether more messages are queued, so wait a moment to see.
        self._waiting.append(message)
        self._lull.reset()
        if len(self._waiting) >= self._depth:
            self._hand_over_newest()

    def _hand_over_newest(self) -> None:
        if self._closed:
            return
        self._lull.cancel()
        waiting, self._waiting = self._waiting, []
        if waiting:
            self._node.health.dropped += len(waiting) - 1
            self._hand_over(waiting[-1])

    def _hand_over(self, message: Any) -> None:
        self.arrival = time.monotonic_ns()
        try:
            self._callback(message)
        except InputError as error:
            self._node.health.refuse(f'{self.topic}: {error}')
        self._slow = time.monotonic_ns() - self.arrival > _SLOW

    def _subscribe(self, reliable: bool, kept: bool) -> None:
        if self._policies == (reliable, kept):
            return
        self._unsubscribe()
        self._policies = reliable, kept
        qos = profile(self._depth, reliable, kept)
        # The events executor can crash when a subscription with event callbacks is destroyed.
        events = SubscriptionEventCallbacks(use_default_callbacks=False)
        self._subscription = self._node.create_subscription(
            self._kind, self._name, self._receive, qos, event_callbacks=events
        )


class _Gaps:
    """Counts the frames that are missing from a stream, by the gaps between its stamps."""

    def __init__(self) -> None:
        self._last = 0
        self._periods: deque[int] = deque(maxlen=9)

    def missing_before(self, message: Any) -> int:
        stamp = message.header.stamp if hasattr(message, 'header') else message.timestamp
        last, self._last = self._last, nanoseconds(stamp)
        if not 0 < (gap := self._last - last) < _LONGEST_GAP:
            return 0
        usual = median(self._periods or [gap])  # without this gap, which may be a long one
        self._periods.append(gap)
        return max(int(gap / usual - 0.75), 0)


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
