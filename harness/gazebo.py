"""Gazebo and the relay in a private `Session`, for `make gazebo` and the tests."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

import numpy as np
from ament_index_python import get_package_share_path

from gaze_active_sampling.errors import InputError
from gaze_active_sampling.sim.gazebo import WORLDS, Gazebo, aim_errors

from .session import Process, Session


class GazeboWorld:
    """Starts the world paused, on a partition of its own. The session stops it."""

    def __init__(self, session: Session, prefix: Path, world: str = WORLDS[0]) -> None:
        share = get_package_share_path('gaze_active_sampling')
        self.params_file = str(share / 'config' / 'drivers' / 'gazebo.yaml')
        self._session, self._gazebo = session, Gazebo(share / 'resource', prefix, world)
        os.environ['GZ_PARTITION'] = f'gaze_active_sampling_{session.domain}'
        self._environment = self._gazebo.environment()
        self.server = session.run(*self._gazebo.server(), env=self._environment)
        self.relay = session.start('gazebo_relay', gazebo_prefix=prefix)
        self._poses = session.run(*self._gazebo.pose_echo(), env=self._environment)

    def start(self, **parameters: Any) -> None:
        """Start the stages, and then the world's time."""
        session, node = self._session, self._session.node
        session.start_stages('--params-file', self.params_file, **parameters)
        links = 'image_raw', 'motion', 'salience', 'choice', 'joint_commands/pan'
        session.wait(
            lambda: all(node.count_publishers(t) and node.count_subscribers(t) for t in links),
            what='the nodes to start',
        )
        self.control('pause: false')

    def show(self) -> Process:
        """Open Gazebo's window."""
        return self._session.run(*self._gazebo.window(), env=self._environment)

    def control(self, request: str) -> None:
        """Send a WorldControl in text form, such as `pause: true` or `reset: {all: true}`."""
        service = f'/world/{self._gazebo.world}/control'
        call = self._session.run(
            *(self._gazebo.program('gz'), 'service', '--service', service),
            *('--reqtype', 'gz.msgs.WorldControl', '--reptype', 'gz.msgs.Boolean'),
            *('--timeout', '50000', '--req', request),
            env=self._environment,
        )
        self._session.wait(lambda: call.poll() is not None, what='Gazebo to answer')
        if 'data: true' not in call.output:
            raise InputError(f'Gazebo did not answer: {call.output}{self.server.output}')

    def aim_errors(self, since: int = 0) -> np.ndarray:
        """`sim.gazebo.aim_errors` of the poses so far, from the index `since`."""
        whole_lines = self._poses.output.split('\n')[since:-1]
        return aim_errors(line for line in whole_lines if line.startswith('{'))
