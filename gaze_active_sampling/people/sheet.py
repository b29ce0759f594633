"""Regions of several octaves on one sheet, so that a network runs over all of them at once."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from .network import Network
from .retina import Retina, adapt_locally

BLANK = 110  # the grey between regions

_BAND = 24_000  # pixels at a time, so that a layer's fields stay in the processor's cache
_LEAST_BAND = 96  # rows of pixels, since neighbouring bands overlap


class Region(NamedTuple):
    """A rectangle of one octave, in that octave's pixels."""

    octave: int
    left: int
    top: int
    width: int
    height: int


def whole_picture(width: int, height: int, finest: int) -> list[Region]:
    """Every octave from `finest` up that is at least 8 pixels a side."""
    return [
        Region(octave, 0, 0, width >> octave, height >> octave)
        for octave in range(finest, (min(width, height) // 8).bit_length())
    ]


@dataclass(frozen=True)
class Scan:
    """A network's responses to a sheet, and what each of them looked at."""

    responses: np.ndarray  # (rows, columns, outputs)
    regions: Sequence[Region]
    layout: _Layout

    def at(self, cells: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For flat indices: the responses, their centres in their octaves, and the zooms."""
        owners = [self.regions[index] for index in self.layout.owners[cells].tolist()]
        corners = np.array([complex(region.left, region.top) for region in owners])
        return (
            self.responses.reshape(-1, self.responses.shape[2])[cells],
            self.layout.centres[cells] + corners,
            np.array([2.0**region.octave for region in owners]),
        )


@dataclass(frozen=True)
class Scanner:
    """How a convolutional network looks at a sheet. Lengths are pixels of an octave."""

    field: int  # the side of what one output sees
    stride: int
    margin: int  # about the sheet
    gap: int  # between regions
    surround: int  # the side of the square against which contrast is measured

    def scan(self, network: Network, retina: Retina, regions: Sequence[Region]) -> Scan:
        """Run the network over one or more regions."""
        layout = _lay_out(self, tuple((region.width, region.height) for region in regions))
        sheet = np.full(layout.shape, BLANK, np.uint8)
        for (octave, left, top, width, height), (x, y) in zip(regions, layout.corners, strict=True):
            source = retina.octave(octave)
            sheet[y : y + height, x : x + width] = source[top : top + height, left : left + width]
        contrast = self.adapt(sheet)
        step = max(_BAND // sheet.shape[1], _LEAST_BAND) // self.stride * self.stride
        bands = [
            network(contrast[None, top : top + step + self.field - self.stride])[0]
            for top in range(0, len(sheet) - self.field + 1, step)
        ]
        return Scan(np.concatenate(bands), regions, layout)

    def adapt(self, sheet: np.ndarray) -> np.ndarray:
        """What the network is given for a sheet."""
        return adapt_locally(sheet, self.surround)

    def centres(self, height: int, width: int) -> np.ndarray:
        """The complex centre of each output's field on a sheet of this size."""
        rows, columns = np.indices([(n - self.field) // self.stride + 1 for n in (height, width)])
        return self.stride * (columns + 1j * rows) + (self.field - 1) / 2 * (1 + 1j)


@dataclass(frozen=True)
class _Layout:
    shape: tuple[int, int]
    corners: list[tuple[int, int]]
    owners: np.ndarray  # the region that each output looks at
    centres: np.ndarray  # and where in it


@lru_cache(maxsize=64)
def _lay_out(scanner: Scanner, sizes: tuple[tuple[int, int], ...]) -> _Layout:
    margin, gap, field, stride = scanner.margin, scanner.gap, scanner.field, scanner.stride
    floor = margin + max(height for _, height in sizes) + 2 * gap
    corners, x, y, right, bottom = [], margin, margin, 0, 0
    for width, height in sizes:
        if y + height > floor:
            x, y = right + gap, margin
        corners.append((x, y))
        right, bottom = max(right, x + width), max(bottom, y + height)
        y += height + gap
    rows, columns = (max(math.ceil((end + margin - field) / stride), 1) for end in (bottom, right))
    shape = field + stride * rows, field + stride * columns
    cells = scanner.centres(*shape).ravel()

    # Regions go left to right and top to bottom: an output's is the last that starts before it.
    owners = np.zeros(len(cells), int)
    for index, (x, y) in enumerate(corners):
        owners[(cells.real >= x - gap / 2) & (cells.imag >= y - gap / 2)] = index
    return _Layout(shape, corners, owners, cells - (np.array(corners) @ (1, 1j))[owners])
