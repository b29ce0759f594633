"""Frames as an MCAP bag."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Final

import cv2
import numpy as np

from ..errors import InputError
from ..files import replacing
from ..signals import SECOND, Frame
from .bag import message_types
from .libraries import require
from .topics import COMPRESSED_IMAGE, IMAGE

_METADATA_VERSION: Final = 8  # from 9 on, Humble cannot parse the QoS field


class BagWriter:
    """Writes frames to one topic, stamped and recorded at their own times."""

    def __init__(self, writer: Any, topic: str, jpeg: bool) -> None:
        self.topic = f'{topic}/compressed' if jpeg else topic
        self.count = 0
        self._writer, self._store = writer, message_types()
        self._kind = COMPRESSED_IMAGE if jpeg else IMAGE
        self._connection = writer.add_connection(self.topic, self._kind, typestore=self._store)

    def add(self, frame: Frame) -> None:
        """Append a frame."""
        types, image = self._store.types, frame.image
        stamp = types['builtin_interfaces/msg/Time'](*divmod(frame.stamp, SECOND))
        header = types['std_msgs/msg/Header'](stamp, 'camera')
        encoding = 'mono8' if image.ndim == 2 else 'bgr8'
        if self._kind == IMAGE:
            data = np.ravel(image)
            fields = *image.shape[:2], encoding, 0, len(data) // len(image), data
        else:
            fields = (
                f'{encoding}; jpeg compressed {encoding}',
                cv2.imencode('.jpg', image)[1].ravel(),
            )
        message = self._store.serialize_cdr(types[self._kind](header, *fields), self._kind)
        self._writer.write(self._connection, frame.stamp, message)
        self.count += 1


@contextmanager
def writing_bag(path: Path, topic: str, jpeg: bool) -> Iterator[BagWriter]:
    """A bag folder, or a bare file if `path` ends in .mcap, that appears only once it is whole."""
    require('rosbags', 'a bag')
    from rosbags.rosbag2 import StoragePlugin, Writer

    topic = '/' + topic.strip('/')
    if not re.fullmatch(r'(/[A-Za-z_]\w*)+', topic, re.ASCII):
        raise InputError(f'{topic!r} is not a valid topic name')
    if path.suffix in ('.bag', '.db3'):
        raise InputError(f'{path} would be MCAP under another suffix: use .mcap, or none')
    if path.exists():
        raise InputError(f'{path} exists already, and a bag is never overwritten')
    with replacing(path) as draft:
        folder = draft.with_name('bag') if path.suffix == '.mcap' else draft
        with Writer(folder, version=_METADATA_VERSION, storage_plugin=StoragePlugin.MCAP) as writer:
            yield BagWriter(writer, topic, jpeg)
        if folder != draft:
            next(folder.glob('*.mcap')).rename(draft)
