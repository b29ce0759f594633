"""The eye model on masked, squeezed and small faces: `python -m benchmarks.eye_conditions`.

Every fifth BioID picture is altered in each way. A model's name or file may be given.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from functools import partial

import cv2
import numpy as np

from gaze_active_sampling import EyeSearch
from gaze_active_sampling.people.accuracy import THRESHOLDS, nearest_error
from gaze_active_sampling.people.retina import axes, middles

from .clips import print_table
from .eye_scenes import labelled

Altered = tuple[np.ndarray, np.ndarray]  # a picture and its eyes

# In eye distances from the point between the eyes.
_MASK = np.array([0.35j, 1 + 0.55j, 0.8 + 1.5j, 1.9j, -0.8 + 1.5j, -1 + 0.55j])
_PATCH = np.array([-0.15 - 0.3j, -0.12 + 0.3j, -0.9 + 0.35j, -0.95 - 0.25j])


def covered(outline: np.ndarray, shade: int, image: np.ndarray, eyes: np.ndarray) -> Altered:
    """With a flat shape drawn on the face."""
    corners = (middles(eyes) + axes(eyes) * outline).view(float).reshape(-1, 2)
    return cv2.fillPoly(image.copy(), [np.rint(corners).astype(np.int32)], (shade,)), eyes


def stretched(x: float, y: float, image: np.ndarray, eyes: np.ndarray) -> Altered:
    """Resized by these factors."""
    image = cv2.resize(image, None, fx=x, fy=y, interpolation=cv2.INTER_AREA)
    return image, (eyes.real + 0.5) * x - 0.5 + 1j * ((eyes.imag + 0.5) * y - 0.5)


def small(distance: float, image: np.ndarray, eyes: np.ndarray) -> Altered:
    """With eyes so many pixels apart, in a picture of 640×480."""
    zoom = distance / float(abs(axes(eyes)))
    image, eyes = stretched(zoom, zoom, image, eyes)
    spare = (100, 380 - image.shape[0]), (100, 540 - image.shape[1])
    return np.pad(image, spare, constant_values=110), eyes + 100 + 100j


CONDITIONS: dict[str, Callable[[np.ndarray, np.ndarray], Altered]] = {
    'As it is': partial(stretched, 1, 1),
    'A light mask': partial(covered, _MASK, 210),
    'A dark mask': partial(covered, _MASK, 25),
    'A light patch on the left eye': partial(covered, _PATCH, 170),
    'A dark patch on the left eye': partial(covered, _PATCH, 25),
    'Squeezed to 0.6 of its width': partial(stretched, 0.6, 1),
    'Squeezed to 0.6 of its height': partial(stretched, 1, 0.6),
    **{f'Eyes {distance} px apart': partial(small, distance) for distance in (24, 16, 12)},
}


def rows(search: EyeSearch) -> Iterator[list[object]]:
    """For each condition: the accuracy, and how often each eye is called hidden."""
    samples = [(label.read(), label.eyes) for label in labelled('bioid')[::5]]
    for name, alter in CONDITIONS.items():
        answers = [(search.find(image), eyes) for image, eyes in (alter(*s) for s in samples)]
        errors = np.array([nearest_error(*answer) for answer in answers])
        hidden = np.mean([faces[0].hidden for faces, _ in answers if faces] or [(0, 0)], axis=0)
        shares = *(np.mean(errors <= e) for e in THRESHOLDS), *hidden
        yield [name, *(f'{100 * share:.1f}' for share in shares)]


if __name__ == '__main__':
    cv2.setNumThreads(1)
    within = [f'e ≤ {threshold:.2f}, %' for threshold in THRESHOLDS]
    print_table(
        ['BioID', *within, 'Left hidden, %', 'Right hidden, %'], rows(EyeSearch(*sys.argv[1:2]))
    )
