"""A node's rate, latency and drops, and what is wrong, for /diagnostics and the log."""

from __future__ import annotations

import re
import time
from collections import deque
from collections.abc import Callable

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

from ...signals import SECOND

OK, WARN, ERROR = DiagnosticStatus.OK, DiagnosticStatus.WARN, DiagnosticStatus.ERROR
Status = tuple[bytes, str]  # a level and its reason

_START_UP = 3 * SECOND  # for so long the other nodes may still be starting
_REFUSAL_SHOWN = 5 * SECOND
_MOST_LOGGED = 20  # refusals in that time
_MAX_AGE = 10 * SECOND  # an older stamp is not on this machine's clock


class Health:
    """Counts what a node does, and reports it once a second."""

    def __init__(self, node: Node, status: Callable[[], Status]) -> None:
        self._node, self._status = node, status
        self._publisher = node.create_publisher(DiagnosticArray, '/diagnostics', 10)
        self._born = self._reported = time.monotonic_ns()
        self._latencies: list[int] = []
        self._age: int | None = None
        self._logged = ''
        self._refusal = ''
        self._refusals_logged: deque[tuple[int, str]] = deque(maxlen=_MOST_LOGGED)
        self._refusal_time = -_REFUSAL_SHOWN
        self.frames = self.dropped = self.refused = 0

    def processed(self, arrival: int, stamp: int) -> None:
        """Count a frame that arrived at a steady time and has just been answered."""
        self.frames += 1
        self._latencies.append(time.monotonic_ns() - arrival)
        self._age = time.time_ns() - stamp

    def refuse(self, reason: str) -> None:
        """Count a bad message. A flood of them is logged only in part."""
        now = time.monotonic_ns()
        recent = [text for when, text in self._refusals_logged if now - when < _REFUSAL_SHOWN]
        if reason not in recent and len(recent) < _MOST_LOGGED:
            self._node.get_logger().error(f'refused a message on {reason}')
            self._refusals_logged.append((now, reason))
        self.refused += 1
        self._refusal, self._refusal_time = reason, now

    def report(self) -> None:
        """Publish, if a second has passed, and log a change of state."""
        now = time.monotonic_ns()
        if now - self._reported < 0.95 * SECOND:
            return
        level, text = self._status()
        if now - self._born > _START_UP or level == ERROR:
            self._log(level, text)
        if level != ERROR and now - self._refusal_time < _REFUSAL_SHOWN:
            level, text = WARN, f'refused a message on {self._refusal}'
        name = f'{self._node.get_namespace().rstrip("/")}/{self._node.get_name()}'
        values = [KeyValue(key=key, value=value) for key, value in self._figures(now).items()]
        status = DiagnosticStatus(level=level, name=name, message=text, values=values)
        status.hardware_id = self._node.get_namespace()
        report = DiagnosticArray(status=[status])
        report.header.stamp.sec, report.header.stamp.nanosec = divmod(time.time_ns(), SECOND)
        self._publisher.publish(report)
        self._reported, self._latencies = now, []

    def _figures(self, now: int) -> dict[str, str]:
        latencies = self._latencies or [0]
        figures = {
            'rate (Hz)': f'{len(self._latencies) * SECOND / (now - self._reported):.1f}',
            'latency (ms)': f'{sum(latencies) / len(latencies) / 1e6:.2f}',
            'worst latency (ms)': f'{max(latencies) / 1e6:.2f}',
            'frames': str(self.frames),
            'dropped': str(self.dropped),
            'refused': str(self.refused),
        }
        if self._latencies and self._age is not None and abs(self._age) < _MAX_AGE:
            figures['frame age (ms)'] = f'{self._age / 1e6:.1f}'
        return figures

    def _log(self, level: bytes, text: str) -> None:
        # A count of seconds that goes up is no change.
        trouble = '' if level == OK else re.sub(r'[\d.]+ s\b', '', text)
        if trouble == self._logged:
            return
        self._logged = trouble
        # rclpy ties a severity to the line that logs, so each needs a line of its own.
        if level == ERROR:
            self._node.get_logger().error(text)
        elif level == WARN:
            self._node.get_logger().warning(text)
        else:
            self._node.get_logger().info(text)
