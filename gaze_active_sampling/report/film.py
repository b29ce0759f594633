"""Writing pictures as a video."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np

from ..errors import InputError
from ..files import replacing
from ..media.containers import missing_end
from ..media.folder import DEFAULT_FPS
from ..media.video import ffmpeg_name
from ..signals import SECOND

_SAMPLE = 12  # frames whose stamps set the rate


class Film:
    """An MP4 file with one frame for each picture, at the rate and size of the first ones."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._writer: cv2.VideoWriter | None = None
        self._first: list[tuple[np.ndarray, int]] = []
        self._size = 0, 0
        self._count = 0

    def add(self, picture: np.ndarray, stamp: int) -> None:
        """Append a BGR picture whose sides are even."""
        if self._writer is None:
            self._first.append((picture, stamp))
            if len(self._first) == _SAMPLE:
                self._start()
            return
        if picture.shape[1::-1] != self._size:
            picture = cv2.resize(picture, self._size)
        self._writer.write(picture)
        self._count += 1

    def _start(self) -> None:
        first, self._first = self._first, []
        steps = np.diff([stamp for _, stamp in first])
        rate = SECOND / np.median(steps[steps > 0]) if (steps > 0).any() else DEFAULT_FPS
        self._size = first[0][0].shape[1], first[0][0].shape[0]
        codec = cv2.VideoWriter.fourcc(*'mp4v')  # the one encoder in every build of OpenCV
        fps = round(float(np.clip(rate, 1, 240)), 2)
        name = ffmpeg_name(self._path)
        self._writer = cv2.VideoWriter(name, cv2.CAP_FFMPEG, codec, fps, self._size)
        for picture, stamp in first:
            self.add(picture, stamp)

    def close(self) -> bool:
        """Finish the file, and say whether it is whole: OpenCV reports no failure to write."""
        if self._first:
            self._start()
        if self._writer is None:
            return False
        self._writer.release()
        written = cv2.VideoCapture(ffmpeg_name(self._path), cv2.CAP_FFMPEG)
        return written.get(cv2.CAP_PROP_FRAME_COUNT) == self._count and not missing_end(self._path)


@contextmanager
def filming(path: str | Path) -> Iterator[Film]:
    """A film that replaces `path` only once it is whole."""
    with replacing(path) as draft:
        film = Film(draft)
        try:
            yield film
        finally:
            whole = film.close()
        if not whole:
            raise InputError(f'{path} could not be written: the disk is full, or no frame came')
