"""Which of a bag's topics are the camera's, its intrinsics and its head's joints."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from pathlib import Path

from ..errors import InputError
from .salvage import Topic

IMAGE = 'sensor_msgs/msg/Image'
COMPRESSED_IMAGE = 'sensor_msgs/msg/CompressedImage'
CAMERA_INFO = 'sensor_msgs/msg/CameraInfo'
JOINT_STATE = 'sensor_msgs/msg/JointState'
VIDEO_TYPES = {
    'foxglove_msgs/msg/CompressedVideo': (
        'builtin_interfaces/Time timestamp, string frame_id, uint8[] data, string format'
    ),
    'ffmpeg_image_transport_msgs/msg/FFMPEGPacket': (
        'std_msgs/Header header, int32 width, int32 height, string encoding, uint64 pts, '
        'uint8 flags, bool is_bigendian, uint8[] data'
    ),
}
IMAGE_KINDS = (IMAGE, COMPRESSED_IMAGE, *VIDEO_TYPES)

_TRANSPORTS = ('compressed', 'compressedDepth', 'ffmpeg', 'foxglove', 'h264', 'zstd')  # best first
# What image_proc makes of one camera's pictures, best first.
_PRODUCTS = ('image_raw', 'image_color', 'image_mono', 'image_rect_color', 'image_rect')
_OVERLAY = 'overlay'  # this package's own picture
_NEARLY_ALL = 0.9  # of the frames; a recorder often loses raw ones


def choose_images(bag: Path, counts: Mapping[Topic, int], name: str | None) -> Topic:
    """The named image topic, or the best one of the bag's only camera."""
    images = sorted(topic for topic in counts if topic.kind in IMAGE_KINDS)
    if not images:
        found = ', '.join(f'{topic.name} ({topic.kind})' for topic in sorted(counts))
        raise InputError(f'{bag} has no images; it has {found or "no messages"}')
    listed = ', '.join(topic.name for topic in images)
    if name:
        exact = [topic for topic in images if topic.name.strip('/') == name.strip('/')]
        images = exact or [topic for topic in images if _base(topic.name) == _base(name)]
        if not images:
            raise InputError(f'{bag} has no images on {name}; it has them on {listed}')
    else:
        images = _without_overlays(images)
        if len({_camera(topic.name) for topic in images}) > 1:
            raise InputError(f'{bag} has several cameras; choose one of {listed}')
    # Only this transport's own plugin can read its messages.
    images = [topic for topic in images if not topic.name.endswith('/zstd')] or images
    most = max(counts[topic] for topic in images)
    return min((topic for topic in images if counts[topic] >= _NEARLY_ALL * most), key=_rank)


def camera_info_topics(images: str, topics: Collection[Topic]) -> list[Topic]:
    """The image's sibling, as image_transport finds it; else a lone camera's only CameraInfo."""
    infos = [topic for topic in topics if topic.kind == CAMERA_INFO]
    siblings = [topic for topic in infos if _namespace(topic.name) == _base(images)[:-1]]
    named = [topic for topic in siblings if topic.name.endswith('camera_info')]
    pictures = _without_overlays([topic for topic in topics if topic.kind in IMAGE_KINDS])
    alone = {_camera(topic.name) for topic in pictures} == {_camera(images)}
    found = named or siblings or (infos if alone else [])
    return found if len(found) == 1 else []


def joint_state_topics(images: str, topics: Collection[Topic]) -> list[Topic]:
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


def _words(name: str) -> tuple[str, ...]:
    return tuple(name.strip('/').split('/'))


def _namespace(name: str) -> tuple[str, ...]:
    return _words(name)[:-1]


def _base(name: str) -> tuple[str, ...]:
    """A topic's name without its transport."""
    words = _words(name)
    return words[:-1] if len(words) > 1 and words[-1] in _TRANSPORTS else words


def _camera(name: str) -> tuple[str, ...]:
    """What all the topics of one camera's pictures have in common."""
    base = _base(name)
    return (*base[:-1], _PRODUCTS[0]) if base[-1] in _PRODUCTS else base


def _without_overlays(images: list[Topic]) -> list[Topic]:
    return [topic for topic in images if _base(topic.name)[-1] != _OVERLAY] or images


def _rank(topic: Topic) -> tuple[int, ...]:
    places = (_base(topic.name)[-1], _PRODUCTS), (_words(topic.name)[-1], _TRANSPORTS)
    return tuple(order.index(word) if word in order else -1 for word, order in places)
