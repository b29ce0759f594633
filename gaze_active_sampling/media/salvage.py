"""Reading a bag file from its start, for as far as it goes.

rosbags needs the index at a file's end, which a cut file or a killed recorder's lacks.
"""

from __future__ import annotations

import io
import sqlite3
import struct
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from .compression import MAX_UNPACKED, unpack
from .libraries import require
from .source import DamageError

_MCAP_MAGIC = b'\x89MCAP0\r\n'
_ROS1_MAGIC = b'#ROSBAG V2.0\n'


class Topic(NamedTuple):
    """A topic's name, its type as `package/msg/Name`, and whether it is serialized as in ROS 1."""

    name: str
    kind: str
    ros1: bool


class Message(NamedTuple):
    """A serialized message, and when it was recorded, in nanoseconds."""

    topic: Topic
    time: int
    data: bytes


def scan(path: Path) -> Iterator[Message]:
    """The messages of an MCAP, SQLite or ROS 1 file as they were written. Raises at any damage."""
    with path.open('rb') as file:
        start = file.read(16)
        if start.startswith(_MCAP_MAGIC):
            file.seek(0)
            yield from _scan_mcap(file)
        elif start.startswith(_ROS1_MAGIC):
            file.seek(len(_ROS1_MAGIC))
            yield from _scan_ros1(file)
        elif start.startswith(b'SQLite format 3'):
            yield from _scan_sqlite(path)
        else:
            raise DamageError('it does not start as an MCAP, SQLite or ROS 1 bag does')


def _kind(name: str) -> str:
    return name if '/msg/' in name else name.replace('/', '/msg/')


def _cut(file: BinaryIO) -> DamageError:
    return DamageError(f'it breaks off at byte {file.tell():,}')


class _Watched:
    """A stream that notes when it runs out, since mcap hands on a cut record as it is."""

    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self.ran_out = False

    def read(self, size: int) -> bytes:
        data = self._stream.read(min(size, MAX_UNPACKED))
        self.ran_out |= len(data) < size
        return data or b'\0'  # given nothing at all, mcap would drop a cut chunk whole


def _mcap_records(stream: BinaryIO, in_chunk: bool) -> Iterator[Any]:
    """The whole records, with those of a cut chunk too."""
    from mcap.records import Chunk
    from mcap.stream_reader import StreamReader

    watched: Any = _Watched(stream)
    reader = StreamReader(watched, in_chunk, emit_chunks=True, record_size_limit=MAX_UNPACKED)
    try:
        for record in reader.records:
            if isinstance(record, Chunk):
                yield from _mcap_records(io.BytesIO(unpack(record.data, record.compression)), True)
            elif not watched.ran_out:
                yield record
    except Exception:
        if not watched.ran_out:
            raise


def _scan_mcap(file: BinaryIO) -> Iterator[Message]:
    require('mcap', 'an MCAP file that is cut or has no index')
    from mcap import records

    kinds: dict[int, str] = {}
    topics: dict[int, Topic] = {}
    for record in _mcap_records(file, False):
        if isinstance(record, records.Message):
            yield Message(topics[record.channel_id], record.log_time, record.data)
        elif isinstance(record, records.Schema):
            kinds[record.id] = _kind(record.name)
        elif isinstance(record, records.Channel):
            ros1 = record.message_encoding == 'ros1'
            topics[record.id] = Topic(record.topic, kinds.get(record.schema_id, ''), ros1)
        elif isinstance(record, records.Footer):
            return
    raise _cut(file)


def _sized(stream: BinaryIO) -> tuple[bytes, bool]:
    """The bytes after a ROS 1 length field, and whether all of them are there."""
    field = stream.read(4)
    length = int.from_bytes(field, 'little')
    data = stream.read(length) if length <= MAX_UNPACKED else b''
    return data, len(field) == 4 and len(data) == length


def _ros1_fields(header: bytes) -> dict[bytes, bytes]:
    stream, fields = io.BytesIO(header), {}
    while stream.tell() < len(header):
        name, _, value = _sized(stream)[0].partition(b'=')
        fields[name] = value
    return fields


def _ros1_records(stream: BinaryIO) -> Iterator[tuple[dict[bytes, bytes], bytes]]:
    while True:
        header, whole = _sized(stream)
        if not (whole and header):
            return
        fields = _ros1_fields(header)
        body, whole = _sized(stream)
        if fields.get(b'op') == b'\x05':
            # The length of a chunk is filled in when it is closed; until then it is 0.
            chunk = unpack(body or stream.read(MAX_UNPACKED), fields[b'compression'].decode())
            yield from _ros1_records(io.BytesIO(chunk))
        if not whole:
            return
        yield fields, body


def _scan_ros1(file: BinaryIO) -> Iterator[Message]:
    topics: dict[bytes, Topic] = {}
    for fields, body in _ros1_records(file):
        if fields.get(b'op') == b'\x07':  # connection
            kind = _kind(_ros1_fields(body)[b'type'].decode())
            topics[fields[b'conn']] = Topic(fields[b'topic'].decode(), kind, True)
        elif fields.get(b'op') == b'\x02':  # message
            seconds, nanoseconds = struct.unpack('<II', fields[b'time'])
            yield Message(topics[fields[b'conn']], seconds * 10**9 + nanoseconds, body)
    raise _cut(file)  # rosbags reads every whole ROS 1 bag


def needs_scan(path: Path) -> bool:
    """Whether rosbags would open an SQLite file without noticing that it gives too little.

    It ignores the write-ahead log, where a killed recorder leaves its last messages.
    """
    return path.suffix == '.db3' and path.exists() and (_has_log(path) or _is_short(path))


def _has_log(database: Path) -> bool:
    return Path(f'{database}-wal').exists()


def _is_short(database: Path) -> bool:
    with database.open('rb') as file:
        page_size, pages = struct.unpack_from('>H10xI', file.read(32).ljust(32, b'\0'), 16)
    return database.stat().st_size < pages * (2**16 if page_size == 1 else page_size)


def _scan_sqlite(path: Path) -> Iterator[Message]:
    if _has_log(path) or not _is_short(path):
        yield from _sqlite_rows(path)
        return
    last: list[Message] = []
    with suppress(sqlite3.DatabaseError):
        for message in _sqlite_rows(path):
            yield from last
            last = [message]
    # SQLite fills a cut page with zeros, which would make the last message seem whole.
    yield from (message for message in last if message.data[-1:] != b'\0')
    raise DamageError(f'it breaks off at byte {path.stat().st_size:,}')


def _sqlite_rows(path: Path) -> Iterator[Message]:
    uri = f'{path.absolute().as_uri()}?{"mode=ro" if _has_log(path) else "immutable=1"}'
    with closing(sqlite3.connect(uri, uri=True, check_same_thread=False)) as database:
        database.execute('PRAGMA writable_schema = ON')  # or SQLite refuses a short file outright
        listed = database.execute('SELECT id, name, type FROM topics')
        topics = {number: Topic(name, kind, False) for number, name, kind in listed}
        # One query a row: a cursor reads ahead, and would lose the last good row to the damage.
        query = (
            'SELECT id, topic_id, timestamp, data FROM messages WHERE id > ? ORDER BY id LIMIT 1'
        )
        number = -1
        while row := database.execute(query, (number,)).fetchone():
            number, topic, time, data = row
            yield Message(topics[topic], time, data)
