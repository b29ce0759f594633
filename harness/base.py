"""A mobile base under the virtual head, as tf shows it. This needs tf2_ros."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from geometry_msgs.msg import TransformStamped
from scipy.spatial.transform import Rotation
from std_msgs.msg import Header

from gaze_active_sampling import msg
from gaze_active_sampling.geometry.view import Angles, angles_towards

from .robot import Robot


class Base:
    """Publishes the tf tree of a mobile robot whose camera lies off both of the head's axes.

    map - odom - base_link - neck - pan_link - tilt_link - camera_link - camera_optical_frame;
    and a `laser` on base_link.
    """

    NECK, CAMERA = (0.2, 0.0, 1.2), (0.09, 0.02, 0.08)  # m, in base_link and past the tilt joint

    def __init__(self, robot: Robot) -> None:
        from tf2_ros import StaticTransformBroadcaster, TransformBroadcaster

        self._robot, node = robot, robot.session.node
        self.drive(lambda _: (0.0, 0.0, 0.0))
        fixed = [
            link('map', 'odom', (5, 0, 0), yaw=math.pi / 2),
            link('base_link', 'neck', self.NECK),
            link('base_link', 'laser', (0.3, 0, 0.2), yaw=math.pi),
            link('tilt_link', 'camera_link', self.CAMERA),
            link('camera_link', 'camera_optical_frame', roll=-math.pi / 2, yaw=-math.pi / 2),
        ]
        StaticTransformBroadcaster(node).sendTransform(fixed)
        self._broadcaster = TransformBroadcaster(node)
        node.create_subscription(msg.GroundTruth, 'ground_truth', self._publish, 10)

    def drive(self, path: Callable[[float], tuple[float, float, float]]) -> None:
        """Follow a path, which gives x, y and yaw in odom for the seconds from now."""
        self._path, self._began = path, self._robot.truths[-1].time

    def bearing(self, place: Any, truth: msg.GroundTruth | None = None) -> Angles:
        """The pan and tilt of the line from the camera to a place in odom, without tf."""
        truth = truth or self._robot.truths[-1]
        x, y, yaw = self._pose(truth)
        camera = self.NECK + Rotation.from_euler('ZY', (truth.pan, truth.tilt)).apply(self.CAMERA)
        seen = Rotation.from_euler('z', -yaw).apply(np.subtract(place, (x, y, 0)))
        return angles_towards(*seen - camera)

    def _pose(self, truth: msg.GroundTruth) -> tuple[float, float, float]:
        return self._path(max(truth.time - self._began, 0.0))

    def _publish(self, truth: msg.GroundTruth) -> None:
        x, y, yaw = self._pose(truth)
        links = [
            link('odom', 'base_link', (x, y, 0), yaw=yaw),
            link('neck', 'pan_link', yaw=truth.pan),
            link('pan_link', 'tilt_link', pitch=truth.tilt),
        ]
        for each in links:
            each.header.stamp = truth.header.stamp
        self._broadcaster.sendTransform(links)


def link(
    parent: str,
    child: str,
    shift: Any = (0, 0, 0),
    roll: float = 0,
    pitch: float = 0,
    yaw: float = 0,
) -> TransformStamped:
    """The transform from a frame to its parent."""
    made = TransformStamped(header=Header(frame_id=parent), child_frame_id=child)
    place, turn = made.transform.translation, made.transform.rotation
    place.x, place.y, place.z = map(float, shift)
    quaternion = Rotation.from_euler('xyz', (roll, pitch, yaw)).as_quat()
    turn.x, turn.y, turn.z, turn.w = quaternion.tolist()
    return made
