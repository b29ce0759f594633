"""Video that travels in messages, one packet each: H.264 and its kin."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from types import SimpleNamespace
from typing import Any

import numpy as np

from ..errors import InputError
from .decode import MAX_PIXELS
from .libraries import require

# Messages name the codec, or the encoder that made it, such as libx264 or hevc_nvenc.
_CODECS = {'h264': r'[hx]\.?264|avc', 'hevc': r'[hx]\.?265|hevc', 'vp9': 'vp9', 'libdav1d': 'av1'}
_STILLS = (b'\xff\xd8', b'\x89PNG')
# The start of a unit that holds a part of a picture, as against only the stream's settings.
_SLICES = {'h264': rb'\0\0\x01[\x01\x21\x41\x61\x25\x45\x65]', 'hevc': rb'\0\0\x01[\x00-\x3f]'}
_MAX_SETTINGS = 2**16  # bytes
_MAX_DELAY = 32  # packets; no codec holds a picture back for so long


@dataclass(frozen=True)
class Decoded:
    """A video's picture, with the fields of a sensor_msgs Image."""

    header: Any
    data: np.ndarray
    width: int
    height: int
    step: int
    encoding: str = 'bgr8'
    is_bigendian: bool = False


class PacketDecoder:
    """Turns one topic's messages into images. It needs every packet, in order.

    `header` makes a header from `stamp` and `frame_id`, for the messages that have none.
    """

    def __init__(self, header: Callable[..., Any] = SimpleNamespace) -> None:
        self._header = header
        self.codec: str | None = None  # of the latest packet
        self._context: Any = None
        self._headers: dict[int, Any] = {}  # of the packets that have not given their picture yet
        self._count = 0
        self._settings = b''
        self._seen_picture = False

    def images(self, message: Any) -> list[Any]:
        """The images that a message completes, with an InputError for each one that is lost.

        An Image, or a CompressedImage with a still picture, passes as it is.
        """
        if hasattr(message, 'step'):
            return [message]
        label = message.format if hasattr(message, 'format') else message.encoding
        codec = _codec(label, bytes(message.data[:4]))
        if codec is None:
            if hasattr(message, 'header') and hasattr(message, 'format'):
                return [message]
            return [InputError(f'unknown video codec {label!r}')]
        if not len(message.data):  # to the decoder it would mean the end of the stream
            return [InputError('the video packet is empty')]
        earlier = self._open(codec) if codec != self.codec or self._context is None else []
        data, self._settings = self._settings + bytes(message.data), b''
        units = len(data) < _MAX_SETTINGS and b'\0\0\1' in data[:4]
        if units and not re.search(_SLICES.get(codec, b''), data):
            self._settings = data  # some cameras send them in a message of their own
            return earlier
        self._count += 1
        self._headers[self._count] = getattr(message, 'header', None) or self._header(
            stamp=message.timestamp, frame_id=message.frame_id
        )
        packet = self._av.Packet(data)
        packet.pts = self._count
        return earlier + self._decode(packet) + self._lost(self._count - _MAX_DELAY)

    def flush(self) -> list[Any]:
        """The images that are still held back at the end of a stream."""
        images = self._decode(None) + self._lost(self._count + 1) if self._context else []
        self._context = None
        return images

    def _open(self, codec: str) -> list[Any]:
        earlier = self.flush()
        self._av = require('av', 'video in messages')
        try:
            self._context = self._av.CodecContext.create(codec, 'r')
        except ValueError:
            raise InputError(f'this build of PyAV has no {codec} decoder') from None
        self._context.options = {'max_pixels': str(MAX_PIXELS)}
        self._context.thread_count = 1  # each further thread would hold a picture back
        self._converter = self._av.video.reformatter.VideoReformatter()
        self.codec, self._settings, self._seen_picture = codec, b'', False
        return earlier

    def _decode(self, packet: Any) -> list[Any]:
        try:
            frames = self._context.decode(packet)
        except self._av.FFmpegError:
            return [self._loss(packet.pts)] if packet else []
        images: list[Any] = []
        for frame in frames:
            reordered = self._context.has_b_frames
            if frame.key_frame or not reordered:
                images += self._lost(frame.pts or 0)
            if frame.pts in self._headers:
                images.append(self._image(frame, reordered))
        return images

    def _image(self, frame: Any, reordered: bool) -> Decoded:
        headers = self._headers
        if reordered:
            # Pictures come out in the order of time, whether their messages were stamped in that
            # order or as they were sent. A clock that was set back is left alone.
            own = headers[frame.pts]
            first = min(headers, key=lambda number: _time(headers[number]))
            if _time(own) - _time(headers[first]) < 1:
                headers[frame.pts], headers[first] = headers[first], own
        self._seen_picture = True
        plane = self._converter.reformat(frame, format='bgr24').planes[0]
        size = frame.width, frame.height, plane.line_size
        return Decoded(headers.pop(frame.pts), np.frombuffer(plane, np.uint8), *size)

    def _lost(self, before: int) -> list[InputError]:
        return [self._loss(number) for number in list(self._headers) if number < before]

    def _loss(self, number: int) -> InputError:
        del self._headers[number]
        cause = 'is damaged' if self._seen_picture else 'comes before the first key frame'
        return InputError(f'the video packet {cause}')


class PacketEncoder:
    """Turns pictures into H.264 packets, one each and without delay."""

    def __init__(self) -> None:
        self._av = require('av', 'video in messages')
        self._context: Any = None

    def packet(self, image: np.ndarray) -> tuple[bytes, bool]:
        """The next picture's packet, and whether it is a key frame."""
        frame = self._av.VideoFrame.from_ndarray(image, 'gray' if image.ndim == 2 else 'bgr24')
        size, context = (frame.width, frame.height), self._context
        if context is None or (context.width, context.height) != size:
            self._context = context = self._av.CodecContext.create('libx264', 'w')
            context.width, context.height = size
            context.pix_fmt = 'yuv444p' if size[0] % 2 or size[1] % 2 else 'yuv420p'
            context.time_base, context.gop_size, context.thread_count = Fraction(1, 30), 15, 1
            context.options = {'preset': 'ultrafast', 'tune': 'zerolatency', 'crf': '18'}
        (packet,) = context.encode(frame)
        return bytes(packet), bool(packet.is_keyframe)


def _codec(label: str, start: bytes) -> str | None:
    if start.startswith(_STILLS):
        return None
    named = (codec for codec, words in _CODECS.items() if re.search(words, label.lower()))
    return next(named, None)


def _time(header: Any) -> float:
    return float(header.stamp.sec + header.stamp.nanosec * 1e-9)
