"""Video files, read through OpenCV's FFmpeg, which every ROS installation has."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from ..errors import InputError
from ..signals import SECOND, Frame
from .containers import missing_end
from .decode import check_size
from .folder import DEFAULT_FPS
from .source import DamageError, Recording, Warn

_RETRIES = 300  # OpenCV reports a bad packet just as it does the end of the file
_DISTRUST = 30  # frames after a timestamp that went back
_TURNS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}
_MOST_STRETCH = 4  # a pixel aspect beyond it is a damaged header


class VideoClock:
    """Rising times from a video's timestamps, with its mean rate where those are of no use.

    Raw streams have none, nor do the last frames under older OpenCV. Some remuxed files have them
    in the order of decoding, so that they go to and fro.
    """

    def __init__(self, fps: float) -> None:
        self._period = SECOND / (fps if 0.001 <= fps <= 10_000 else DEFAULT_FPS)
        self._stamp = 0
        self._trusted_from = 0
        self._time: int | None = None

    def time(self, number: int, milliseconds: float) -> int:
        """The time in nanoseconds of the next frame, given its number and its timestamp."""
        stamp = max(round(milliseconds * 1e6), 0)
        if 0 < stamp < self._stamp:
            self._trusted_from = number + _DISTRUST
        self._stamp = stamp
        if self._time is None or (stamp > self._time and number >= self._trusted_from):
            self._time = stamp
        else:
            # Half steps let the true time catch up with a stamp that was too late.
            on_schedule = number * self._period - self._time
            self._time += round(min(max(on_schedule, self._period / 2), self._period))
        return self._time


class Video(Recording):
    """A video's frames at their own timestamps, so the rate may vary.

    They are as a player shows them: upright, and with square pixels.
    """

    def __init__(self, path: Path, warn: Warn) -> None:
        super().__init__(path, warn)
        self._cut = missing_end(path)
        self._unused: cv2.VideoCapture | None = self._open()
        count = self._unused.get(cv2.CAP_PROP_FRAME_COUNT)
        self.count = int(count) if 0 < count < 1e9 else None
        self._turn = _clockwise_turn(self._unused)
        across, down = _stretch(self._unused)
        self.stretch = (down, across) if self._turn % 180 else (across, down)

    def _open(self) -> cv2.VideoCapture:
        capture = cv2.VideoCapture(ffmpeg_name(self.path), cv2.CAP_FFMPEG)
        # FFmpeg would play a text file as a film of a terminal.
        if not capture.isOpened() or self.path.suffix.lower() == '.txt':
            if self._cut:
                raise DamageError(f'{self.path} is damaged, with no index to read: {self._cut}')
            raise InputError(f'{self.path} is not a readable video, image or bag')
        size = capture.get(cv2.CAP_PROP_FRAME_WIDTH), capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
        try:
            check_size(*map(int, size))
        except InputError as error:
            raise InputError(f'{self.path}: {error}') from None
        capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 0)  # see _clockwise_turn
        return capture

    def _read(self) -> Iterator[Frame | InputError]:
        capture, self._unused = self._unused or self._open(), None
        clock = VideoClock(capture.get(cv2.CAP_PROP_FPS))
        failures = seen = 0
        try:
            while failures < _RETRIES:
                good, image = capture.read()
                if not good:
                    failures += 1
                    continue
                for _ in range(failures):
                    yield InputError('it cannot be decoded')
                seen, failures = seen + failures + 1, 0
                stamp = clock.time(seen - 1, capture.get(cv2.CAP_PROP_POS_MSEC))
                yield Frame(self._as_shown(image), stamp)
        finally:
            capture.release()
        if self._cut:
            raise DamageError(self._cut)
        if seen < (self.count or 0) and _ends_in_zeros(self.path):
            raise DamageError(f'zeros stand in place of the rest of its {self.count} frames')

    def _as_shown(self, image: np.ndarray) -> np.ndarray:
        if self._turn in _TURNS:
            image = cv2.rotate(image, _TURNS[self._turn])
        if self.stretch != (1, 1):
            image = cv2.resize(image, None, fx=self.stretch[0], fy=self.stretch[1])
        return image


def _clockwise_turn(capture: cv2.VideoCapture) -> int:
    """The degrees by which the rotation tag says to turn the stored pictures."""
    degrees = round(capture.get(cv2.CAP_PROP_ORIENTATION_META))
    # This one release counts the other way, and so turns portrait videos upside down.
    return (-degrees if cv2.__version__.startswith('4.6.') else degrees) % 360


def _stretch(capture: cv2.VideoCapture) -> tuple[float, float]:
    """The factors for the stored width and height that make the pixels square."""
    wide, high = capture.get(cv2.CAP_PROP_SAR_NUM), capture.get(cv2.CAP_PROP_SAR_DEN)
    aspect = wide / high if wide > 0 and high > 0 else 1.0
    if abs(aspect - 1) < 0.01 or not 1 / _MOST_STRETCH <= aspect <= _MOST_STRETCH:
        return 1.0, 1.0
    return max(aspect, 1.0), max(1 / aspect, 1.0)


def ffmpeg_name(path: Path) -> str:
    """A name that FFmpeg cannot take for a URL, and that does not crash OpenCV."""
    name = str(path.absolute())
    if name.encode(errors='replace').decode() != name:
        raise InputError(f'{path!a} cannot be opened as a video: its name is not UTF-8')
    return name


def _ends_in_zeros(path: Path) -> bool:
    # So it is after a download or a copy into space that was reserved beforehand.
    with path.open('rb') as file:
        file.seek(max(file.seek(0, os.SEEK_END) - 512, 0))
        return not any(file.read())
