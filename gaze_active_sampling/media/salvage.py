"""Reading a bag file from its start, for as far as it goes.

rosbags needs the index at a file's end, which a cut file or a killed recorder's lacks.
"""

from __future__ import annotations

import bz2
import io
import sqlite3
import struct
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from importlib import import_module
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from .source import DamageError

_MCAP_MAGIC = b'\x89MCAP0\r\n'
_ROS1_MAGIC = b'#ROSBAG V2.0\n'
_MAX_RECORD = 2**31  # a longer one is a damaged length field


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
            file.seek(len(_MCAP_MAGIC))
            yield from _scan_mcap(file)
        elif start.startswith(_ROS1_MAGIC):
            file.seek(len(_ROS1_MAGIC))
            yield from _scan_ros1(file)
        elif start.startswith(b'SQLite format 3'):
            yield from _scan_sqlite(path)
        else:
            raise DamageError('it does not start as an MCAP, SQLite or ROS 1 bag does')


def decompressor(name: str) -> Any:
    """A streaming decompressor, which gives what it can of a cut chunk. rosbags brings each."""
    if name == 'bz2':
        return bz2.BZ2Decompressor()
    if name == 'lz4':
        return import_module('lz4.frame').LZ4FrameDecompressor()
    if name == 'zstd':
        home = 'compression' if sys.version_info >= (3, 14) else 'backports'
        return import_module(f'{home}.zstd').ZstdDecompressor()
    raise DamageError(f'a chunk has the unknown compression {name!r}')


def _chunk(data: bytes, compression: str) -> BinaryIO:
    plain = compression in ('', 'none')
    return io.BytesIO(data if plain else decompressor(compression).decompress(data))


def _kind(name: str) -> str:
    return name if '/msg/' in name else name.replace('/', '/msg/')


def _sized(stream: BinaryIO, width: int = 4) -> tuple[bytes, bool]:
    """The bytes after a length field, and whether all of them are there."""
    field = stream.read(width)
    length = int.from_bytes(field, 'little')
    data = stream.read(length) if length < _MAX_RECORD else b''
    return data, len(field) == width and len(data) == length


def _text(stream: BinaryIO) -> str:
    return _sized(stream)[0].decode(errors='replace')


def _cut(file: BinaryIO) -> DamageError:
    return DamageError(f'it breaks off at byte {file.tell():,}')


def _mcap_records(stream: BinaryIO) -> Iterator[tuple[int, bytes]]:
    while (code := stream.read(1)) and code[0]:
        body, whole = _sized(stream, 8)
        if code[0] == 0x06 and len(body) > 40:
            chunk = io.BytesIO(body)
            chunk.seek(28)
            compression = _text(chunk)
            yield from _mcap_records(_chunk(_sized(chunk, 8)[0], compression))
        if not whole:
            return
        yield code[0], body


def _scan_mcap(file: BinaryIO) -> Iterator[Message]:
    kinds: dict[int, str] = {}
    topics: dict[int, Topic] = {}
    for code, body in _mcap_records(file):
        record = io.BytesIO(body)
        if code == 0x03:  # schema
            (schema,) = struct.unpack('<H', record.read(2))
            kinds[schema] = _kind(_text(record))
        elif code == 0x04:  # channel
            channel, schema = struct.unpack('<HH', record.read(4))
            topics[channel] = Topic(_text(record), kinds.get(schema, ''), _text(record) == 'ros1')
        elif code == 0x05:  # message
            channel, _, time, _ = struct.unpack('<HIQQ', record.read(22))
            yield Message(topics[channel], time, record.read())
        elif code == 0x02:  # footer
            return
    raise _cut(file)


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
            yield from _ros1_records(_chunk(body or stream.read(), fields[b'compression'].decode()))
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
