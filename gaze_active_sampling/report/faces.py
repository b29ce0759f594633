"""A picture of the saccades that found each face."""

from __future__ import annotations

from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from ..files import replacing
from ..people.retina import axes
from ..people.sightings import Sightings
from .palette import EYES, SURPRISE, bgr

_SHIFT = 4  # fractional bits of OpenCV's coordinates


def save_saccades(path: Path, image: np.ndarray, sightings: Sightings) -> None:
    """Write the image as a PNG, with a dot on each fixation and a ring about each eye."""
    canvas = cv2.cvtColor(image, cv2.COLOR_GRAY2BGR) if image.ndim == 2 else image.copy()
    for fixations, distance in zip(sightings.paths, np.abs(axes(sightings.eyes)), strict=True):
        points = [(round(p.real), round(p.imag)) for p in (fixations * 2**_SHIFT).tolist()]
        line = max(round(distance / 60), 1)
        for start, end in pairwise(points):
            cv2.line(canvas, start, end, bgr(SURPRISE), line, cv2.LINE_AA, _SHIFT)
            cv2.circle(canvas, start, 2 * line << _SHIFT, bgr(SURPRISE), -1, cv2.LINE_AA, _SHIFT)
        radius = round(0.15 * distance * 2**_SHIFT)
        for eye in points[-2:]:
            cv2.circle(canvas, eye, radius, bgr(EYES), line, cv2.LINE_AA, _SHIFT)
    with replacing(path) as draft:
        draft.write_bytes(cv2.imencode('.png', canvas)[1].tobytes())
