"""The picture with what the gaze makes of it drawn on top."""

from __future__ import annotations

from collections import deque
from itertools import pairwise

import cv2
import numpy as np

from ..attention.context import Cells
from ..attention.zones import is_ignored
from ..signals import SECOND, Gaze, Regime
from .palette import CUES, EYES, REGIMES, SURPRISE, ZONES, bgr

MAX_WIDTH = 1280  # a larger picture is shrunk: it is for a person to watch
_MIN_WIDTH = 480  # a smaller one is enlarged, or the caption could not be read
_TRAIL = 2 * SECOND
_MAX_TRAIL = 90  # points
_SHIFT = 4  # fractional bits of OpenCV's coordinates
_WHITE, _INK = (255, 255, 255), (28, 22, 18)


class SurpriseTint:
    """Tints a picture where it is surprising, against the strongest surprise of late."""

    def __init__(self) -> None:
        self._scale = 1e-6

    def apply(self, canvas: np.ndarray, surprise: np.ndarray) -> None:
        """Draw on a BGR picture, in place."""
        self._scale = max(float(surprise.max()), 0.98 * self._scale, 1e-6)
        # What is as surprising as most of the frame is not worth a tint.
        strength = np.sqrt(np.maximum(surprise - np.median(surprise), 0) / self._scale)
        cover = cv2.cvtColor((strength * 150).astype(np.uint8), cv2.COLOR_GRAY2BGR)
        cover = cv2.resize(cover, None, fx=4, fy=4, interpolation=cv2.INTER_CUBIC)
        paint = (cover * (np.array(bgr(SURPRISE), np.float32) / 255)).astype(np.uint8)
        size = canvas.shape[1::-1]
        cv2.multiply(canvas, cv2.resize(255 - cover, size), canvas, 1 / 255)
        cv2.add(canvas, cv2.resize(paint, size), canvas)


class Overlay:
    """Draws surprise, interest points, zones, cues, people, the recent path and the fixation."""

    def __init__(self) -> None:
        self._tint = SurpriseTint()
        self._resets: int | None = None
        # In head-base angles, so that the path stays on the scene while the head turns.
        self._trail: deque[tuple[int, float, float, Regime]] = deque(maxlen=_MAX_TRAIL)

    def draw(self, image: np.ndarray, gaze: Gaze) -> np.ndarray:
        """A new BGR picture of `canvas_size`. Call it for each frame in turn."""
        width, height = gaze.info.view.camera.width, gaze.info.view.camera.height
        size = canvas_size(image.shape[1], image.shape[0])
        canvas = resized_bgr(image, size)
        zoom = np.array(size) / (width, height)
        unit = max(size) / 640

        def place(pixels: object) -> list[list[int]]:
            spots = (np.reshape(np.array(pixels, float), (-1, 2)) + 0.5) * zoom - 0.5
            places: list[list[int]] = (np.clip(spots, -1e4, 1e4) * 2**_SHIFT).astype(int).tolist()
            return places

        def ring(centre: list[int], radius: float, colour: tuple[int, ...], line: float) -> None:
            thickness = max(round(line * unit), 1) if line else cv2.FILLED
            reach = round(radius * unit * 2**_SHIFT)
            cv2.circle(canvas, centre, reach, colour, thickness, cv2.LINE_AA, _SHIFT)

        self._tint.apply(canvas, gaze.choice.salience.surprise)
        for point in place(gaze.choice.salience.points):
            ring(point, 1.3, _WHITE, 0)
        view = gaze.info.view
        if gaze.zones:
            _hatch_zones(canvas, gaze)
        for cue in gaze.cues:  # one that is out of view shows at the nearest edge
            (spot,) = place(view.camera.clip(view.pixel(cue)))
            for radius in 6, 11:
                ring(spot, radius, bgr(CUES), 2)
        for person in gaze.people:
            (centre,) = place((person.x, person.y))
            radius = min(0.7 * person.size * zoom[0], size[0])
            ring(centre, radius / unit, bgr(EYES), 3 if person.id == gaze.attended else 1)
            corner = (np.array(centre) / 2**_SHIFT + (0.8 * radius, -0.8 * radius)).astype(int)
            _write(canvas, str(person.id), (int(corner[0]), int(corner[1])), unit, bgr(EYES))
        for face in gaze.faces:
            for eye in place([face.left, face.right]):
                ring(eye, 4, bgr(EYES), 1)
        pixels, regimes = self._path(gaze)
        for (start, end), regime in zip(pairwise(place(pixels)), regimes[1:], strict=True):
            thickness = max(round(1.5 * unit), 1)
            cv2.line(canvas, start, end, bgr(REGIMES[regime]), thickness, cv2.LINE_AA, _SHIFT)
        (fixation,) = place((gaze.x, gaze.y))
        ring(fixation, 17, _INK, 4)
        ring(fixation, 17, bgr(REGIMES[gaze.regime]), 2)
        ring(fixation, 3.2, _INK, 0)
        ring(fixation, 2, _WHITE, 0)
        _caption(canvas, gaze, size[0] / 640)
        return canvas

    def _path(self, gaze: Gaze) -> tuple[np.ndarray, list[Regime]]:
        info, trail = gaze.info, self._trail
        if info.resets != self._resets:
            self._resets = info.resets
            trail.clear()
        trail.append((info.stamp, gaze.pan, gaze.tilt, gaze.regime))
        while trail[0][0] < info.stamp - _TRAIL:
            trail.popleft()
        angles = np.array([point[1:3] for point in trail])
        return info.view.pixels(angles), [point[3] for point in trail]


