"""Gazebo's topics as plain Python values, through a child process in Gazebo's own Python."""

from __future__ import annotations

import os
import pickle
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from ..sim.gazebo import Gazebo

Entry = dict[str, str]


def bridge_entries(share: Path) -> list[Entry]:
    """The topics in the package's config/gazebo_bridge.yaml."""
    return list(yaml.safe_load((share / 'config' / 'gazebo_bridge.yaml').read_text()))


class GazeboLink:
    """Iterating gives each message as its ROS topic, its stamp, its frame and its fields."""

    def __init__(self, gazebo: Gazebo, entries: list[Entry]) -> None:
        self._world = gazebo.world
        self._child = subprocess.Popen(
            [gazebo.program('python'), '-I', Path(__file__).with_name('gazebo_relay_transport.py')],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | gazebo.environment(),
            start_new_session=True,  # Ctrl-C is for the parent, which then closes the pipe
        )
        self._write(entries)

    @property
    def failed(self) -> bool:
        """Whether the child ended by itself. Ask after `close`."""
        return bool(self._child.returncode)

    def send(self, topic: str, value: float) -> None:
        """Publish a number in Gazebo."""
        self._write((topic, value))

    def step(self, count: int) -> None:
        """Run a paused world for so many steps of its physics."""
        self._write((f'/world/{self._world}/control', count))

    def close(self) -> None:
        """End the child, and with it the iteration, which must still be running."""
        assert self._child.stdin
        with suppress(BrokenPipeError):
            self._child.stdin.close()
        self._child.wait()

    def __iter__(self) -> Iterator[tuple[str, tuple[int, int], str, dict[str, Any]]]:
        assert self._child.stdout
        with self._child.stdout as pipe, suppress(EOFError, pickle.UnpicklingError):
            while True:
                yield pickle.load(pipe)

    def _write(self, value: Any) -> None:
        assert self._child.stdin
        with suppress(BrokenPipeError):
            pickle.dump(value, self._child.stdin, protocol=4)
            self._child.stdin.flush()
