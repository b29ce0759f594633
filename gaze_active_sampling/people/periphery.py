"""Peripheral vision: a coarse look at the whole picture that proposes where to fixate."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from .network import Layer, Network, eye_shifts
from .retina import LEVEL_EYES, Retina, adapt_locally, zoomed

LAYERS = (Layer(4, 2, 8), Layer(3, 2, 16), Layer(3, 1, 16), Layer(3, 1, 24), Layer(1, 1, 5))
FIELD = 24  # pixels of an octave that one output sees
STRIDE = 4
EYE_DISTANCES = (4.2, 11.0)  # in an octave's pixels; more than an octave, so that they overlap
TYPICAL_DISTANCE = 7.0
BLANK = 110  # the grey between regions
DROP = 0.35  # eye distances from the eyes down to the point that an output answers for

_MARGIN = 6
_GAP = 4
_BAND = 24_000  # pixels at a time, so that a layer's fields stay in the processor's cache
_NEIGHBOURS = np.ones((3, 3), np.uint8)


class Region(NamedTuple):
    """A rectangle of one octave, in that octave's pixels."""

    octave: int
    left: int
    top: int
    width: int
    height: int


def whole_picture(width: int, height: int, finest: int) -> list[Region]:
    """Every octave from `finest` up that could hold a face."""
    return [
        Region(octave, 0, 0, width >> octave, height >> octave)
        for octave in range(finest, (min(width, height) // 8).bit_length())
    ]


def propose(
    network: Network, retina: Retina, regions: Sequence[Region], threshold: float
) -> np.ndarray:
    """Rough (N, 2) eyes for each peak of the score above `threshold`, best first."""
    if not regions:
        return np.empty((0, 2), complex)
    layout = _lay_out(tuple((region.width, region.height) for region in regions))
    sheet = np.full(layout.shape, BLANK, np.uint8)
    for (octave, left, top, width, height), (x, y) in zip(regions, layout.corners, strict=True):
        source = retina.octave(octave)
        sheet[y : y + height, x : x + width] = source[top : top + height, left : left + width]
    responses = _respond(network, adapt_locally(sheet))
    scores = responses[..., 0].copy()
    peaks = np.flatnonzero(scores >= np.maximum(cv2.dilate(scores, _NEIGHBOURS), threshold))
    peaks = peaks[np.argsort(-scores.take(peaks), kind='stable')]
    offsets = LEVEL_EYES + eye_shifts(responses.reshape(-1, responses.shape[2])[peaks])
    owners = [regions[index] for index in layout.owners[peaks].tolist()]
    corners = np.array([complex(region.left, region.top) for region in owners])
    eyes = (layout.centres[peaks] + corners)[:, None] + TYPICAL_DISTANCE * offsets
    return zoomed(eyes, np.array([2**region.octave for region in owners])[:, None])


def cell_centres(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The centres of the outputs' receptive fields."""
    return STRIDE * (columns + 1j * rows) + (FIELD - 1) / 2 * (1 + 1j)


@dataclass(frozen=True)
class _Layout:
    """Regions pasted on one sheet, so that the network runs only once."""

    shape: tuple[int, int]
    corners: list[tuple[int, int]]
    owners: np.ndarray  # the region that each output looks at
    centres: np.ndarray  # and where in it


@lru_cache(maxsize=32)
def _lay_out(sizes: tuple[tuple[int, int], ...]) -> _Layout:
    floor = _MARGIN + max(height for _, height in sizes) + 2 * _GAP
    corners, x, y, right, bottom = [], _MARGIN, _MARGIN, 0, 0
    for width, height in sizes:
        if y + height > floor:
            x, y = right + _GAP, _MARGIN
        corners.append((x, y))
        right, bottom = max(right, x + width), max(bottom, y + height)
        y += height + _GAP
    rows, columns = (max(math.ceil((end + _MARGIN - FIELD) / STRIDE), 1) for end in (bottom, right))
    cells = cell_centres(*np.indices((rows + 1, columns + 1))).ravel()

    # Regions go left to right and top to bottom: an output's is the last that starts before it.
    owners = np.zeros(len(cells), int)
    for index, (x, y) in enumerate(corners):
        owners[(cells.real >= x - _GAP / 2) & (cells.imag >= y - _GAP / 2)] = index
    shape = FIELD + STRIDE * rows, FIELD + STRIDE * columns
    return _Layout(shape, corners, owners, cells - (np.array(corners) @ (1, 1j))[owners])


def _respond(network: Network, sheet: np.ndarray) -> np.ndarray:
    step = max(_BAND // sheet.shape[1] // STRIDE, 24) * STRIDE
    tops = range(0, len(sheet) - FIELD + 1, step)
    bands = [network(sheet[None, top : top + step + FIELD - STRIDE])[0] for top in tops]
    return np.concatenate(bands)
