"""Examples for the fixations: near misses of true eyes, and mined look-alikes."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..fixations import PUPIL
from ..retina import LEVEL_EYES, Field, Retina, adapt, axes, middles
from . import augment
from .pictures import Pictures

_VIEW = 256


class LookAlikes:
    """Places without a face that earlier stages took for one, drawn by how hard they still are."""

    def __init__(self) -> None:
        self.numbers: np.ndarray = np.empty(0, int)  # of their pictures
        self.eyes: np.ndarray = np.empty((0, 2), complex)
        self._hardness: np.ndarray = np.empty(0)
        self._queue: np.ndarray = np.empty(0, int)

    def mine(
        self,
        pictures: Pictures,
        rng: np.random.Generator,
        search: Callable[[Retina], np.ndarray],
        views: int,
    ) -> None:
        """Add whatever `search` finds in so many views that hold no face."""
        found = [_mine(pictures, rng, search) for _ in range(views)]
        numbers = np.concatenate([np.full(len(eyes), number) for number, eyes in found])
        self.numbers = np.concatenate([self.numbers, numbers])
        self.eyes = np.concatenate([self.eyes, *(eyes for _, eyes in found)])
        self._hardness = np.concatenate([self._hardness, np.full(len(numbers), 0.3)])

    def draw(self, rng: np.random.Generator, count: int) -> np.ndarray:
        """The indices of some look-alikes."""
        if len(self._queue) < count:
            odds = self._hardness / self._hardness.sum()
            self._queue = rng.choice(len(odds), 32 * count, p=odds)
        drawn, self._queue = self._queue[:count], self._queue[count:]
        return drawn

    def rate(self, drawn: np.ndarray, scores: np.ndarray) -> None:
        """Take note of the scores that the network in training gave them."""
        belief = 1 / (1 + np.exp(-np.clip(scores, -20, 20)))
        self._hardness[drawn] = 0.4 * self._hardness[drawn] * (belief > 0.01) + belief + 0.004


def _mine(
    pictures: Pictures, rng: np.random.Generator, search: Callable[[Retina], np.ndarray]
) -> tuple[int, np.ndarray]:
    upright = rng.random() < 0.15
    if upright:
        number = int(rng.integers(len(pictures.eyes)))
        axis = complex(axes(pictures.eyes[number]))
        centre = complex(middles(pictures.eyes[number])) + 0.7j * axis
        step = axis * rng.uniform(2.5, 5) / _VIEW * np.exp(1j * rng.normal(0, 0.3))
    else:
        number, centre, step = pictures.faceless_view(rng, _VIEW)
    view = pictures.retinas[number].sample(centre, step, 1j * step, _VIEW)
    eyes = centre + step * (search(Retina(view)) - (_VIEW - 1) / 2 * (1 + 1j))
    return number, eyes[pictures.is_face_part(number, eyes)] if upright else eyes


def near_misses(rng: np.random.Generator, eyes: np.ndarray, spread: float) -> np.ndarray:
    """The eyes shifted, zoomed and rolled by up to about `spread` eye distances or radians."""
    count = len(eyes)
    spreads = spread * rng.uniform(0.2, 1, count)
    middle = middles(eyes) + axes(eyes) * augment.scatter(rng, count, spreads)
    axis = axes(eyes) * np.exp(augment.scatter(rng, count, spreads))
    return middle[:, None] + axis[:, None] * LEVEL_EYES


def face_views(
    pictures: Pictures,
    rng: np.random.Generator,
    field: Field,
    spread: float,
    others: tuple[np.ndarray, np.ndarray],
) -> tuple[np.ndarray, np.ndarray]:
    """As many views of faces as of `others` (picture numbers and eyes), then those; and shifts."""
    count = len(others[0])
    numbers = rng.integers(len(pictures.eyes), size=count)
    truth = pictures.eyes[numbers]
    guesses = np.concatenate([near_misses(rng, truth, spread), near_misses(rng, others[1], 0.07)])
    numbers = np.concatenate([numbers, others[0]])
    views, across, down = augment.look(pictures, rng, field, numbers, guesses, skew=0.1)
    augment.occlude(rng, views, 0.3)
    offsets = truth - middles(guesses)[:count, None]
    seen = augment.in_view(offsets, across[:count, None], down[:count, None])
    seen = np.where((across.conj() * down).imag[:count, None] > 0, seen, seen[:, ::-1])
    return adapt(augment.relight(rng, views)), seen / field.eye_distance - LEVEL_EYES


def pupil_views(
    pictures: Pictures, rng: np.random.Generator, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Views of single eyes, and the (N, 1) shifts to their pupils."""
    numbers = rng.integers(len(pictures.eyes), size=count)
    pupils = pictures.eyes[numbers, rng.integers(2, size=count)]
    axis = axes(pictures.eyes[numbers]) * np.exp(augment.scatter(rng, count, 0.11))
    points = pupils + axis * augment.scatter(rng, count, rng.uniform(0.03, 0.08, count))
    guesses = points[:, None] + axis[:, None] * LEVEL_EYES
    views, across, down = augment.look(pictures, rng, PUPIL.field, numbers, guesses, skew=0.14)
    shifts = augment.in_view(pupils - points, across, down)
    augment.close_eyes(rng, views, shifts, 0.08)
    augment.add_rims(rng, views, 0.12)
    augment.add_glare(rng, views, 0.25)
    augment.occlude(rng, views, 0.1)
    return adapt(augment.relight(rng, views)), shifts[:, None] / PUPIL.field.eye_distance
