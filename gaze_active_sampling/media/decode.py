"""The one table of camera encodings: a message's bytes to a uint8 picture, grey or BGR."""

from __future__ import annotations

import io
import warnings
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

from ..errors import InputError
from .levels import Levels

MAX_SIDE = 16384
MAX_PIXELS = 8192 * 8192  # twice an 8K frame

_SAMPLES = {'8u': 'u1', '16u': 'u2', '16s': 'i2', '32s': 'i4', '32f': 'f4', '64f': 'f8'}
_DEPTH = '16uc1'  # the encoding in which 0 means that there is no reading (REP 118)
_DEPTH_HEADER = 12  # bytes that compressed_depth_image_transport puts before its PNG


@dataclass(frozen=True)
class Layout:
    """How an encoding stores a picture."""

    sample: str  # NumPy's code, without the byte order
    channels: int = 1
    conversion: int | None = None  # OpenCV's code that leads to grey or BGR
    planes: float = 1  # size of all the data over that of the leading grey plane


def _layouts() -> dict[str, Layout]:
    table = {
        'yuv422': Layout('u1', 2, cv2.COLOR_YUV2GRAY_UYVY),
        'uyvy': Layout('u1', 2, cv2.COLOR_YUV2GRAY_UYVY),
        'yuv422_yuy2': Layout('u1', 2, cv2.COLOR_YUV2GRAY_YUY2),
        'yuyv': Layout('u1', 2, cv2.COLOR_YUV2GRAY_YUY2),
        'nv12': Layout('u1', planes=1.5),
        'nv21': Layout('u1', planes=1.5),
        'nv24': Layout('u1', planes=3),
    }
    for bits, sample in (8, 'u1'), (16, 'u2'):
        table |= {
            f'mono{bits}': Layout(sample),
            f'bgr{bits}': Layout(sample, 3),
            f'rgb{bits}': Layout(sample, 3, cv2.COLOR_RGB2BGR),
            f'bgra{bits}': Layout(sample, 4, cv2.COLOR_BGRA2BGR),
            f'rgba{bits}': Layout(sample, 4, cv2.COLOR_RGBA2BGR),
            # OpenCV names a mosaic by its second row's second and third pixels.
            f'bayer_rggb{bits}': Layout(sample, 1, cv2.COLOR_BayerBG2GRAY),
            f'bayer_bggr{bits}': Layout(sample, 1, cv2.COLOR_BayerRG2GRAY),
            f'bayer_gbrg{bits}': Layout(sample, 1, cv2.COLOR_BayerGR2GRAY),
            f'bayer_grbg{bits}': Layout(sample, 1, cv2.COLOR_BayerGB2GRAY),
        }
    for depth, sample in _SAMPLES.items():
        table |= {
            f'{depth}c1': Layout(sample),
            f'{depth}c3': Layout(sample, 3),
            f'{depth}c4': Layout(sample, 4, cv2.COLOR_BGRA2BGR),
        }
    return table


ENCODINGS = _layouts()


def check_size(width: int, height: int) -> None:
    """Refuse a picture that is too small to hold motion, or too large to be a camera's."""
    if min(width, height) < 2:
        raise InputError(f'the image is {width}x{height}: it must be at least 2x2')
    if max(width, height) > MAX_SIDE or width * height > MAX_PIXELS:
        raise InputError(
            f'the image is {width}x{height}: the limit is {MAX_PIXELS // 10**6} megapixels '
            f'and {MAX_SIDE} pixels a side'
        )


