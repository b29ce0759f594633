"""Peripheral vision: a coarse look at the whole picture that proposes where to fixate."""

from __future__ import annotations

from collections.abc import Sequence

import cv2
import numpy as np

from .network import Layer, Network, eye_shifts
from .retina import LEVEL_EYES, Retina, zoomed
from .sheet import Region, Scanner

LAYERS = (Layer(4, 2, 8), Layer(3, 2, 16), Layer(3, 1, 16), Layer(3, 1, 24), Layer(1, 1, 5))
SCANNER = Scanner(field=24, stride=4, margin=6, gap=4, surround=9)
EYE_DISTANCES = (4.2, 11.0)  # in an octave's pixels; more than an octave, so that they overlap
TYPICAL_DISTANCE = 7.0
DROP = 0.35  # eye distances from the eyes down to the point that an output answers for

_NEIGHBOURS = np.ones((3, 3), np.uint8)


def propose(
    network: Network, retina: Retina, regions: Sequence[Region], threshold: float
) -> np.ndarray:
    """Rough (N, 2) eyes for each peak of the score above `threshold`, best first."""
    if not regions:
        return np.empty((0, 2), complex)
    scan = SCANNER.scan(network, retina, regions)
    scores = scan.responses[..., 0].copy()
    peaks = np.flatnonzero(scores >= np.maximum(cv2.dilate(scores, _NEIGHBOURS), threshold))
    answers, centres, zooms = scan.at(peaks[np.argsort(-scores.take(peaks), kind='stable')])
    eyes = centres[:, None] + TYPICAL_DISTANCE * (LEVEL_EYES + eye_shifts(answers))
    return zoomed(eyes, zooms[:, None])
