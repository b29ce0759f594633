"""What stays put in the picture while the camera turns: a clock, a logo, projector dots."""

from __future__ import annotations

import math

import cv2
import numpy as np

from .foveation import CELL, Pictures

_SURROUND = 15, 15  # px
_NEW_VIEW = 8.0  # px by which the scene must move for a picture to be a new sample
_MEMORY = 60  # samples
_FEWEST = 5
_CHANCE = 0.12  # the share of the detail that stays put by chance, in the long run
_FAINT = 40.0  # (grey levels over two pixels)² of detail that is too faint to matter
_OPAQUE = 0.45  # the share that stays put on something that covers the scene
_CENTRE = 0.3  # short sides from the axis, within which a head holds what it follows
_SACCADE = 100.0  # px/s of the joints; nothing is followed exactly at this speed
_PATIENCE = 3.0  # s of turning before a camera without joints is believed not to follow it
_FRINGE = np.ones((5, 5), np.uint8)


class FixedPattern:
    """Averages the pictures' detail over many views. The scene averages out, and the rest stays.

    A pattern that lies over the whole scene is subtracted. One that covers a part of it is hidden
    too, since a clock's digits change.
    """

    def __init__(self, size: tuple[int, int]) -> None:
        width, height = size
        self._cells = width // CELL, height // CELL
        self._mean = np.zeros((height, width), np.float32)
        # For each cell: samples, their agreement with the mean, and their energy.
        self._count, self._alike, self._energy = np.zeros((3, *self._cells[::-1]), np.float32)
        y, x = (np.mgrid[: self._cells[1], : self._cells[0]] + 0.5) * CELL
        self._points = np.dstack([x, y])
        self._outer = np.hypot(x - width / 2, y - height / 2) > _CENTRE * min(size)
        self._moved = np.zeros_like(self._points)  # px since the last sample
        self._last: np.ndarray | None = None  # sample
        self._seconds = 0.0
        self._pattern: np.ndarray | None = None
        self._hidden: np.ndarray | None = None

    def remove(self, pictures: Pictures) -> Pictures:
        """The pictures without what has been learnt."""
        pattern, hidden = self._pattern, pictures.hidden
        if pattern is None:
            return pictures
        # Exposure changes the pattern's strength, and a projector may be off in this frame.
        strength = np.vdot(_detail(pictures.working), pattern) / (np.vdot(pattern, pattern) + 1)
        scaled = pattern * min(max(float(strength), 0.0), 2.5)
        working = cv2.subtract(pictures.working, scaled, dtype=cv2.CV_8U)
        if self._hidden is not None:
            hidden = self._hidden if hidden is None else hidden | self._hidden
        return pictures._replace(working=working, hidden=hidden)

    def learn(self, picture: np.ndarray, turn: np.ndarray, seconds: float, joints: bool) -> None:
        """Take a working picture, and the homography by which the scene moved into it.

        Where there are `joints`, that is their word, since the pattern can mislead the alignment.
        """
        flow = cv2.perspectiveTransform(self._points, turn) - self._points
        self._moved += flow
        self._seconds += seconds
        row, column = len(flow) // 2, flow.shape[1] // 2
        x, y = self._moved[row, column].tolist()
        if math.hypot(x, y) < _NEW_VIEW:
            return
        weights = np.abs(self._moved).max(2) > _NEW_VIEW / 2
        if not (joints and math.hypot(*flow[row, column]) > _SACCADE * seconds):
            weights &= self._outer
        self._moved[:] = 0
        last, self._last = self._last, picture
        # A picture that hardly changed is frozen, or the base has turned against the head.
        if last is None or cv2.norm(picture, last, cv2.NORM_L1) < picture.size:
            return
        self._add(_detail(picture), weights, (x / math.hypot(x, y), y / math.hypot(x, y)))
        if joints or self._seconds > _PATIENCE:
            self._decide()

    def _add(self, detail: np.ndarray, weights: np.ndarray, way: tuple[float, float]) -> None:
        # An edge along the turn stays put too, so only the slope across the turn is evidence.
        slope = np.array([[0, -way[1], 0], [-way[0], 0, way[0]], [0, way[1], 0]], np.float32)
        now, usual = (cv2.filter2D(p, -1, slope) for p in (detail, self._mean))
        self._count = np.minimum(self._count + weights, _MEMORY)
        rate = weights / np.maximum(self._count, 1)
        for mean, product in (self._alike, now * usual), (self._energy, now * now):
            mean += (cv2.resize(product, self._cells, interpolation=cv2.INTER_AREA) - mean) * rate
        self._mean += (detail - self._mean) * _pixels(rate)

    def _decide(self) -> None:
        alike, energy = (cv2.blur(m, (3, 3)) for m in (self._alike, self._energy))
        share = alike / (energy + _FAINT) * (self._count >= _FEWEST)
        chance = _CHANCE + 1.5 / np.maximum(self._count, 1)
        everywhere = np.count_nonzero(share > chance) > share.size / 3
        fixed = self._count >= _FEWEST if everywhere else share > np.maximum(2 * chance, _OPAQUE)
        self._pattern = self._hidden = None
        if everywhere:
            self._pattern = self._mean * _pixels(fixed)
        elif fixed.any():
            self._hidden = _pixels(cv2.dilate(fixed.view(np.uint8), _FRINGE)).view(bool)
            self._pattern = self._mean * self._hidden


def _detail(picture: np.ndarray) -> np.ndarray:
    return cv2.subtract(picture, cv2.blur(picture, _SURROUND), dtype=cv2.CV_32F)


def _pixels(cells: np.ndarray) -> np.ndarray:
    return cells.repeat(CELL, 0).repeat(CELL, 1)
