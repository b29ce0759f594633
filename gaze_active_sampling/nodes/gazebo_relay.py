"""The `gazebo_relay` executable: ros_gz_bridge's job for this head, where that bridge is absent.

ROS and Gazebo each have a Python of their own, so Gazebo's half runs as a child process.
"""

from __future__ import annotations

import threading
from array import array
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from ament_index_python import get_package_share_path
from builtin_interfaces.msg import Time
from nav_msgs.msg import Odometry
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image, JointState
from std_msgs.msg import Float64, Header

from ..parameters import Parameters, parameter
from ..sim.gazebo import Gazebo
from .gazebo_link import GazeboLink, bridge_entries
from .support import spinning
from .support.base import GazeNode

_TYPES = {
    'sensor_msgs/msg/Image': Image,
    'sensor_msgs/msg/CameraInfo': CameraInfo,
    'sensor_msgs/msg/JointState': JointState,
    'nav_msgs/msg/Odometry': Odometry,
    'rosgraph_msgs/msg/Clock': Clock,
}


@dataclass(frozen=True)
class RelayParameters(Parameters):
    """Where Gazebo is."""

    gazebo_prefix: str = parameter('', 'The conda environment that holds gz-transport-python.')


class GazeboRelay(GazeNode):
    """Carries the topics of config/gazebo_bridge.yaml."""

    def __init__(self) -> None:
        super().__init__('gazebo_relay')
        share = get_package_share_path('gaze_active_sampling')
        gazebo = Gazebo(share / 'resource', Path(self.declare(RelayParameters).gazebo_prefix))
        entries = bridge_entries(share)
        self._outputs: dict[str, Any] = {}
        for entry in entries:
            topic = entry['ros_topic_name']
            if entry['direction'] == 'ROS_TO_GZ':
                self.listen(Float64, topic, partial(self._command, topic), 1)
            else:
                self._outputs[topic] = self.output(_TYPES[entry['ros_type_name']], topic)
        self._link = GazeboLink(gazebo, entries)
        self._reader = threading.Thread(target=self._publish_all, daemon=True)
        self._reader.start()

    @property
    def failed(self) -> bool:
        """Whether Gazebo's half ended by itself."""
        return self._link.failed

    def close(self) -> None:
        """End Gazebo's half before the publishers go."""
        self._link.close()
        self._reader.join()

    def _command(self, topic: str, message: Float64) -> None:
        self._link.send(topic, message.data)

    def _publish_all(self) -> None:
        for message in self._link:
            self._publish(*message)
        spinning.stop()

    def _publish(self, topic: str, when: tuple[int, int], frame: str, fields: dict) -> None:
        publisher = self._outputs[topic]
        if not publisher.get_subscription_count():
            return
        stamp = Time(sec=when[0], nanosec=when[1])
        if publisher.msg_type is Clock:
            publisher.publish(Clock(clock=stamp))
            return
        if 'data' in fields:
            fields['data'] = array('B', fields['data'])
        message = publisher.msg_type(header=Header(stamp=stamp, frame_id=frame))
        _fill(message, fields)
        publisher.publish(message)


def _fill(message: Any, fields: dict[str, Any]) -> None:
    for name, value in fields.items():
        if isinstance(value, dict):
            _fill(getattr(message, name), value)
        else:
            setattr(message, name, value)


def main() -> int:
    """Relay until stopped."""
    node = GazeboRelay()
    spinning.spin(node)
    return int(node.failed)
