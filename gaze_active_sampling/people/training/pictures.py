"""What training looks at: labelled faces, and views that are sure to hold no upright face."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterable

import cv2
import numpy as np

from ..retina import Retina, axes, middles, zoomed

_LARGEST_EYE_DISTANCE = 120  # three times what the finest fixation resolves
_BACKGROUND_SIDE = 1280
_GENERATED = 150


class Pictures:
    """Labelled pictures, followed by faceless backgrounds: those given, and generated ones."""

    def __init__(
        self,
        labelled: Iterable[tuple[np.ndarray, np.ndarray]],
        backgrounds: Iterable[np.ndarray],
        rng: np.random.Generator,
    ) -> None:
        self.retinas: list[Retina] = []
        pairs = []
        for image, eyes in labelled:
            zoom = min(_LARGEST_EYE_DISTANCE / abs(complex(axes(eyes))), 1.0)
            self.retinas.append(shrunk(image, zoom))
            pairs.append(zoomed(eyes, zoom))
        self.eyes = np.array(pairs)
        self.retinas += [
            shrunk(image, min(_BACKGROUND_SIDE / max(image.shape), 1.0)) for image in backgrounds
        ]
        self.retinas += [Retina(dead_leaves(rng)) for _ in range(min(len(pairs), _GENERATED))]

    def faceless_view(self, rng: np.random.Generator, size: int) -> tuple[int, complex, complex]:
        """A picture's number, a centre and a step across, for a view of `size` cells a side.

        A labelled picture may show more faces than its label, so it is seen upside down.
        """
        if rng.random() < 0.5:
            number, roll = rng.integers(len(self.eyes)), rng.uniform(0.55, 1.45) * math.pi
        else:
            number = rng.integers(len(self.eyes), len(self.retinas))
            roll = rng.normal(0, 0.1) + rng.choice([0, 0, 1, 2, 3, rng.uniform(0, 4)]) * math.pi / 2
        retina = self.retinas[number]
        widest = min(retina.width, retina.height) / size
        step = widest * math.exp(-rng.uniform(0, math.log(max(widest / 0.8, 1.5))))
        spare = np.maximum(np.array([retina.width, retina.height]) - step * size, 0)
        shift = complex(*rng.uniform(-0.5, 0.5, 2) * spare)
        return int(number), complex(retina.width, retina.height) / 2 + shift, cmath.rect(step, roll)

    def is_face_part(self, number: int, guesses: np.ndarray) -> np.ndarray:
        """Which guesses lie on a labelled person's face or chest but are plainly not the eyes."""
        axis = axes(self.eyes[number])
        place = (middles(guesses) - middles(self.eyes[number])) / axis
        size = np.abs(axes(guesses) / axis)
        on_person = (np.abs(place.real) < 1.1) & (place.imag > -1.2)
        return on_person & ((np.abs(place) > 0.8 * np.maximum(size, 1)) | (size < 0.4))


def shrunk(image: np.ndarray, zoom: float) -> Retina:
    """The image on a retina, made smaller if `zoom` is under 1."""
    if zoom < 1:
        image = cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    return Retina(image)


def dead_leaves(rng: np.random.Generator, side: int = 512) -> np.ndarray:
    """Overlapping shapes of all sizes, which have the statistics of a cluttered scene."""
    canvas = np.full((side, side), 128, np.uint8)
    count, smallest = int(rng.integers(300, 2500)), rng.uniform(2, 7)
    round_share, slant = rng.random(), rng.choice([2, 10, 90])
    for radius in np.sort(np.minimum(smallest / rng.uniform(1e-6, 1, count) ** 0.7, 200))[::-1]:
        sides = 2 * radius * np.exp(rng.normal(0, 0.6, 2))
        box = (rng.uniform(0, side, 2).tolist(), sides.tolist(), float(rng.normal(0, slant)))
        shade = (float(rng.integers(256)),)
        if rng.random() < round_share:
            cv2.ellipse(canvas, box, shade, -1, cv2.LINE_AA)
        else:
            cv2.fillConvexPoly(canvas, cv2.boxPoints(box).astype(np.int32), shade, cv2.LINE_AA)
    return cv2.GaussianBlur(canvas, (0, 0), rng.uniform(0.5, 2))
