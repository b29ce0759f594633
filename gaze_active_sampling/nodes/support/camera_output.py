"""Frames published as a camera and a head would publish them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import cv2
import numpy as np
from sensor_msgs.msg import CameraInfo, CompressedImage, Image, JointState
from std_msgs.msg import Header

from ... import msg
from ...errors import InputError
from ...geometry.camera import Camera
from ...geometry.view import Angles
from ...media.intrinsics import is_centred
from ...media.packets import PacketEncoder
from ...signals import SECOND, Frame
from .base import GazeNode
from .camera_input import image_topic
from .convert import image_message
from .inputs import profile

FRAME_ID = 'camera_optical_frame'


def header_at(stamp: int) -> Header:
    """The header of the camera's messages at a time in nanoseconds."""
    header = Header(frame_id=FRAME_ID)
    header.stamp.sec, header.stamp.nanosec = divmod(int(stamp), SECOND)
    return header


def camera_info(camera: Camera | None, header: Header) -> CameraInfo:
    """Intrinsics as a message; all zero for a camera that is not calibrated."""
    info = CameraInfo(header=header)
    if camera:
        info.width, info.height = int(camera.width), int(camera.height)
        if not is_centred(camera):  # a part of a larger sensor, and not a K for another size
            info.roi.width, info.roi.height = info.width, info.height
            info.width, info.height = 2 * info.width, 2 * info.height
        info.distortion_model = 'equidistant' if camera.fisheye else 'plumb_bob'
        if len(camera.distortion) > 5:
            info.distortion_model = 'rational_polynomial'
        info.d = [float(value) for value in camera.distortion] or [0.0] * 5
        info.k, info.r = camera.matrix.ravel(), np.eye(3).ravel()
        info.p = np.column_stack([camera.matrix, np.zeros(3)]).ravel()
    return info


def _compressed(pixels: np.ndarray, header: Header, codec: str, label: str) -> CompressedImage:
    message = CompressedImage(header=header, format=label)
    message.data.frombytes(cv2.imencode(f'.{codec}', pixels)[1].tobytes())
    return message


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
        self._encoder = None if self._kind in (Image, CompressedImage) else PacketEncoder()
        self._packets = 0
        if self._encoder and node.lockstep:
            raise InputError(
                'lock step needs every pixel: set image_transport to raw or compressed'
            )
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
        if self._encoder:
            self._images.publish(self._video_message(self._encoder, frame.image, header))
        elif frame.unknown is not None and frame.image.ndim == 2:
            self._images.publish(self._message_with_holes(frame.image, frame.unknown, header))
        elif self._kind is Image:
            self._images.publish(image_message(frame.image, header))
        else:
            codec = 'png' if self._lockstep else 'jpeg'
            self._images.publish(_compressed(frame.image, header, codec, codec))

    def _message_with_holes(self, image: np.ndarray, unknown: np.ndarray, header: Header) -> Any:
        """As a depth camera would send it: 16 bits, with 0 for no value."""
        pixels = np.where(unknown, 0, image).astype('<u2')
        if self._kind is CompressedImage:
            return _compressed(pixels, header, 'png', '16UC1; png compressed ')
        message = image_message(pixels.view(np.uint8), header)
        message.width, message.encoding = image.shape[1], '16UC1'
        return message

    def _video_message(self, encoder: PacketEncoder, image: np.ndarray, header: Header) -> Any:
        data, key_frame = encoder.packet(image)
        message = self._kind()
        if hasattr(message, 'timestamp'):
            message.timestamp, message.frame_id, message.format = header.stamp, FRAME_ID, 'h264'
        else:
            message.header, message.encoding = header, 'h264'
            message.height, message.width = image.shape[:2]
            message.pts, message.flags = self._packets, int(key_frame)
        self._packets += 1
        message.data.frombytes(data)
        return message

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