class Decoder:
    """Decodes the frames of one camera. A result may be a read-only view of the given bytes.

    `unknown` marks the pixels of the latest picture that had no value; it is None if all had one.
    """

    def __init__(self) -> None:
        self.unknown: np.ndarray | None = None
        self._levels = Levels()

    def message(self, message: Any) -> np.ndarray:
        """The picture in a sensor_msgs Image or CompressedImage, from rclpy or from a bag."""
        if hasattr(message, 'format'):
            return self.compressed(message.data, message.format)
        size = message.width, message.height, message.step
        return self.image(message.data, *size, message.encoding, bool(message.is_bigendian))

    def image(
        self, data: Any, width: int, height: int, step: int, encoding: str, big_endian: bool = False
    ) -> np.ndarray:
        """The picture in the fields of an Image; `data` is any buffer."""
        check_size(width, height)
        layout = ENCODINGS.get(key := encoding.strip().lower())
        if layout is None:
            raise InputError(f'unknown image encoding {encoding!r}')
        sample = np.dtype(('>' if big_endian else '<') + layout.sample)
        buffer = np.frombuffer(data, np.uint8)
        row = width * layout.channels * sample.itemsize
        # Drivers of planar encodings disagree on whether `step` counts the colour planes.
        if step == 0 or (step == row * layout.planes and len(buffer) == step * height):
            step = row
        name = f'{width}x{height} {encoding} image'
        if step < row:
            raise InputError(f'{name} has step {step}, but a row needs {row} bytes')
        if len(buffer) < (needed := int(step * height * layout.planes)):
            raise InputError(f'{name} is truncated: its data has {len(buffer)} of {needed} bytes')
        pixels = buffer[: step * height].reshape(height, step)[:, :row]
        if sample.itemsize > 1:
            pixels = np.ascontiguousarray(pixels).view(sample)
        if layout.channels > 1:
            pixels = pixels.reshape(height, width, layout.channels)
        return _convert(self.array(pixels, key == _DEPTH), layout.conversion)

    def compressed(self, data: Any, format: str = '') -> np.ndarray:
        """The picture in a CompressedImage or an image file. Its bytes say which codec it is."""
        buffer = np.frombuffer(data, np.uint8)
        source, _, codec = format.lower().partition(';')
        if 'compresseddepth' in codec:
            buffer = buffer[_DEPTH_HEADER:]
        name = f'{format!r} image' if format else 'image'
        _check_header(buffer.tobytes(), name)
        try:
            pixels = cv2.imdecode(buffer, cv2.IMREAD_ANYCOLOR | cv2.IMREAD_ANYDEPTH)
        except cv2.error:
            pixels = None
        if pixels is None:
            raise InputError(f'the {name} is damaged or truncated')
        conversion = None
        if pixels.ndim == 2 and source.startswith('bayer') and source in ENCODINGS:
            conversion = ENCODINGS[source].conversion
        elif pixels.ndim == 3 and 'compressed rgb' in codec:
            conversion = cv2.COLOR_RGB2BGR
        return _convert(
            self.array(pixels, source == _DEPTH or 'compresseddepth' in codec), conversion
        )

    def array(self, pixels: np.ndarray, holes: bool = False) -> np.ndarray:
        """Pixels of any type as uint8. With `holes`, a 16-bit zero is no value."""
        self.unknown = None
        if pixels.dtype != np.uint8:
            with np.errstate(invalid='ignore', over='ignore'):  # a float may hold any bits
                pixels, self.unknown = self._levels.to_bytes(pixels, holes)
        return pixels


def decode_image(
    data: Any, width: int, height: int, step: int, encoding: str, big_endian: bool = False
) -> np.ndarray:
    """`Decoder.image` for a picture that belongs to no stream."""
    return Decoder().image(data, width, height, step, encoding, big_endian)


def decode_compressed(data: Any, format: str = '') -> np.ndarray:
    """`Decoder.compressed` for a picture that belongs to no stream."""
    return Decoder().compressed(data, format)


def _convert(pixels: np.ndarray, conversion: int | None) -> np.ndarray:
    if conversion is None:
        return pixels
    if pixels.ndim == 2 and min(pixels.shape) < 3:
        return pixels  # OpenCV turns so small a mosaic black
    return cv2.cvtColor(pixels, conversion)


def _check_header(data: bytes, name: str) -> None:
    # OpenCV cannot read a size without decoding; Pillow can. Raw cameras never pay for its import.
    from PIL import Image

    stream = io.BytesIO(data)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter('ignore')
            header = Image.open(stream)
    except Image.DecompressionBombError:
        raise InputError(
            f'the {name} is far too large: the limit is {MAX_PIXELS // 10**6} megapixels'
        ) from None
    except Exception:  # each of Pillow's parsers fails in its own way
        fault = 'damaged, or not JPEG, PNG or another picture format' if data else 'empty'
        raise InputError(f'the {name} is {fault}') from None
    check_size(*header.size)
    # Older OpenCV fills the missing part of a JPEG with grey, which would be seen as motion.
    if header.format == 'JPEG' and data.rfind(b'\xff\xd9', stream.tell()) < 0:
        raise InputError(f'the {name} is truncated')
