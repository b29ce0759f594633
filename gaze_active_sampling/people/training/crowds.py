"""What the head finder's training looks at: heads, and places that are sure to hold none."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterable

import numpy as np

from ...media.images import read_image
from ..boxes import Boxes
from ..heads import ASPECT
from ..labels import Label
from ..retina import LEVEL_EYES, Retina, axes, middles, zoomed
from .pictures import dead_leaves, shrunk

_SIDE = 640
_PORTRAIT_WIDTH = 64  # px; three times what the close network resolves
_LEAST_WIDTH = 9  # px; a smaller head is neither an example nor a background
_GENERATED = 100
_ROUGH = 0.3  # the trust in a head that no one drew
_UNKNOWN = complex(math.nan, math.nan)


class Crowds:
    """Pictures, and a row for each head in them. What a label does not say is NaN."""

    def __init__(
        self,
        heads: Iterable[Boxes],
        faces: Iterable[Boxes],
        eyes: Iterable[Label],
        backgrounds: Iterable[np.ndarray],
        rng: np.random.Generator,
    ) -> None:
        self.retinas: list[Retina] = []
        self.present: list[np.ndarray] = []  # the sides of all labelled heads in each picture
        self.complete: list[bool] = []  # whether a picture has no heads but those
        self._rows: list[tuple[int, np.ndarray, float]] = []
        for boxes in heads:
            self._add_heads(boxes)
        for boxes in faces:
            self._add_faces(boxes)
        for label in eyes:
            self._add_eyes(label)
        generated = (dead_leaves(rng) for _ in range(min(len(self.retinas), _GENERATED)))
        for image in (*backgrounds, *generated):
            self._add(image, np.empty((0, 5), complex), 0, True, 2 * _SIDE / max(image.shape))
        self.numbers = np.array([row[0] for row in self._rows], int)  # of each head's picture
        points = np.array([row[1] for row in self._rows]).reshape(-1, 5)
        self.sides, self.faces, self.eyes = points[:, :2], points[:, 2], points[:, 3:]
        self.trust = np.array([row[2] for row in self._rows])  # in `sides`, from 0 to 1
        self._searchable = np.flatnonzero(self.complete)

    def some_view(self, rng: np.random.Generator, size: int) -> tuple[int, complex, complex]:
        """A picture's number, a centre and a step across, for a view of `size` cells a side."""
        complete = rng.random() < 0.85
        number = rng.choice(self._searchable) if complete else rng.integers(len(self.retinas))
        retina = self.retinas[number]
        widest = 1.2 * min(retina.width, retina.height) / size
        step = widest * math.exp(-rng.uniform(0, math.log(max(widest / 0.8, 1.5))))
        # Views reach over the picture's edge, or an edge would be a sign of a head.
        spare = np.array([retina.width, retina.height]) - 0.4 * step * size
        shift = complex(*rng.uniform(-0.5, 0.5, 2) * spare)
        # What is no head upright is none on its side either.
        roll = rng.normal(0, 0.1) + (not len(self.present[number])) * rng.integers(4) * math.pi / 2
        return int(number), complex(retina.width, retina.height) / 2 + shift, cmath.rect(step, roll)

    def headless(self, number: int, centres: np.ndarray, widths: np.ndarray | float) -> np.ndarray:
        """Whether each guess in a picture is plainly not a head."""
        heads = self.present[number]
        width = np.abs(axes(heads))
        place = (centres[..., None] - middles(heads)) / width
        size = np.asarray(widths)[..., None] / width
        apart = (np.abs(place) > 0.8 * np.maximum(size, 1)) | (size < 0.4) | (size > 2.8)
        if self.complete[number]:
            return apart.all(axis=-1)
        on_person = (np.abs(place.real) < 0.5) & (np.abs(place.imag - 0.6) < 1) & (size < 1)
        return apart.all(axis=-1) & on_person.any(axis=-1)

    def _add_heads(self, boxes: Boxes) -> None:
        image, centres, sizes = _read(boxes)
        points = np.full((len(centres), 5), _UNKNOWN)
        points[:, :2] = centres[:, None] + sizes[:, None] / ASPECT**0.5 * LEVEL_EYES
        self._add(image, points, 1.0, True, _SIDE / max(image.shape))

    def _add_faces(self, boxes: Boxes) -> None:
        image, centres, sizes = _read(boxes)
        if (sizes**2 > 0.7 * image.shape[0] * image.shape[1]).any():
            return  # a face that was cut out shows no head
        points = np.full((len(centres), 5), _UNKNOWN)
        points[:, :2] = centres[:, None] + 1.25 * sizes[:, None] * (LEVEL_EYES - 0.15j)
        points[:, 2] = centres
        if boxes.poses is not None:
            pan, tilt = np.sin(boxes.poses.T)
            widths = 1.7 * sizes[:, None]
            behind = 0.33 * pan + 1j * (0.25 * tilt - 0.17)
            points[:, :2] = centres[:, None] + widths * (LEVEL_EYES + behind[:, None])
        trust = 0.0 if boxes.poses is None else _ROUGH
        # In a group, those who look away have no box.
        self._add(image, points, trust, len(centres) < 2, _SIDE / max(image.shape))

    def _add_eyes(self, label: Label) -> None:
        middle, axis = middles(label.eyes), axes(label.eyes)
        width = 2.6 * float(abs(axis))
        sides = middle + 0.1j * axis + width * LEVEL_EYES
        points = np.array([[*sides, middle + 0.5j * axis, *label.eyes]])
        self._add(label.read(), points, _ROUGH, False, _PORTRAIT_WIDTH / width)

    def _add(
        self, image: np.ndarray, points: np.ndarray, trust: float, complete: bool, zoom: float
    ) -> None:
        zoom = min(zoom, 1.0)
        points = zoomed(points, zoom)
        large = np.abs(axes(points[:, :2])) >= _LEAST_WIDTH
        self._rows += [(len(self.retinas), row, trust) for row in points[large]]
        self.retinas.append(shrunk(image, zoom))
        self.present.append(points[:, :2])
        self.complete.append(complete)


def _read(boxes: Boxes) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The image, and the centre of each box and the side of a square of its area."""
    image = read_image(boxes.path)
    x, y, width, height = boxes.pixels(image.shape[1], image.shape[0]).T
    return image, x + 1j * y, np.sqrt(width * height)
