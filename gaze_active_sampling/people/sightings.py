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
    confidences: list[float]
    hidden: np.ndarray | None = None  # bool (N, 2), from a model that can tell

    @property
    def eyes(self) -> np.ndarray:
        """Complex (N, 2)."""
        return self.paths[:, -2:]

    def faces(self) -> list[Face]:
        """The same as plain numbers."""
        faces = []
        hidden = np.zeros(self.eyes.shape, bool) if self.hidden is None else self.hidden
        for pair, covers, confidence in zip(
            self.eyes.tolist(), hidden.tolist(), self.confidences, strict=True
        ):
            left, right = sorted(
                ((eye.real, eye.imag), cover) for eye, cover in zip(pair, covers, strict=True)
            )
            faces.append(Face(left[0], right[0], confidence, hidden=(left[1], right[1])))
        return faces


NOTHING = Sightings(np.empty((0, 2), complex), [])


def distinct(eyes: np.ndarray, scores: np.ndarray, threshold: float, apart: float) -> np.ndarray:
    """The indices of scores above `threshold`, best first, less those near a better one.

    Two are near if their middles are within `apart` times the larger distance between the eyes.
    """
    order = np.argsort(-scores, kind='stable')
    order = order[scores[order] > threshold]
    if len(order) < 2:
        return order
    centres, reaches = middles(eyes[order]), apart * np.abs(axes(eyes[order]))
    near = np.abs(centres[:, None] - centres) < np.maximum(reaches[:, None], reaches)
    kept, covered = [], np.zeros(len(order), bool)
    for index in range(len(order)):
        if not covered[index]:
            kept.append(index)
            covered |= near[index]
    return order[kept]
