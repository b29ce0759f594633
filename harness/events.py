"""A search task: in a frozen scene, one figure at a time appears somewhere in reach."""

from __future__ import annotations

import math

import numpy as np

from gaze_active_sampling.geometry.view import Angles
from gaze_active_sampling.sim.actors import draw_figure
from gaze_active_sampling.sim.scene import Scene

from .distractors import draw_fan, draw_screen, draw_tree

EVENT_TIME = 8.0  # s
DISTRACTORS = {'fan': (draw_fan, 0.16), 'screen': (draw_screen, 0.16), 'tree': (draw_tree, 0.3)}

_FIGURE = 0.13  # rad
_PACING = 0.02  # rad to each side
_CLEARANCE = 0.3  # rad between an event and the distractor
_APART = 0.4  # rad between two events in a row, so that the second starts out of view


class Events(Scene):
    """`count` events on the first picture of `stage`, and a distractor that never stops."""

    def __init__(
        self,
        stage: Scene,
        reach: Angles,
        seed: int,
        count: int = 10,
        distractor: str | None = None,
    ) -> None:
        self.duration = count * EVENT_TIME
        self._stage, self._backdrop, self._distractor = stage, stage.picture(0.0), distractor
        random = np.random.default_rng(seed)
        self.distractor_place = random.uniform(-1, 1, 2) * reach
        self._places = [np.zeros(2)]
        while len(self._places) <= count:
            place = random.uniform(-1, 1, 2) * reach
            unseen = np.abs(place - self._places[-1]).max() > _APART
            if unseen and math.dist(place, self.distractor_place) > _CLEARANCE:
                self._places.append(place)
        self._colours = random.uniform(20, 255, (count, 3)).tolist()

    def phase(self, time: float) -> str:
        return 'one event'

    def locate(self, angles: np.ndarray) -> np.ndarray:
        return self._stage.locate(angles)

    def picture(self, time: float) -> np.ndarray:
        picture = self._backdrop.copy()
        if self._distractor:
            draw, size = DISTRACTORS[self._distractor]
            draw(picture, *self._in_pixels(self.distractor_place, size), time)
        colour = tuple(self._colours[self._event(time)])
        draw_figure(picture, *self._in_pixels(self._place(time), _FIGURE), time, colour)
        return picture

    def targets(self, time: float) -> np.ndarray:
        place, half = self._place(time), (0.2 * _FIGURE, 0.5 * _FIGURE)
        return np.hstack([place - half, place + half])[None]

    def _event(self, time: float) -> int:
        return int(time % self.duration / EVENT_TIME)

    def _place(self, time: float) -> np.ndarray:
        return np.add(self._places[1 + self._event(time)], (_PACING * math.sin(2 * time), 0))

    def _in_pixels(self, place: np.ndarray, size: float) -> tuple[tuple[float, float], float]:
        top, middle, bottom = self.locate(place + np.outer((-0.5, 0, 0.5), (0, size))).tolist()
        return (middle[0], middle[1]), math.dist(top, bottom)