def canvas_size(width: int, height: int) -> tuple[int, int]:
    """The overlay's size for a picture: its own where that is sensible, and even for encoders."""
    zoom = min(max(_MIN_WIDTH / width, 1), MAX_WIDTH / max(width, height))
    return max(round(width * zoom / 2), 1) * 2, max(round(height * zoom / 2), 1) * 2


def resized_bgr(image: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """A new BGR picture of another size."""
    # Halving is OpenCV's one quick way to shrink without aliasing.
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        image = cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2))
    image = cv2.resize(image, size)
    return cv2.cvtColor(image, cv2.COLOR_GRAY2BGR) if image.ndim == 2 else image


def _hatch_zones(canvas: np.ndarray, gaze: Gaze) -> None:
    height, width = canvas.shape[:2]
    cells = Cells(gaze.info.view, (max(height // 6, 1), max(width // 6, 1)))
    ignored = is_ignored((cells.pan, cells.tilt), gaze.zones).reshape(cells.shape).view(np.uint8)
    rows, columns = cv2.resize(ignored, (width, height), interpolation=cv2.INTER_NEAREST).nonzero()
    stripes = (rows + columns) % 12 < 2
    canvas[rows, columns] //= 2
    canvas[rows[stripes], columns[stripes]] = bgr(ZONES)


def _write(
    canvas: np.ndarray, text: str, origin: tuple[int, int], unit: float, colour: tuple[int, ...]
) -> None:
    font = cv2.FONT_HERSHEY_SIMPLEX
    cv2.putText(canvas, text, origin, font, 0.47 * unit, colour, max(int(unit), 1), cv2.LINE_AA)


def _caption(canvas: np.ndarray, gaze: Gaze, unit: float) -> None:
    height = canvas.shape[0]
    bar = canvas[max(height - round(26 * unit), 0) :]
    bar[:] = bar // 4
    middle = height - round(13 * unit)

    def write(text: str, x: float, colour: tuple[int, ...]) -> None:
        _write(canvas, text, (round(x * unit), middle + round(5 * unit)), unit, colour)

    def meter(share: float, colour: tuple[int, ...]) -> None:
        start, end = ((round(x * unit), middle) for x in (525, 525 + 100 * share))
        cv2.line(canvas, start, end, colour, max(round(5 * unit), 1), cv2.LINE_AA)

    colour = bgr(REGIMES[gaze.regime])
    cv2.circle(canvas, (round(15 * unit), middle), round(5 * unit), colour, cv2.FILLED, cv2.LINE_AA)
    write('Levy' if gaze.regime == Regime.LEVY else 'Brownian', 27, colour)
    whom = '' if gaze.attended is None else f', person {gaze.attended}'
    write(str(gaze.mode).replace('_', ' ') + whom, 115, _WHITE)
    write(f'disorder {gaze.disorder:.2f}', 410, _WHITE)
    meter(1, (90, 90, 90))
    meter(gaze.disorder, _WHITE)
