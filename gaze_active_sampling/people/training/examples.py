"""Examples for the fixations: near misses of true eyes, and mined look-alikes."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..fixations import PUPIL
from ..retina import LEVEL_EYES, Field, Retina, adapt, axes, middles
from . import augment
from .disguises import cover_eyes, disguise
from .pictures import Pictures

_VIEW = 256


class Pool:
    """Places in the pictures, drawn the more often the more the network errs on them."""

    def __init__(self, ease: float) -> None:
        self.numbers: np.ndarray = np.empty(0, int)  # of their pictures
        self.eyes: np.ndarray = np.empty((0, 2), complex)
        self._ease = (
            ease  # the odds of a place that is always got right; 1 is added for a wrong one
        )
        self._errors: np.ndarray = np.empty(0)
        self._queue: np.ndarray = np.empty(0, int)

    def add(self, numbers: np.ndarray, eyes: np.ndarray) -> None:
        """Take more places."""
        self.numbers = np.concatenate([self.numbers, numbers])
        self.eyes = np.concatenate([self.eyes, eyes])
        self._errors = np.concatenate([self._errors, np.full(len(numbers), 0.3)])

    def draw(self, rng: np.random.Generator, count: int) -> np.ndarray:
        """The indices of some places."""
        if len(self._queue) < count:
            odds = self._errors + self._ease
            self._queue = rng.choice(len(odds), 64 * count, p=odds / odds.sum())
        drawn, self._queue = self._queue[:count], self._queue[count:]
        return drawn

    def rate(self, drawn: np.ndarray, wrongness: np.ndarray) -> None:
        """Take note of the log odds that the network gave to the wrong answer."""
        errors = 0.5 + 0.5 * np.tanh(wrongness / 2)
        self._errors[drawn] = errors + self._errors[drawn] * np.where(errors > 0.01, 0.4, 0.1)


def look_alikes(
    pictures: Pictures, rng: np.random.Generator, search: Callable[[Retina], np.ndarray], views: int
) -> tuple[np.ndarray, np.ndarray]:
    """The pictures' numbers and the eyes of all that `search` finds where there is no face."""
    found = [_mine(pictures, rng, search) for _ in range(views)]
    numbers = np.concatenate([np.full(len(eyes), number) for number, eyes in found])
    return numbers, np.concatenate([eyes for _, eyes in found])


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
    faces: np.ndarray,
    others: tuple[np.ndarray, np.ndarray],
) -> tuple[np.ndarray, np.ndarray]:
    """Views of `faces`, then of `others` (numbers and eyes); and the shifts to the faces' eyes."""
    count, truth = len(faces), pictures.eyes[faces]
    guesses = np.concatenate([near_misses(rng, truth, spread), near_misses(rng, others[1], 0.07)])
    numbers = np.concatenate([faces, others[0]])
    skews = augment.skews(rng, len(numbers))
    views, across, down = augment.look(pictures, rng, field, numbers, guesses, skews)
    # Look-alikes are disguised too, or a mask alone would make a face.
    worn = np.concatenate([truth, guesses[count:]])
    between = augment.in_view(middles(worn) - middles(guesses), across, down)
    steps = (augment.in_view(axes(worn) * turn, across, down) for turn in (1, 1j))
    disguise(rng, views, between - 1j * field.drop * field.eye_distance, *steps)
    cut = np.flatnonzero(rng.random(len(views)) < 0.15)
    kept = augment.cut_outs(rng, np.full(len(cut), field.eye_distance), field.size, margin=0.4)
    views[cut] = np.where(kept, views[cut], views[rng.integers(count, len(views), len(cut))])
    augment.occlude(rng, views, 0.2)
    offsets = truth - middles(guesses)[:count, None]
    seen = np.sort(augment.in_view(offsets, across[:count, None], down[:count, None]))
    return adapt(augment.relight(rng, views)), seen / field.eye_distance - LEVEL_EYES


def pupil_views(
    pictures: Pictures, rng: np.random.Generator, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Views of single eyes, and the (N, 1) shifts to their pupils."""
    views, shifts = _eye_views(pictures, rng, count)
    augment.occlude(rng, views, 0.1)
    return adapt(augment.relight(rng, views)), shifts[:, None] / PUPIL.field.eye_distance


def cover_views(
    pictures: Pictures, rng: np.random.Generator, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """Views of single eyes, and whether each is hidden: by skin, hair or anything else."""
    views, shifts = _eye_views(pictures, rng, count)
    numbers = rng.integers(len(pictures.eyes), size=count)
    eyes = pictures.eyes[numbers]
    elsewhere = rng.uniform(-1.5, 1.5, count) + 1j * rng.choice([-1.4, -0.9, 0.7, 2], count)
    guesses = eyes + (axes(eyes) * elsewhere)[:, None]
    covers = augment.look(pictures, rng, PUPIL.field, numbers, guesses, skew=0.14)[0]
    hidden = cover_eyes(rng, views, shifts, covers)
    return adapt(augment.relight(rng, views)), hidden


def _eye_views(
    pictures: Pictures, rng: np.random.Generator, count: int
) -> tuple[np.ndarray, np.ndarray]:
    numbers = rng.integers(len(pictures.eyes), size=count)
    pupils = pictures.eyes[numbers, rng.integers(2, size=count)]
    axis = axes(pictures.eyes[numbers]) * np.exp(augment.scatter(rng, count, 0.11))
    points = pupils + axis * augment.scatter(rng, count, rng.uniform(0.02, 0.08, count))
    guesses = points[:, None] + axis[:, None] * LEVEL_EYES
    views, across, down = augment.look(pictures, rng, PUPIL.field, numbers, guesses, skew=0.14)
    shifts = augment.in_view(pupils - points, across, down)
    augment.close_eyes(rng, views, shifts, 0.08)
    augment.add_rims(rng, views, 0.12)
    augment.add_glare(rng, views, 0.25)
    return views, shifts
