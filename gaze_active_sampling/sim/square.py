"""The demo's scene: a town square that is empty, has a walker, a crowd, a visitor, and is empty."""

from __future__ import annotations

import math
from pathlib import Path

import cv2
import numpy as np

from ..media.images import read_image
from .actors import draw_figure
from .scene import Scene
from .visitor import draw_visitor

_SCALE = 520  # px a radian
_WIDTH, _HEIGHT = 1720, 1040
_HORIZON = _HEIGHT // 2 - 20
_FACE = Path(__file__).with_name('face.jpg')
_FACE_HEIGHT = 130  # px
_EYES_IN_FACE = 0.499, 0.339  # of its width and height
_PHASES = (
    (6.0, 'nothing happens'),
    (16.0, 'one event'),
    (24.0, 'a crowd'),
    (38.0, 'a visitor'),
    (64.0, 'all is quiet'),
)
_VISITOR_SCALE = 0.42  # of the portrait's pixels
_VISITOR_HEAD = 0.07  # rad to each side of the eyes
_YAWS = (32, 33, 35, 36), (0, 1.15, 1.15, 0)  # times, and how far the visitor has turned away
_CROWD = 130
_FIGURE = 0.2  # rad


class Square(Scene):
    """A panorama that is linear in pan and tilt, with a portrait on a wall at `face`."""

    duration = _PHASES[-1][0]

    def __init__(self, seed: int = 0, face: tuple[float, float] = (-0.8, -0.2)) -> None:
        random = np.random.default_rng(seed)
        self.face = face
        self._backdrop = _paint_backdrop(random)
        self._portrait = read_image(_FACE)
        self._hang_portrait()
        # Each of the crowd: where it starts, its row, its speed, the phase of its step, its colour.
        low, high = (-1.6, -0.1, -0.2, 0, 30, 30, 30), (1.6, 0.7, 0.2, 7, 255, 255, 255)
        crowd = random.uniform(low, high, (_CROWD, 7))
        crowd[:, 2] += np.copysign(0.1, crowd[:, 2])
        self._crowd = crowd[crowd[:, 1].argsort()]

    def phase(self, time: float) -> str:
        return next(name for end, name in _PHASES if time % self.duration < end)

    def locate(self, angles: np.ndarray) -> np.ndarray:
        pixels: np.ndarray = angles * (-_SCALE, _SCALE) + (_WIDTH / 2, _HEIGHT / 2)
        return pixels

    def picture(self, time: float) -> np.ndarray:
        if self.phase(time) == 'a visitor':
            picture, (x, y) = self._backdrop.copy(), self.locate(self._visitor(time))[0].tolist()
            yaw = float(np.interp(time % self.duration, *_YAWS))
            draw_visitor(picture, self._portrait, (x, y), _VISITOR_SCALE, yaw)
            return picture
        figures = self._figures(time)
        picture = self._backdrop.copy() if len(figures) else self._backdrop
        for centre, figure in zip(self.locate(figures[:, :2]), figures.tolist(), strict=True):
            draw_figure(picture, centre, _FIGURE * _SCALE, time + figure[3], tuple(figure[4:]))
        return picture

    def targets(self, time: float) -> np.ndarray:
        centres, half = self._figures(time)[:, :2], (0.2 * _FIGURE, 0.5 * _FIGURE)
        if self.phase(time) == 'a visitor':
            centres, half = self._visitor(time), (_VISITOR_HEAD, _VISITOR_HEAD)
        return np.hstack([centres - half, centres + half])

    def _visitor(self, time: float) -> np.ndarray:
        """Where the eyes are: the visitor steps up from the side, and then sways a little."""
        since = time % self.duration - _PHASES[2][0]
        return np.array([[0.1 - 0.5 * math.exp(-since) + 0.025 * math.sin(1.3 * since), -0.05]])

    def _figures(self, time: float) -> np.ndarray:
        phase = self.phase(time)
        time %= self.duration
        if phase == 'one event':
            return np.array([[0.14 * (time - _PHASES[0][0]) - 0.95, 0.08, 0, 0, 40, 50, 220]])
        crowd = self._crowd[: _CROWD if phase == 'a crowd' else 0].copy()
        crowd[:, 0] = (crowd[:, 0] + crowd[:, 2] * time + 1.6) % 3.2 - 1.6
        return crowd

    def _hang_portrait(self) -> None:
        portrait = self._portrait
        size = round(portrait.shape[1] * _FACE_HEIGHT / portrait.shape[0]), _FACE_HEIGHT
        corner = self.locate(np.array([self.face]))[0] - np.multiply(_EYES_IN_FACE, size)
        left, top = corner.round().astype(int).tolist()
        right, bottom = left + size[0], top + size[1]
        cv2.rectangle(
            self._backdrop, (left - 5, top - 5), (right + 4, bottom + 4), (30, 45, 60), -1
        )
        self._backdrop[top:bottom, left:right] = cv2.resize(
            portrait, size, interpolation=cv2.INTER_AREA
        )


def _paint_backdrop(random: np.random.Generator) -> np.ndarray:
    def mottle(grain: int) -> np.ndarray:
        noise = random.standard_normal((_HEIGHT // grain, _WIDTH // grain), np.float32)
        return cv2.resize(noise, (_WIDTH, _HEIGHT), interpolation=cv2.INTER_CUBIC)[..., None]

    clouds = np.clip(0.3 * mottle(90) + 0.15 * mottle(30) + 0.08 * mottle(12), 0, 1)
    picture = (np.array([225, 180, 135], np.float32) * (1 - clouds) + 245 * clouds).astype(np.uint8)
    picture[_HORIZON:] = 125, 135, 142
    row, height = _HORIZON, 8.0
    while row < _HEIGHT:
        for left in np.arange(-random.uniform(0, 40), _WIDTH, 2.5 * height).astype(int).tolist():
            stone = (np.array([128, 140, 150]) * random.uniform(0.88, 1.12)).tolist()
            corner = left + math.floor(2.5 * height) - 3, row + round(height) - 3
            cv2.rectangle(picture, (left, row), corner, stone, -1)
        row, height = row + round(height), height * 1.09
    left = 0
    while left < _WIDTH:
        width, top = int(random.integers(130, 240)), _HORIZON - int(random.integers(190, 360))
        wall = random.uniform((110, 140, 160), (185, 200, 230))
        cv2.rectangle(picture, (left, top), (left + width, _HORIZON), wall.tolist(), -1)
        cv2.rectangle(picture, (left, top), (left + width, top + 12), (0.5 * wall).tolist(), -1)
        for y in range(top + 30, _HORIZON - 40, int(random.integers(48, 62))):
            for x in range(left + 16, left + width - 30, int(random.integers(38, 48))):
                glass = (np.array([110, 85, 65]) * random.uniform(0.5, 1.6)).tolist()
                cv2.rectangle(picture, (x, y), (x + 20, y + 30), glass, -1)
        left += width
    return np.clip(picture + 3 * mottle(6) + 4 * mottle(25), 0, 255).astype(np.uint8)
