"""Decompression with a cap, so that a small file cannot fill the memory or the disk."""

from __future__ import annotations

import bz2
import sys
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

from ..errors import InputError
from .source import DamageError

MAX_UNPACKED = 512 * 2**20  # bytes in a message or a chunk; the largest bgra8 frame has half
_FILE_ALLOWANCE, _FILE_RATIO = 4 * 2**30, 100  # a file may unpack to the first, plus so many times
_BLOCK = 2**24


def unpack(data: bytes, compression: str) -> bytes:
    """A message's or a chunk's own bytes; of cut data, as many as there are."""
    if compression in ('', 'none'):
        return data
    blocks: list[bytes] = []
    size = 0
    while data:  # one frame after another
        unpacker = _decompressor(compression)
        while not unpacker.eof and (block := unpacker.decompress(data, _BLOCK)):
            data, size = b'', size + len(block)
            if size > MAX_UNPACKED:
                raise DamageError(f'a record unpacks to over the limit of {MAX_UNPACKED >> 20} MiB')
            blocks.append(block)
        data = unpacker.unused_data if unpacker.eof else b''
    return b''.join(blocks)


def unpack_file(source: Path, target: Path) -> None:
    """Unpack a zstd file. What a damaged one lacks is found missing when the result is read."""
    zstd, limit = _zstd(), _FILE_ALLOWANCE + _FILE_RATIO * source.stat().st_size
    with (
        zstd.open(source) as packed,
        target.open('wb') as plain,
        suppress(EOFError, zstd.ZstdError),
    ):
        while block := packed.read1(2**20):
            if plain.tell() + len(block) > limit:
                raise InputError(
                    f'{source} unpacks to over the limit of {limit >> 20} MiB: use unzstd first'
                )
            plain.write(block)


def cap_rosbags() -> None:
    """Put `unpack` into rosbags' tables of decompressors, whose own have no limit."""
    from rosbags.rosbag1.reader import decompressors
    from rosbags.rosbag2.storage_mcap import DECOMPRESSORS

    decompressors.update(bz2=lambda data: unpack(data, 'bz2'), lz4=lambda data: unpack(data, 'lz4'))
    DECOMPRESSORS.update(
        lz4=lambda data, _: unpack(data, 'lz4'), zstd=lambda data, _: unpack(data, 'zstd')
    )


def _decompressor(name: str) -> Any:
    if name == 'bz2':
        return bz2.BZ2Decompressor()
    if name == 'lz4':
        return import_module('lz4.frame').LZ4FrameDecompressor()  # rosbags brings it, and zstd
    if name == 'zstd':
        return _zstd().ZstdDecompressor()
    raise DamageError(f'a chunk has the unknown compression {name!r}')


def _zstd() -> Any:
    return import_module('compression.zstd' if sys.version_info >= (3, 14) else 'backports.zstd')
