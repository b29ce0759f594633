"""Writing pictures as a video."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from fractions import Fraction
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from ..errors import InputError
from ..files import replacing
from ..media.folder import DEFAULT_FPS
from ..media.libraries import require
from ..signals import SECOND

_SAMPLE = 12  # frames whose stamps set the rate
_QUICK_AND_SMALL = {'preset': 'superfast', 'crf': '23', 'bf': '0'}


class Film:
    """An MP4 file with one frame for each picture, at the rate and size of the first ones.

    It is H.264 in 4:2:0 with its index first, which browsers play.
    """

    def __init__(self, path: Path) -> None:
        self._av = require('av', 'writing a video')
        path.touch()
        self._file = self._av.open(str(path.absolute()), 'w', 'mp4', {'movflags': 'faststart'})
        self._stream: Any = None
        self._first: list[tuple[np.ndarray, int]] = []
        self._size = 0, 0
        self.count = 0

    def add(self, picture: np.ndarray, stamp: int) -> None:
        """Append a BGR picture whose sides are even."""
        self.count += 1
        if self._stream is not None:
            self._write(picture)
            return
        self._first.append((picture, stamp))
        if len(self._first) == _SAMPLE:
            self._start()

    def _start(self) -> None:
        first, self._first = self._first, []
        steps = np.diff([stamp for _, stamp in first])
        rate = SECOND / np.median(steps[steps > 0]) if (steps > 0).any() else DEFAULT_FPS
        fps = Fraction(round(float(np.clip(rate, 1, 240)) * 100), 100)
        self._size = first[0][0].shape[1], first[0][0].shape[0]
        self._stream = self._file.add_stream('libx264', fps, options=_QUICK_AND_SMALL)
        encoder = self._stream.codec_context
        (encoder.width, encoder.height), encoder.pix_fmt = self._size, 'yuv420p'
        for picture, _ in first:
            self._write(picture)

    def _write(self, picture: np.ndarray) -> None:
        if picture.shape[1::-1] != self._size:
            picture = cv2.resize(picture, self._size)
        planes = cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420)
        self._file.mux(self._stream.encode(self._av.VideoFrame.from_ndarray(planes, 'yuv420p')))

    def finish(self) -> None:
        """Write the frames that the encoder still holds, and the index."""
        if self._first:
            self._start()
        self._file.mux(self._stream.encode(None))
        self._file.close()

    def abandon(self) -> None:
        """Close the file, finished or not."""
        with suppress(self._av.FFmpegError):
            self._file.close()


@contextmanager
def filming(path: str | Path) -> Iterator[Film]:
    """A film that replaces `path` only once it is whole."""
    with replacing(path) as draft:
        film = Film(draft)
        try:
            yield film
            if not film.count:
                raise InputError(f'{path} could not be written: no frame came')
            film.finish()
        finally:
            film.abandon()
