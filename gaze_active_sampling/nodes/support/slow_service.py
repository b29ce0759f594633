"""A service whose answer comes later, while the node goes on with its frames."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from rclpy.node import Node


class SlowService:
    """Calls `on_request` for each request, and keeps the clients waiting until `answer`.

    A coroutine would do the same, but Jazzy's events executor cannot run one for a service. Every
    executor hands the response to the service's `send_response`, so it is held back there.
    """

    def __init__(self, node: Node, kind: type, name: str, on_request: Callable[[], object]) -> None:
        def begin(_: Any, response: Any) -> Any:
            on_request()
            return response

        self._clients: list[Any] = []
        service: Any = node.create_service(kind, name, begin)
        self._send = service.send_response
        service.send_response = lambda _, header: self._clients.append(header)

    def answer(self, response: Any) -> None:
        """Send one response to all who are waiting."""
        while self._clients:
            with suppress(RuntimeError):  # that client has gone
                self._send(response, self._clients.pop(0))
