"""A camera's and a head's topics as frames and joint angles on one clock."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from typing import Any

from sensor_msgs.msg import CameraInfo, CompressedImage, Image, JointState
from std_msgs.msg import Header

from ...errors import InputError
from ...geometry.joints import JointParameters
from ...geometry.view import Angles
from ...media.decode import Decoder
from ...media.intrinsics import Intrinsics
from ...media.libraries import require
from ...media.packets import PacketDecoder
from ...media.streams import JointReader, Timeline, stamp_of
from ...signals import SECOND, Frame
from .base import GazeNode
from .inputs import FRAME_DEPTH, LOCKSTEP_DEPTH, Input, StampQueue
from .parameters import TransportParameters

_PATIENCE = 5 * SECOND  # longer than discovery takes
_VIDEO_TRANSPORTS = {
    'ffmpeg': ('ffmpeg_image_transport_msgs', 'FFMPEGPacket'),
    'foxglove': ('foxglove_msgs', 'CompressedVideo'),
}


def image_topic(node: GazeNode) -> tuple[type, str]:
    """Declare `image_transport`; the type and name of the topic that frames travel on."""
    transport = node.declare(TransportParameters).image_transport
    if transport == 'raw':
        return Image, 'image_raw'
    kind = CompressedImage if transport == 'compressed' else _video_type(transport)
    # Resolved first, so that remapping `image_raw` moves this topic too.
    return kind, f'{node.resolve_topic_name("image_raw")}/{transport}'


def _video_type(transport: str) -> Any:
    package, name = _VIDEO_TRANSPORTS[transport]
    require('av', f'image_transport {transport}')
    try:
        return getattr(import_module(f'{package}.msg'), name)
    except ImportError:
        raise InputError(
            f'image_transport {transport} needs the ROS package {package}: run '
            f'sudo apt install ros-$ROS_DISTRO-{package.replace("_", "-")}'
        ) from None


def listen_to_images(
    node: GazeNode, topic: tuple[type, str], callback: Callable[[Any], object], main: bool = True
) -> Input:
    """Subscribe to frames on the topic that `image_topic` gave. Video arrives decoded."""
    packets = PacketDecoder(Header)

    def take(message: Any) -> None:
        images = packets.images(message)
        if packets.codec:
            source.skips = False  # a picture of a video builds on those before it
        for image in images:
            if isinstance(image, InputError):
                node.health.refuse(f'{source.topic}: {image}')
            else:
                callback(image)

    source = node.listen(*topic, take, FRAME_DEPTH, main=main, latched=node.lockstep)
    return source


class CameraInput:
    """Calls `on_frame(frame, header)` and `on_joints(stamp, angles)` as messages arrive."""

    def __init__(
        self,
        node: GazeNode,
        joints: JointParameters,
        on_frame: Callable[[Frame, Any], object],
        on_joints: Callable[[int, Angles], object],
    ) -> None:
        self._on_frame, self._on_joints = on_frame, on_joints
        self._decoder, self._reader = Decoder(), JointReader(joints)
        self._timeline = Timeline(lambda text: node.get_logger().warning(text))
        self._info: CameraInfo | None = None
        self._intrinsics = Intrinsics(
            node.resolve_topic_name('image_raw'), lambda text: node.get_logger().warning(text)
        )
        self.joints = node.listen(
            JointState, 'joint_states', self._take_joints, 50, latched=node.lockstep
        )
        self.info = node.listen(CameraInfo, 'camera_info', self._take_info, 1, latched=True)
        self.images = listen_to_images(node, image_topic(node), self._take_image)

    def _take_joints(self, message: JointState) -> None:
        if (angles := self._reader.read(message)) is not None:
            stamp = self._timeline.joints(stamp_of(message), self.joints.arrival)
            if stamp is not None:
                self._on_joints(stamp, angles)

    def _take_info(self, message: CameraInfo) -> None:
        self._info = message

    def _take_image(self, message: Any) -> None:
        image = self._decoder.message(message)
        stamp = self._timeline.frame(stamp_of(message), time.monotonic_ns())
        camera = self._intrinsics.camera(self._info, image)
        self._on_frame(Frame(image, stamp, None, camera, self._decoder.unknown), message.header)


class LockstepInput(CameraInput):
    """Holds each frame until it is `released`, and its joints and camera info have come.

    Those two must bear the frame's stamp. A topic without a publisher is not awaited, and one that
    fails to deliver is given up on; the last camera info then holds.
    """

    def __init__(
        self, node: GazeNode, joints: JointParameters, on_frame: Callable[[Frame, Any], object]
    ) -> None:
        self._node = node
        self._frames: deque[tuple[Frame, Any]] = deque(maxlen=LOCKSTEP_DEPTH)
        self._joint_queue, self._info_queue = StampQueue(), StampQueue()
        self._released = True
        self._given_up: set[str] = set()
        node.every(1.0, self._give_up)
        super().__init__(node, joints, on_frame, lambda *_: None)

    def release(self) -> None:
        """Let the next frame through."""
        self._released = True
        self._advance()

    def awaited(self) -> str:
        """The topic that has held up the next frame for over a second, if any."""
        late = self._frames and time.monotonic_ns() - self.images.arrival > SECOND
        return (self._missing() or 'gaze') if late else ''

    def _take_joints(self, message: JointState) -> None:
        self._joint_queue.add(message)
        self._advance()

    def _take_info(self, message: CameraInfo) -> None:
        super()._take_info(message)
        self._info_queue.add(message)
        self._advance()

    def _take_image(self, message: Any) -> None:
        image = self._decoder.message(message)
        frame = Frame(image, stamp_of(message), unknown=self._decoder.unknown)
        self._frames.append((frame, message))
        self._advance()

    def _advance(self) -> None:
        if not (self._frames and self._released) or self._missing():
            return
        frame, message = self._frames.popleft()
        joints, info = self._joint_queue.pop(message.header), self._info_queue.pop(message.header)
        angles = joints and self._reader.read(joints)
        camera = self._intrinsics.camera(info or self._info, frame.image)
        self._on_frame(replace(frame, joints=angles, camera=camera), message.header)
        self._released = False

    def _give_up(self) -> None:
        if self._frames and time.monotonic_ns() - self.images.arrival > _PATIENCE:
            while topic := self._missing():
                self._given_up.add(topic)
                self._node.get_logger().warning(f"{topic} lacks the frames' stamps: not awaited")
            self._advance()

    def _missing(self) -> str:
        header = self._frames[0][1].header
        for source, queue in (self.joints, self._joint_queue), (self.info, self._info_queue):
            awaited = source.topic not in self._given_up and not queue.has(header)
            if awaited and self._node.count_publishers(source.topic):
                return source.topic
        return ''
