"""A bag's camera as a recording, with the intrinsics and the head's pose at each frame."""

from __future__ import annotations

from bisect import bisect_left
from collections import deque
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import InputError
from ..geometry.joints import JointFilter, JointParameters
from ..geometry.view import Angles
from ..signals import SECOND, Frame
from .decode import Decoder
from .intrinsics import Intrinsics
from .packets import PacketDecoder
from .salvage import Message, Topic
from .source import DamageError, Recording, Warn
from .storage import Storage, unpacked
from .streams import JointReader, Timeline, stamp_of
from .topics import (
    CAMERA_INFO,
    IMAGE_KINDS,
    VIDEO_TYPES,
    camera_info_topics,
    choose_images,
    joint_state_topics,
)

_PATIENCE = SECOND * 12 // 10  # some heads report only once a second
_MAX_WAITING = 120  # frames
_KEPT_JOINTS = 4000  # samples: a few seconds of the fastest drivers


@cache
def message_types(ros1: bool = False) -> Any:
    """The types that are read. They are the same in every distribution."""
    from rosbags.typesys import Stores, get_types_from_msg, get_typestore

    store = get_typestore(Stores.ROS1_NOETIC if ros1 else Stores.ROS2_HUMBLE)
    for name, fields in VIDEO_TYPES.items():
        store.register(get_types_from_msg(fields.replace(', ', '\n'), name))
    return store


class Bag(Recording):
    """The frames of one image topic."""

    def __init__(self, path: Path, topic: str | None, joints: JointParameters, warn: Warn) -> None:
        super().__init__(path, warn)
        self._storage = Storage(path)
        self._joints = joints
        topics, damage = self._storage.counts, self._storage.damage
        if damage and not any(topic.kind in IMAGE_KINDS for topic in topics):
            raise DamageError(f'{path} has no readable image: {damage}')
        self._images = choose_images(path, topics, topic)
        self.topic, self.count = self._images.name, topics[self._images]
        self._infos = camera_info_topics(self.topic, topics)
        self._states = joint_state_topics(self.topic, topics)

    def _read(self) -> Iterator[Frame | InputError]:
        joiner = _Joiner(
            self._images, self._joints, bool(self._infos), bool(self._states), self._warn
        )
        try:
            for message in self._storage.messages({self._images, *self._infos, *self._states}):
                joiner.add(message)
                yield from joiner.frames(message.time)
        except DamageError:
            yield from joiner.frames(None)
            raise
        yield from joiner.frames(None)


class _Waiting(NamedTuple):
    content: Any  # an image message, or why it could not be read
    stamp: int
    arrival: int


class _Joiner:
    """Holds each image until the joints after it and the first CameraInfo have been read."""

    def __init__(
        self, images: Topic, joints: JointParameters, infos: bool, states: bool, warn: Warn
    ) -> None:
        self._decoder, self._timeline = Decoder(), Timeline(warn)
        # Signs and offsets are applied last, as the nodes do, or the two would round differently.
        raw = JointParameters(joints.joint_names)
        self._reader, self._filter = JointReader(raw), JointFilter(raw)
        self._doubts: set[str] = set()
        self._warn, self._joints = warn, joints
        self._expects_info, self._expects_joints = infos, states
        self._intrinsics, self._packets = Intrinsics(images.name, warn), PacketDecoder()
        self._info: Any = None
        self._arrival = 0  # of the latest image message
        self._waiting: deque[_Waiting] = deque()
        self._untimed: deque[tuple[int, int, Angles]] = deque(maxlen=_KEPT_JOINTS)
        self._poses: deque[tuple[int, Angles]] = deque(maxlen=_KEPT_JOINTS)
        self._other_joints: set[str] = set()
        self._started = False

    def add(self, message: Message) -> None:
        topic, is_image = message.topic, message.topic.kind in IMAGE_KINDS
        types = message_types(topic.ros1)
        deserialize = types.deserialize_ros1 if topic.ros1 else types.deserialize_cdr
        try:
            content = deserialize(unpacked(topic, message.data), topic.kind)
        except Exception as error:  # whatever bad bytes make of a generated parser
            if is_image:
                cause = str(error) if isinstance(error, InputError) else 'the message is malformed'
                self._hold([InputError(cause)])
            return
        if is_image:
            self._arrival = message.time
            self._hold(self._packets.images(content))
        elif topic.kind == CAMERA_INFO:
            self._info, self._expects_info = content, False
        elif angles := self._reader.read(content):
            self._untimed.append((stamp_of(content), message.time, angles))
            self._expects_joints = True
        elif not self._poses:
            self._other_joints.update(content.name)
        while self._started and self._untimed:
            self._place(*self._untimed.popleft())

    def _hold(self, images: list[Any]) -> None:
        for image in images:
            if isinstance(image, InputError):
                self._waiting.append(_Waiting(image, 0, 0))
            else:
                stamp = self._timeline.frame(stamp_of(image), self._arrival)
                self._waiting.append(_Waiting(image, stamp, self._arrival))
                self._started = True

    def _place(self, stamp: int, arrival: int, angles: Angles) -> None:
        time = self._timeline.joints(stamp, arrival)
        assert time is not None
        poses = self._poses
        if poses and time < poses[-1][0] - _PATIENCE // 10:
            poses.clear()  # the clock was set back
            self._filter.reset()
        if poses and time <= poses[-1][0]:
            return
        # Before interpolating, which would turn a wrap or a glitch into a sweep.
        if believed := self._filter.believe(time, angles):
            poses.append((time, believed))
        elif (problem := str(self._filter.problem)).rpartition(', ')[2] not in self._doubts:
            self._doubts.add(problem.rpartition(', ')[2])
            self._warn(f'{problem}; such readings are left out')

    def frames(self, now: int | None) -> Iterator[Frame | InputError]:
        """The frames that need wait no longer at a time of recording; all of them at the end."""
        if now is None:
            self._hold(self._packets.flush())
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
        camera = self._intrinsics.camera(self._info, image)
        angles = pose and self._joints.to_angles(pose)
        return Frame(image, stamp, angles, camera, self._decoder.unknown)

    def _pose_at(self, stamp: int) -> Angles | None:
        after = bisect_left(self._poses, stamp, key=lambda pose: pose[0])
        around = [self._poses[i] for i in (after - 1, after) if 0 <= i < len(self._poses)]
        close = [pose for pose in around if abs(pose[0] - stamp) <= _PATIENCE]
        if len(close) < 2:
            return close[0][1] if close else None
        (start, (pan, tilt)), (end, (next_pan, next_tilt)) = close
        left = (end - stamp) / (end - start)  # counted from the end, so that a match is exact
        return next_pan + left * (pan - next_pan), next_tilt + left * (tilt - next_tilt)
