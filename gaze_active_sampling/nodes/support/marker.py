"""The gaze as an arrow for RViz."""

from __future__ import annotations

from geometry_msgs.msg import Point, Vector3
from rclpy.duration import Duration
from rclpy.node import Node
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker

from ...geometry.view import rotation
from ...signals import Gaze, Mode, Regime
from .points import Points

_HOLDING = ColorRGBA(r=0.6, g=0.6, b=0.6, a=1.0)
_COLOURS = {
    Regime.BROWNIAN: ColorRGBA(r=0.0, g=0.45, b=0.7, a=1.0),
    Regime.LEVY: ColorRGBA(r=0.9, g=0.6, b=0.0, a=1.0),
}


class GazeMarker:
    """Publishes `gaze_marker`, while anyone listens: a 1 m arrow from the camera."""

    def __init__(self, node: Node, base_frame: str, points: Points) -> None:
        self._points = points
        self._publisher = node.create_publisher(Marker, 'gaze_marker', 1)
        # The stamp stays zero, so that RViz draws it whatever clock the camera has.
        self._arrow = Marker(
            ns='gaze',
            type=Marker.ARROW,
            scale=Vector3(x=0.015, y=0.04, z=0.08),
            lifetime=Duration(seconds=1).to_msg(),
        )
        self._arrow.header.frame_id = base_frame

    def publish(self, gaze: Gaze) -> None:
        """Point the arrow along the gaze, in the colour of its regime."""
        if not self._publisher.get_subscription_count():
            return
        right, down, forward = rotation(gaze.pan, gaze.tilt)[:, 2].tolist()
        x, y, z = self._points.camera_position().tolist()
        self._arrow.points = [Point(x=x, y=y, z=z), Point(x=x + forward, y=y - right, z=z - down)]
        self._arrow.color = _HOLDING if gaze.mode is Mode.HOLDING else _COLOURS[gaze.regime]
        self._publisher.publish(self._arrow)
