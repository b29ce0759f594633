"""A bag's camera as a recording, with the intrinsics and the head's pose at each frame."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Collection, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from ..geometry.camera import Camera
from ..geometry.joints import JointParameters
from ..geometry.view import Angles
from ..signals import SECOND, Frame
from .decode import Decoder
from .salvage import Message, Topic
from .source import DamageError, Recording, Warn
from .storage import Storage, unpacked
from .streams import JointReader, Timeline, read_camera, stamp_of

IMAGE = 'sensor_msgs/msg/Image'
COMPRESSED_IMAGE = 'sensor_msgs/msg/CompressedImage'
CAMERA_INFO = 'sensor_msgs/msg/CameraInfo'
JOINT_STATE = 'sensor_msgs/msg/JointState'

_PATIENCE = SECOND * 12 // 10  # some heads report only once a second
_MAX_WAITING = 120  # frames
_KEPT_JOINTS = 4000  # samples: a few seconds of the fastest drivers


@cache
def message_types(ros1: bool = False) -> Any:
    """rosbags' standard types. The four that are read are the same in every distribution."""
    from rosbags.typesys import Stores, get_typestore

    return get_typestore(Stores.ROS1_NOETIC if ros1 else Stores.ROS2_HUMBLE)


class Bag(Recording):
    """The frames of one image topic."""

    def __init__(self, path: Path, topic: str | None, joints: JointParameters, warn: Warn) -> None:
        super().__init__(path, warn)
        self._storage = Storage(path)
        self._joints = joints
        self._images = self._choose_images(topic)
        self.topic, self.count = self._images.name, self._storage.counts[self._images]
        topics = self._storage.counts
        self._infos = _camera_info_topics(self.topic, topics)
        self._states = _joint_state_topics(self.topic, topics)

    def _choose_images(self, name: str | None) -> Topic:
        counts = self._storage.counts
        images = sorted(topic for topic in counts if topic.kind in (IMAGE, COMPRESSED_IMAGE))
        if not images:
            if self._storage.damage:
                raise DamageError(f'{self.path} has no readable image: {self._storage.damage}')
            found = ', '.join(f'{topic.name} ({topic.kind})' for topic in sorted(counts))
            raise InputError(f'{self.path} has no images; it has {found or "no messages"}')
        listed = ', '.join(topic.name for topic in images)
        if name:
            for wanted in name.strip('/'), f'{name.strip("/")}/compressed':
                for topic in images:
                    if topic.name.strip('/') == wanted:
                        return topic
            raise InputError(f'{self.path} has no images on {name}; it has them on {listed}')
        if len(images) > 1:
            raise InputError(f'{self.path} has several image topics; choose one of {listed}')
        return images[0]

    def _read(self) -> Iterator[Frame | InputError]:
        joiner = _Joiner(self._joints, bool(self._infos), bool(self._states), self._warn)
        try:
            for message in self._storage.messages({self._images, *self._infos, *self._states}):
                joiner.add(message)
                yield from joiner.frames(message.time)
        except DamageError:
            yield from joiner.frames(None)
            raise
        yield from joiner.frames(None)


def _namespace(name: str) -> list[str]:
    return name.strip('/').split('/')[:-1]


def _camera_info_topics(images: str, topics: Collection[Topic]) -> list[Topic]:
    """The image's sibling, as image_transport finds it; else a lone camera's only CameraInfo."""
    home = _namespace(re.sub(r'/compressed(Depth)?$', '', images))
    infos = [topic for topic in topics if topic.kind == CAMERA_INFO]
    siblings = [topic for topic in infos if _namespace(topic.name) == home]
    named = [topic for topic in siblings if topic.name.endswith('camera_info')]
    alone = sum(topic.kind in (IMAGE, COMPRESSED_IMAGE) for topic in topics) == 1
    found = named or siblings or (infos if alone else [])
    return found if len(found) == 1 else []


def _joint_state_topics(images: str, topics: Collection[Topic]) -> list[Topic]:
    """Those that share most of the image's namespace, so that two heads are not mixed."""
    states = [topic for topic in topics if topic.kind == JOINT_STATE]
    # Some drivers take their commands as JointState too.
    states = [topic for topic in states if topic.name.split('/')[-1] == 'joint_states'] or [
        topic for topic in states if not re.search('cmd|command|goal|target', topic.name)
    ]

    def shared(topic: Topic) -> int:
        own = _namespace(topic.name)
        return max(n for n in range(len(own) + 1) if own[:n] == _namespace(images)[:n])

    return [topic for topic in states if shared(topic) == max(map(shared, states))]


