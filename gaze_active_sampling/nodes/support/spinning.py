"""Running nodes on one of rclpy's executors, until a signal or a node ends the process."""

from __future__ import annotations

import gc
import os
from contextlib import ExitStack, suppress

from rclpy.executors import Executor, SingleThreadedExecutor
from rclpy.node import Node

from ...allocator import reuse_freed_memory

_LONGEST_WAIT = 0.25  # s; a signal does not interrupt the wait
_stopped = False  # no Event: a second signal would deadlock on the lock that the first one holds


def stop() -> None:
    """Make `spin` return. Safe in a callback, in another thread and in a signal handler."""
    global _stopped
    _stopped = True


def stopped() -> bool:
    """Whether `stop` has been called."""
    return _stopped


def spin(*nodes: Node) -> None:
    """Run the nodes' callbacks on this thread until `stop`, then close and destroy them."""
    # Sweeping start-up's objects again would now and then delay a frame by tens of ms.
    gc.collect()
    gc.freeze()
    reuse_freed_memory()
    with ExitStack() as stack:
        for node in reversed(nodes):
            stack.callback(node.destroy_node)
            # Not from destroy_node, which Kilted also calls on a node whose constructor failed.
            if close := getattr(node, 'close', None):
                stack.callback(close)
        executor = _executor()
        stack.callback(executor.shutdown)
        for node in nodes:
            executor.add_node(node)
        while not _stopped:
            executor.spin_once(_LONGEST_WAIT)


def _executor() -> Executor:
    """The events executor, which costs far less for each message. Humble has none."""
    if os.environ.get('GAZE_EXECUTOR') != 'single_threaded':
        with suppress(ImportError):
            from rclpy.experimental import EventsExecutor

            return EventsExecutor()
    return SingleThreadedExecutor()
