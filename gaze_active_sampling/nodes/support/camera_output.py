"""Frames published as a camera and a head would publish them."""

from __future__ import annotations

from collections.abc import Callable

import cv2
import numpy as np
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, JointState
from std_msgs.msg import Header

from ... import msg
from ...geometry.camera import Camera
from ...geometry.view import Angles
from ...signals import SECOND, Frame
from .base import GazeNode
from .camera_input import image_topic
from .convert import image_message
from .inputs import profile

FRAME_ID = 'camera_optical_frame'


def header_at(stamp: int) -> Header:
    """The header of the camera's messages at a time in nanoseconds."""
    header = Header(frame_id=FRAME_ID)
    header.stamp.sec, header.stamp.nanosec = divmod(stamp, SECOND)
    return header


def camera_info(camera: Camera | None, header: Header) -> CameraInfo:
    """Intrinsics as a message; all zero for a camera that is not calibrated."""
    info = CameraInfo(header=header)
    if camera:
        info.width, info.height = camera.width, camera.height
        info.distortion_model = 'equidistant' if camera.fisheye else 'plumb_bob'
        if len(camera.distortion) > 5:
            info.distortion_model = 'rational_polynomial'
        info.d = camera.distortion or (0.0,) * 5
        info.k, info.r = camera.matrix.ravel(), np.eye(3).ravel()
        info.p = np.column_stack([camera.matrix, np.zeros(3)]).ravel()
    return info


class CameraOutput:
    """Publishes `image_raw`, `camera_info` and `joint_states`.

    In lock step every frame has all three, and `on_gaze` gets the gaze that answers it.
    """

    def __init__(
        self,
        node: GazeNode,
        joint_names: tuple[str, str],
        on_gaze: Callable[[msg.Gaze], object],
        reliable: bool = True,
    ) -> None:
        self._lockstep, self._names, self._on_gaze = node.lockstep, list(joint_names), on_gaze
        self._unanswered: Header | None = None
        qos = profile(1, kept=True) if node.lockstep else profile(5, reliable)
        # Discovery keeps this order: whoever hears a frame knows to wait for the other two.
        self._joints = node.create_publisher(JointState, 'joint_states', qos)
        self._info = node.create_publisher(CameraInfo, 'camera_info', qos)
        self._kind, topic = image_topic(node)
        self._images = node.create_publisher(self._kind, topic, qos)
        if node.lockstep:
            node.listen_to_stage(msg.Gaze, 'gaze', self._take_gaze, main=True)

    @property
    def watched(self) -> bool:
        """Whether anything subscribes to the frames."""
        return self._images.get_subscription_count() > 0

    def publish(self, frame: Frame) -> None:
        """Send a frame. Its `joints` are the driver's own values."""
        header = self._unanswered = header_at(frame.stamp)
        if frame.joints is not None or self._lockstep:
            self.publish_joints(frame.joints, header)
        self._info.publish(camera_info(frame.camera, header))
        if self._kind is Image:
            self._images.publish(image_message(frame.image, header))
        else:
            message = CompressedImage(header=header, format='png' if self._lockstep else 'jpeg')
            message.data.frombytes(cv2.imencode(f'.{message.format}', frame.image)[1].tobytes())
            self._images.publish(message)

    def publish_joints(self, joints: Angles | None, header: Header) -> None:
        """Send joint values; None sends a message without any."""
        message = JointState(header=header)
        if joints is not None:
            message.name, message.position = self._names, [float(value) for value in joints]
        self._joints.publish(message)

    def _take_gaze(self, gaze: msg.Gaze) -> None:
        if gaze.header == self._unanswered:
            self._unanswered = None
            self._on_gaze(gaze)
