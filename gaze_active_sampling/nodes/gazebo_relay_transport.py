"""Gazebo's half of `gazebo_relay`: a script for Gazebo's own Python, which has no ROS.

The relay sends the bridge's entries on stdin and then (topic, number) pairs; this sends back
(topic, stamp, frame, fields) on stdout. Both are plain values, pickled. It ends with its stdin.
A number for a world's control service, in place of a topic, runs a paused world for so many steps.
"""

from __future__ import annotations

import os
import pickle
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, BinaryIO

from gz.msgs.boolean_pb2 import Boolean
from gz.msgs.camera_info_pb2 import CameraInfo
from gz.msgs.clock_pb2 import Clock
from gz.msgs.double_pb2 import Double
from gz.msgs.image_pb2 import Image, PixelFormatType
from gz.msgs.model_pb2 import Model
from gz.msgs.odometry_pb2 import Odometry
from gz.msgs.world_control_pb2 import WorldControl
from gz.transport import Node

_ENCODINGS = {'L_INT8': 'mono8', 'L_INT16': 'mono16', 'RGB_INT8': 'rgb8', 'BGR_INT8': 'bgr8'}


def _image(image: Image) -> dict[str, Any]:
    name = PixelFormatType.Name(image.pixel_format_type)
    size = {'width': image.width, 'height': image.height, 'step': image.step}
    return {**size, 'encoding': _ENCODINGS.get(name, name), 'data': image.data}


def _camera_info(info: CameraInfo) -> dict[str, Any]:
    return {
        'width': info.width,
        'height': info.height,
        'distortion_model': info.distortion.DistortionModelType.Name(info.distortion.model).lower(),
        'd': list(info.distortion.k),
        'k': list(info.intrinsics.k),
        'r': list(info.rectification_matrix),
        'p': list(info.projection.p),
    }


def _joints(model: Model) -> dict[str, Any]:
    return {
        'name': [joint.name for joint in model.joint],
        'position': [joint.axis1.position for joint in model.joint],
        'velocity': [joint.axis1.velocity for joint in model.joint],
    }


def _odometry(odometry: Odometry) -> dict[str, Any]:
    def parts(value: Any, names: str = 'xyz') -> dict[str, float]:
        return {name: getattr(value, name) for name in names}

    pose, twist = odometry.pose, odometry.twist
    place = {'position': parts(pose.position), 'orientation': parts(pose.orientation, 'xyzw')}
    return {
        'child_frame_id': _label(odometry, 'child_frame_id'),
        'pose': {'pose': place},
        'twist': {'twist': {'linear': parts(twist.linear), 'angular': parts(twist.angular)}},
    }


def _label(message: Any, key: str) -> str:
    return next((item.value[0] for item in message.header.data if item.key == key), '')


_READERS: dict[str, tuple[type, Callable[[Any], dict[str, Any]]]] = {
    'gz.msgs.Image': (Image, _image),
    'gz.msgs.CameraInfo': (CameraInfo, _camera_info),
    'gz.msgs.Model': (Model, _joints),
    'gz.msgs.Odometry': (Odometry, _odometry),
    'gz.msgs.Clock': (Clock, lambda clock: {}),
}


def relay(from_ros: BinaryIO, to_ros: BinaryIO) -> None:
    """Carry the topics until `from_ros` closes."""
    node, lock, publishers = Node(), threading.Lock(), {}

    def forward(topic: str, read: Callable[[Any], dict[str, Any]], message: Any) -> None:
        stamp = message.sim if isinstance(message, Clock) else message.header.stamp
        frame = _label(message, 'frame_id')
        with lock, suppress(BrokenPipeError):
            pickle.dump((topic, (stamp.sec, stamp.nsec), frame, read(message)), to_ros, protocol=4)
            to_ros.flush()

    for entry in pickle.load(from_ros):
        ros_topic, gz_topic = entry['ros_topic_name'], entry['gz_topic_name']
        if entry['direction'] == 'ROS_TO_GZ':
            publishers[ros_topic] = node.advertise(gz_topic, Double)
        else:
            kind, read = _READERS[entry['gz_type_name']]
            node.subscribe(kind, gz_topic, partial(forward, ros_topic, read))
    with suppress(EOFError):
        while True:
            topic, value = pickle.load(from_ros)
            if topic in publishers:
                publishers[topic].publish(Double(data=value))
            else:
                steps = WorldControl(pause=True, multi_step=value)
                while topic not in node.service_list():
                    time.sleep(0.1)
                # The answer is not awaited: it would queue behind a callback, and that behind us.
                node.request(topic, steps, WorldControl, Boolean, 1)
    # Destroying the node deadlocks with a callback that is waiting for the interpreter.
    os._exit(0)


if __name__ == '__main__':
    # gz-transport prints to stdout, so the pipe moves to a descriptor of its own.
    pipe = os.fdopen(os.dup(1), 'wb')
    os.dup2(2, 1)
    relay(sys.stdin.buffer, pipe)
