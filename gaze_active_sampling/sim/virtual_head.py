"""A pan-tilt head with a camera, inside a scene."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from ..control.drivers import Waypoint, waypoints
from ..control.parameters import LimitParameters
from ..geometry.camera import Camera
from ..geometry.view import Angles
from ..signals import SECOND, Command
from ..stage import generator
from .neck import Neck
from .parameters import VirtualHeadParameters
from .scene import Scene
from .sensor import Sensor

__all__ = ['VirtualHead', 'VirtualHeadParameters']


class VirtualHead:
    """Moves only when told to `advance`. The first stamp that it is given is the scene's time 0."""

    def __init__(
        self, scene: Scene, params: VirtualHeadParameters, limits: LimitParameters, seed: int = 0
    ) -> None:
        self.scene, self.params = scene, params
        self.period = round(SECOND / params.frame_rate)
        self._random = generator(seed, 'virtual head')
        self._driver = limits.driver
        self._neck = Neck(params, limits)
        self._sensor = Sensor(params, self._random)
        self._start: int | None = None

    @property
    def camera(self) -> Camera | None:
        """What `camera_info` says."""
        return self._sensor.camera if self.params.calibrated else None

    @property
    def pose(self) -> Angles:
        """Where the camera really points in the scene."""
        return self._neck.pose

    @property
    def time(self) -> float:
        """Seconds since the start."""
        return self._neck.time / SECOND

    def command(self, position: Angles, duration: float) -> None:
        """Bring the joints to `position` in `duration` seconds."""
        self.follow([(duration, position)])

    def follow(self, path: Sequence[Waypoint]) -> None:
        """Go through waypoints, each the seconds from now and the joints' positions then."""
        self._neck.follow(path)

    def take_goal(self, path: Sequence[Waypoint]) -> None:
        """Follow an action's goal. Without `trajectory_controller`, ignore its times."""
        self.follow(path if self.params.trajectory_controller else [(0.0, path[-1][1])])

    def go(self, position: Angles, speed: Angles) -> None:
        """Bring each joint to its position at its own speed, as a FLIR unit does."""
        start = self._neck.reference
        times = [abs(position[a] - start[a]) / max(speed[a], 1e-3) + 1e-6 for a in (0, 1)]

        def after(time: float) -> Angles:
            pan, tilt = (np.interp(time, (0, times[a]), (start[a], position[a])) for a in (0, 1))
            return float(pan), float(tilt)

        self.follow([(time, after(time)) for time in sorted({0.0, *times})])

    def turn(self, velocity: Angles) -> None:
        """Turn the joints at `velocity` until the next command."""
        self._neck.turn(velocity)

    def obey(self, command: Command) -> None:
        """Do what the driver that the limits name would do with a command."""
        if self._driver == 'velocity':
            self.turn(command.velocity)
        elif self._driver == 'joint_state':
            self.go(command.position, command.speed)
        elif self._driver == 'follow_joint_trajectory':
            self.take_goal(waypoints(command, self._driver))
        else:
            self.follow(waypoints(command, self._driver))

    def advance(self, stamp: int) -> None:
        """Let time pass until `stamp`."""
        if self._start is None:
            self._start = stamp
        self._neck.advance(stamp - self._start)

    def joints(self) -> Angles:
        """What the encoders last reported."""
        return self._neck.joints

    def picture(self) -> np.ndarray | None:
        """What the camera delivers now; None for a dropped frame."""
        params = self.params
        if self._random.random() < params.drop_share:
            return None
        ages = params.picture_age + np.array([0.5, -0.5]) * params.exposure_time
        opened, closed = map(tuple, self._neck.poses.before(self._neck.time, ages).tolist())
        time = max(self.time - params.picture_age, 0.0)
        return self._sensor.expose(self.scene, time, opened, closed)

    def error(self) -> float | None:
        """Radians from the camera's axis to the nearest target's outline; None without a target."""
        targets = self.scene.targets(self.time)
        if len(targets) == 0:
            return None
        pose = np.tile(self.pose, (len(targets), 1))
        pose[:, 0] += math.tau * np.round((targets[:, ::2].mean(1) - pose[:, 0]) / math.tau)
        pan, tilt = (np.clip(pose, targets[:, :2], targets[:, 2:]) - pose).T
        return float(np.hypot(pan * np.cos(self.pose[1]), tilt).min())
