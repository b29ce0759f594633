"""A bag's files as one stream of serialized messages."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ..errors import InputError
from .compression import cap_rosbags, unpack, unpack_file
from .libraries import require
from .salvage import Message, Topic, needs_scan, scan
from .source import DamageError, files_in

BAG_SUFFIXES = ('.mcap', '.db3', '.bag', '.bag.active', '.mcap.zstd', '.db3.zstd')

_ZSTD_MAGIC = b'\x28\xb5\x2f\xfd'  # no CDR message starts so


class Storage:
    """A bag folder or a single file: ROS 2 or ROS 1, split or compressed, whole or damaged."""

    def __init__(self, path: Path) -> None:
        require('rosbags', 'a bag')
        cap_rosbags()
        self._unpacked: TemporaryDirectory[str] | None = None
        self._parts: list[_Part] = []
        for file in _listed_files(path) if path.is_dir() else [path]:
            packed = file.suffix.lower() == '.zstd' and file.exists()
            self._parts.append(_Part(self._unpack(file) if packed else file))
        self.counts: Counter[Topic] = sum((part.counts for part in self._parts), Counter())
        self.damage = next((part.damage for part in self._parts if part.damage), None)

    def messages(self, topics: Collection[Topic]) -> Iterator[Message]:
        """The messages of some topics in the order of recording, then any `DamageError`."""
        for part in self._parts:
            yield from part.messages(topics)

    def _unpack(self, file: Path) -> Path:
        self._unpacked = self._unpacked or TemporaryDirectory(prefix='gaze-bag-')
        target = Path(self._unpacked.name, file.stem)
        unpack_file(file, target)
        return target


def unpacked(topic: Topic, data: bytes) -> bytes:
    """A message's own bytes, in a bag that may compress each message."""
    if topic.ros1 or data[:4] != _ZSTD_MAGIC:
        return data
    return unpack(data, 'zstd')


def _listed_files(folder: Path) -> list[Path]:
    """The files that the metadata names. A recorder that was killed leaves no metadata."""
    import yaml

    with suppress(OSError, ValueError, yaml.YAMLError, LookupError, TypeError):
        metadata = yaml.load((folder / 'metadata.yaml').read_bytes(), yaml.BaseLoader)
        names = metadata['rosbag2_bagfile_information']['relative_file_paths']
        listed = [folder / Path(name).name for name in names]
        if any(file.exists() for file in listed):
            return listed
    if files := files_in(folder, BAG_SUFFIXES):
        return files
    raise InputError(f'{folder} has a metadata.yaml, but no .mcap or .db3 file')


class _Part:
    """One storage file: read by rosbags, or from its start if rosbags finds no index in it.

    Damaged bytes make parsers fail in any way at all, hence the broad handlers.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.counts: Counter[Topic] = Counter()
        self.damage: str | None = None
        self._indexed = not needs_scan(path) and self._count_by_index()
        if not self._indexed:
            try:
                for message in self.messages(None):
                    self.counts[message.topic] += 1
            except DamageError as error:
                self.damage = str(error)

    def _count_by_index(self) -> bool:
        counts: Counter[Topic] = Counter()
        try:
            with self._reader() as reader:
                for connection in reader.connections:
                    counts[self._topic(connection)] += connection.msgcount
                # MCAP's index is optional, and without one rosbags may miss messages.
                if self.path.suffix == '.mcap':
                    chunks = reader.storage.chunks
                    if not any(chunk.channel_count for chunk in chunks):
                        return False
        except Exception:
            return False
        self.counts = counts
        return True

    def messages(self, topics: Collection[Topic] | None) -> Iterator[Message]:
        try:
            if topics is not None and self._indexed:
                with self._reader() as reader:
                    wanted = {c.id: self._topic(c) for c in reader.connections}
                    if connections := [c for c in reader.connections if wanted[c.id] in topics]:
                        for connection, time, data in reader.messages(connections):
                            yield Message(wanted[connection.id], time, data)
            else:
                yield from (m for m in scan(self.path) if topics is None or m.topic in topics)
        except Exception as error:
            cause = getattr(error, 'strerror', None) or str(error) or 'a record is malformed'
            raise DamageError(f'{self.path.name}: {cause}') from None

    def _reader(self) -> Any:
        from rosbags import rosbag1, rosbag2

        return (rosbag1 if self._ros1 else rosbag2).Reader(self.path)

    def _topic(self, connection: Any) -> Topic:
        return Topic(connection.topic, connection.msgtype, self._ros1)

    @property
    def _ros1(self) -> bool:
        return self.path.name.lower().endswith(('.bag', '.bag.active'))
