"""Whether a video file is whole.

Through OpenCV and PyAV alike, FFmpeg may end a cut file as quietly as a whole one, and its frame
count is often an estimate. But containers are chains of sized blocks, and in a cut file the last
one reaches past the end.
"""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

_MP4_BOXES = (b'ftyp', b'moov', b'mdat', b'free', b'skip', b'wide', b'moof', b'sidx', b'uuid')
_TS_PACKET = 188


def missing_end(path: Path) -> str | None:
    """Where an MP4, QuickTime, Matroska, WebM, AVI or MPEG-TS file is cut, if it is."""
    size = path.stat().st_size
    with path.open('rb') as file:
        start = file.read(2 * _TS_PACKET + 1)
        end = 0
        if start[::_TS_PACKET] == b'GGG':
            end = size + -size % _TS_PACKET
        elif block_length := _block_reader(start):
            while end < size and file.seek(end) == end and (length := block_length(file.read(16))):
                end += length
    if end > size:
        return f'the file ends at byte {size:,}, in a block that runs to {end:,}'
    return None


def _block_reader(start: bytes) -> Callable[[bytes], int] | None:
    if _mp4_length(start):
        return _mp4_length
    if start.startswith(b'\x1a\x45\xdf\xa3'):
        return _matroska_length
    return _avi_length if start.startswith(b'RIFF') else None


# Each takes a block's first bytes and gives the distance to the next block, or 0 for "unknown".


def _mp4_length(head: bytes) -> int:
    if head[4:8] not in _MP4_BOXES:
        return 0
    length = int.from_bytes(head[:4], 'big')
    return int.from_bytes(head[8:16], 'big') if length == 1 else length


def _avi_length(head: bytes) -> int:
    return 8 + int.from_bytes(head[4:8], 'little') if head.startswith(b'RIFF') else 0


def _matroska_length(head: bytes) -> int:
    # An identifier and a length follow each other. Each has as many more bytes as leading zeros.
    name = 9 - head[0].bit_length()
    if name > 4 or len(head) <= name or not head[name]:
        return 0
    width = 9 - head[name].bit_length()
    unknown = (1 << 7 * width) - 1
    length = int.from_bytes(head[name : name + width], 'big') & unknown
    return name + width + (0 if length == unknown else length)  # a live stream: look inside
