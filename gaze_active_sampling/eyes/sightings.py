"""What a model answers with."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..signals import Face
from .retina import axes, middles


@dataclass(frozen=True)
class Sightings:
    """Faces, best first, each with the fixations that led to it."""

    paths: np.ndarray  # complex (N, fixations); the last two are the left and the right eye
    confidences: np.ndarray

    @property
    def eyes(self) -> np.ndarray:
        """Complex (N, 2)."""
        return self.paths[:, -2:]

    def faces(self) -> list[Face]:
        """The same as plain numbers."""
        faces = []
        for pair, confidence in zip(self.eyes.tolist(), self.confidences.tolist(), strict=True):
            left, right = sorted((eye.real, eye.imag) for eye in pair)
            faces.append(Face(left, right, confidence))
        return faces


NOTHING = Sightings(np.empty((0, 2), complex), np.empty(0))


def distinct(eyes: np.ndarray, scores: np.ndarray, threshold: float, apart: float) -> np.ndarray:
    """The indices of scores above `threshold`, best first, less those near a better one.

    Two are near if their middles are within `apart` times the larger distance between the eyes.
    """
    order = np.argsort(-scores, kind='stable')[: np.count_nonzero(scores > threshold)]
    if len(order) < 2:
        return order
    middle, reach = middles(eyes[order]), apart * np.abs(axes(eyes[order]))
    near = np.abs(middle[:, None] - middle) < np.maximum(reach[:, None], reach)
    kept = np.ones(len(order), bool)
    for index in np.flatnonzero(near.sum(axis=1) > 1).tolist():
        if kept[index]:
            kept[index + 1 :] &= ~near[index, index + 1 :]
    return order[kept]