class _Waiting(NamedTuple):
    content: Any  # an image message, or why it could not be read
    stamp: int
    arrival: int


class _Joiner:
    """Holds each image until the joints after it and the first CameraInfo have been read."""

    def __init__(self, joints: JointParameters, infos: bool, states: bool, warn: Warn) -> None:
        self._decoder, self._timeline = Decoder(), Timeline(warn)
        # Signs and offsets are applied last, as the nodes do, or the two would round differently.
        self._reader = JointReader(JointParameters(joints.joint_names))
        self._warn, self._joints = warn, joints
        self._expects_info, self._expects_joints = infos, states
        self._camera: Camera | None = None
        self._waiting: deque[_Waiting] = deque()
        self._untimed: deque[tuple[int, int, Angles]] = deque(maxlen=_KEPT_JOINTS)
        self._poses: deque[tuple[int, Angles]] = deque(maxlen=_KEPT_JOINTS)
        self._other_joints: set[str] = set()
        self._started = False

    def add(self, message: Message) -> None:
        topic, is_image = message.topic, message.topic.kind in (IMAGE, COMPRESSED_IMAGE)
        types = message_types(topic.ros1)
        deserialize = types.deserialize_ros1 if topic.ros1 else types.deserialize_cdr
        try:
            content = deserialize(unpacked(topic, message.data), topic.kind)
        except Exception:  # whatever bad bytes make of a generated parser
            if is_image:
                self._waiting.append(_Waiting(InputError('the message is malformed'), 0, 0))
            return
        if is_image:
            stamp = self._timeline.frame(stamp_of(content), message.time)
            self._waiting.append(_Waiting(content, stamp, message.time))
            self._started = True
        elif topic.kind == CAMERA_INFO:
            self._camera, self._expects_info = read_camera(content), False
        elif angles := self._reader.read(content):
            self._untimed.append((stamp_of(content), message.time, angles))
            self._expects_joints = True
        elif not self._poses:
            self._other_joints.update(content.name)
        while self._started and self._untimed:
            self._place(*self._untimed.popleft())

    def _place(self, stamp: int, arrival: int, angles: Angles) -> None:
        time = self._timeline.joints(stamp, arrival)
        assert time is not None
        poses = self._poses
        if poses and time < poses[-1][0] - _PATIENCE // 10:
            poses.clear()  # the clock was set back
        if not poses or time > poses[-1][0]:
            poses.append((time, angles))

    def frames(self, now: int | None) -> Iterator[Frame | InputError]:
        """The frames that need wait no longer at a time of recording; all of them at the end."""
        while self._waiting:
            content, stamp, arrival = self._waiting[0]
            if not isinstance(content, InputError):
                posed = self._poses and self._poses[-1][0] >= stamp
                if self._expects_info or (self._expects_joints and not posed):
                    patient = now is not None and now - arrival < _PATIENCE
                    if patient and len(self._waiting) < _MAX_WAITING:
                        return
                    self._expects_info = self._expects_joints = False
            self._waiting.popleft()
            yield content if isinstance(content, InputError) else self._frame(content, stamp)
        if now is None and self._other_joints and not self._poses:
            wanted, found = self._joints.joint_names, sorted(self._other_joints)
            self._warn(
                f'the joints {" and ".join(wanted)} are not in the bag, so the camera counts as '
                f'fixed: set joint_names from {", ".join(found)}'
            )

    def _frame(self, content: Any, stamp: int) -> Frame | InputError:
        try:
            image = self._decoder.message(content)
        except InputError as error:
            return error
        pose = self._pose_at(stamp)
        return Frame(image, stamp, pose and self._joints.to_angles(pose), self._camera)

    def _pose_at(self, stamp: int) -> Angles | None:
        after = bisect_left(self._poses, stamp, key=lambda pose: pose[0])
        around = [self._poses[i] for i in (after - 1, after) if 0 <= i < len(self._poses)]
        close = [pose for pose in around if abs(pose[0] - stamp) <= _PATIENCE]
        if len(close) < 2:
            return close[0][1] if close else None
        (start, (pan, tilt)), (end, (next_pan, next_tilt)) = close
        left = (end - stamp) / (end - start)  # counted from the end, so that a match is exact
        return next_pan + left * (pan - next_pan), next_tilt + left * (tilt - next_tilt)
