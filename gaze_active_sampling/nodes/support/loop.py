"""A lean stand-in for rclpy's executor: subscriptions, services and timers, on one thread.

The executor builds a wait set, a task and a coroutine for every message, which costs more than a
stage's own work. This loop keeps one wait set and calls back directly, through the same handles.
"""

from __future__ import annotations

from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node

from .footprint import settle
from .inputs import Input

_LONGEST_WAIT = 250_000_000  # ns; a signal does not interrupt the wait
_stopped = False  # no Event: a second signal would deadlock on the lock that the first one holds


def stop() -> None:
    """Make `spin` return. Safe in a callback and in a signal handler."""
    global _stopped
    _stopped = True


def stopped() -> bool:
    """Whether `stop` has been called."""
    return _stopped


def spin(*nodes: Node) -> None:
    """Run the nodes' callbacks until `stop`, then destroy the nodes.

    Only a timer's callback may create or destroy a subscription, a service or a timer.
    """
    settle()
    try:
        waiter = _Waiter(nodes)
        while not _stopped:
            if waiter.run_ready() and waiter.entities != _entities(nodes):
                waiter = _Waiter(nodes)
    finally:
        for node in nodes:
            node.destroy_node()


def _entities(nodes: tuple[Node, ...]) -> tuple[list, list, list]:
    return (
        [subscription for node in nodes for subscription in node.subscriptions],
        [service for node in nodes for service in node.services],
        [timer for node in nodes for timer in node.timers],
    )


class _Waiter:
    """A wait set over the entities that the nodes have now."""

    def __init__(self, nodes: tuple[Node, ...]) -> None:
        self.entities = subscriptions, self._services, self._timers = _entities(nodes)
        # A frame goes last, so that the joints and the gaze that came with it are already known.
        self._subscriptions = sorted(
            (each for each in subscriptions if getattr(each.callback, 'wakes', True)),
            key=lambda each: getattr(each.callback, 'main', False),
        )
        sizes = len(self._subscriptions), 0, len(self._timers), 0, len(self._services), 0
        self._set = rclpy_implementation.WaitSet(*sizes, nodes[0].context.handle)

    def run_ready(self) -> bool:
        """Wait, then give each ready entity one turn. True if a timer was among them."""
        waiting = self._set
        waiting.clear_entities()
        for subscription in self._subscriptions:
            waiting.add_subscription(subscription.handle)
        for service in self._services:
            waiting.add_service(service.handle)
        for timer in self._timers:
            waiting.add_timer(timer.handle)
        waiting.wait(_LONGEST_WAIT)

        for index, subscription in enumerate(self._subscriptions):
            if not waiting.is_ready('subscription', index):
                continue
            if isinstance(subscription.callback, Input):
                subscription.callback.take()
            elif taken := subscription.handle.take_message(subscription.msg_type, subscription.raw):
                subscription.callback(taken[0])
        if asked := waiting.get_ready_entities('service'):
            for service in self._services:
                if service.handle.pointer in asked:
                    request, header = service.handle.service_take_request(service.srv_type.Request)
                    if header is not None:
                        response = service.callback(request, service.srv_type.Response())
                        service.send_response(response, header)
        due = [timer for timer in self._timers if timer.handle.is_timer_ready()]
        for timer in due:
            timer.handle.call_timer()
            timer.callback()
        return bool(due)
