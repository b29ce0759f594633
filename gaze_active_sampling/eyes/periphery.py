"""Peripheral vision: a coarse look at the whole picture that proposes where to fixate."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from .network import Layer, Network
from .retina import LEVEL_EYES, Retina, adapt_locally, zoomed

LAYERS = (Layer(4, 2, 16), Layer(3, 2, 24), Layer(3, 1, 24), Layer(3, 1, 32), Layer(1, 1, 5))
FIELD = 24  # pixels of an octave that one output sees
STRIDE = 4
EYE_DISTANCES = (4.2, 11.0)  # in an octave's pixels; more than an octave, so that they overlap
TYPICAL_DISTANCE = 7.0
DROP = 0.35  # eye distances from the eyes down to the point that an output answers for

_MARGIN = 8
_GAP = 4
_BAND = 24_000  # pixels at a time, so that a layer's fields stay in the processor's cache
_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Region:
    """A rectangle of one octave, in that octave's pixels."""

    octave: int
    left: int
    top: int
    width: int
    height: int


def whole_picture(retina: Retina, finest: int) -> list[Region]:
    """Every octave from `finest` up that could hold a face."""
    return [
        Region(octave, 0, 0, retina.width >> octave, retina.height >> octave)
        for octave in range(finest, (min(retina.width, retina.height) // 8).bit_length())
    ]


def propose(
    network: Network, retina: Retina, regions: Sequence[Region], threshold: float
) -> tuple[np.ndarray, np.ndarray]:
    """The (N, 2) eyes and N scores of the peaks above `threshold`, best first."""
    if not regions:
        return np.empty((0, 2), complex), np.empty(0, np.float32)
    sheet, corners = _paste_up(retina, regions)
    responses = _respond(network, adapt_locally(sheet))
    scores = np.ascontiguousarray(responses[..., 0])
    rows, columns = np.nonzero(scores >= np.maximum(cv2.dilate(scores, _NEIGHBOURS), threshold))
    order = np.argsort(-scores[rows, columns], kind='stable')
    rows, columns = rows[order], columns[order]
    peaks = responses[rows, columns]
    centres = cell_centres(rows, columns)
    eyes = centres[:, None] + TYPICAL_DISTANCE * (LEVEL_EYES + peaks[:, 1::2] + 1j * peaks[:, 2::2])

    # Regions are pasted left to right and top to bottom: a peak's is the last to start before it.
    offsets = centres[:, None] - corners + _GAP / 2 * (1 + 1j)
    owner = (((offsets.real >= 0) & (offsets.imag >= 0)) * np.arange(len(regions))).max(axis=1)
    shifts = np.array([complex(region.left, region.top) for region in regions]) - corners
    zooms = np.array([2**region.octave for region in regions])
    return zoomed(eyes + shifts[owner, None], zooms[owner, None]), peaks[:, 0]


def cell_centres(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The centres of the outputs' receptive fields."""
    return STRIDE * (columns + 1j * rows) + (FIELD - 1) / 2 * (1 + 1j)


def _paste_up(retina: Retina, regions: Sequence[Region]) -> tuple[np.ndarray, np.ndarray]:
    """All regions on one sheet, so that the network runs once; and each one's corner on it."""
    height = max(region.height for region in regions) + 2 * _GAP
    places, x, y, right, bottom = [], _MARGIN, _MARGIN, 0, 0
    for region in regions:
        if y + region.height > _MARGIN + height:
            x, y = right + _GAP, _MARGIN
        places.append((x, y))
        right, bottom = max(right, x + region.width), max(bottom, y + region.height)
        y += region.height + _GAP
    sheet = np.full((bottom + _MARGIN, right + _MARGIN), 110, np.uint8)
    for region, (x, y) in zip(regions, places, strict=True):
        source = retina.octave(region.octave)[region.top :, region.left :]
        sheet[y : y + region.height, x : x + region.width] = source[: region.height, : region.width]
    return sheet, np.array([complex(*place) for place in places])


def _respond(network: Network, sheet: np.ndarray) -> np.ndarray:
    step = max(_BAND // sheet.shape[1] // STRIDE, 24) * STRIDE
    tops = range(0, len(sheet) - FIELD + 1, step)
    bands = [network(sheet[None, top : top + step + FIELD - STRIDE])[0] for top in tops]
    return np.concatenate(bands)
