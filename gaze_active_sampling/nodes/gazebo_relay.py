"""The `gazebo_relay` executable: ros_gz_bridge's job for this head, where that bridge is absent.

ROS and Gazebo each have a Python of their own, so Gazebo's half runs as a child process.
"""

from __future__ import annotations

import os
import pickle
import subprocess
import threading
from array import array
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import yaml
from ament_index_python import get_package_share_path
from builtin_interfaces.msg import Time
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image, JointState
from std_msgs.msg import Float64, Header

from ..parameters import Parameters, parameter
from ..sim.gazebo import Gazebo
from .support import spinning
from .support.base import GazeNode

_TYPES = {
    'sensor_msgs/msg/Image': Image,
    'sensor_msgs/msg/CameraInfo': CameraInfo,
    'sensor_msgs/msg/JointState': JointState,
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
        entries = yaml.safe_load((share / 'config' / 'gazebo_bridge.yaml').read_text())
        self._outputs: dict[str, Any] = {}
        for entry in entries:
            topic = entry['ros_topic_name']
            if entry['direction'] == 'ROS_TO_GZ':
                self.listen(Float64, topic, partial(self._command, topic), 1)
            else:
                self._outputs[topic] = self.output(_TYPES[entry['ros_type_name']], topic)
        script = Path(__file__).with_name('gazebo_relay_transport.py')
        self._child = subprocess.Popen(
            [gazebo.program('python'), '-I', script],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | gazebo.environment(),
            start_new_session=True,  # Ctrl-C is for the relay, which then closes the pipe
        )
        self._send(entries)
        self._reader = threading.Thread(target=self._publish_all, daemon=True)
        self._reader.start()

    @property
    def failed(self) -> bool:
        """Whether Gazebo's half ended by itself."""
        return bool(self._child.returncode)

    def destroy_node(self) -> None:
        """End Gazebo's half before the publishers go."""
        assert self._child.stdin
        with suppress(BrokenPipeError):
            self._child.stdin.close()
        self._reader.join()
        self._child.wait()
        super().destroy_node()

    def _command(self, topic: str, message: Float64) -> None:
        self._send((topic, message.data))

    def _send(self, value: Any) -> None:
        assert self._child.stdin
        with suppress(BrokenPipeError):
            pickle.dump(value, self._child.stdin, protocol=4)
            self._child.stdin.flush()

    def _publish_all(self) -> None:
        assert self._child.stdout
        with self._child.stdout as pipe, suppress(EOFError, pickle.UnpicklingError):
            while True:
                self._publish(*pickle.load(pipe))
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
        publisher.publish(publisher.msg_type(header=Header(stamp=stamp, frame_id=frame), **fields))


def main() -> int:
    """Relay until stopped."""
    node = GazeboRelay()
    spinning.spin(node)
    return int(node.failed)
