"""The search for new heads and faces in a stream, spread over time."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from itertools import product

from .sheet import Region

_OVERLAP = 8  # pixels beyond a tile's own, so that a head on a seam is seen whole enough


class Sweep:
    """Hands out slices of some regions, so that all are searched every `period` seconds."""

    def __init__(self, regions: Iterable[Region], period: float, slice_pixels: int) -> None:
        self._period = period
        small: list[Region] = []
        self._slices: list[list[Region]] = []
        for region in regions:
            if region.width * region.height <= slice_pixels:
                small.append(region)
            else:
                self._slices += [[tile] for tile in _tiles(region, slice_pixels)]
        self._slices += [small] if small else []
        self._next = 0
        self._owed = 0.0  # slices

    def due(self, seconds: float) -> list[Region]:
        """What to search now, `seconds` after the last call."""
        total = len(self._slices)
        self._owed = min(self._owed + total * min(seconds / self._period, 1), total)
        turns = range(self._next, self._next + int(self._owed))
        self._next, self._owed = turns.stop, self._owed % 1
        return [region for turn in turns for region in self._slices[turn % total]]


def around(size: tuple[int, int], octave: int, point: complex, side: int) -> Region:
    """A square of an octave about a point of a picture of this size, moved to lie inside it."""
    width, height = size[0] >> octave, size[1] >> octave
    x, y = (int(value) // 2**octave - side // 2 for value in (point.real, point.imag))
    left, top = max(min(x, width - side), 0), max(min(y, height - side), 0)
    return Region(octave, left, top, min(width, side), min(height, side))


def _tiles(region: Region, pixels: int) -> Iterator[Region]:
    rows = max(round(region.height / math.sqrt(pixels)), 1)
    columns = math.ceil(region.width * region.height / rows / pixels)
    for (left, width), (top, height) in product(
        _spans(region.width, columns), _spans(region.height, rows)
    ):
        yield Region(region.octave, left, top, width, height)


def _spans(length: int, count: int) -> Iterator[tuple[int, int]]:
    for index in range(count):
        start = max(length * index // count - _OVERLAP, 0)
        yield start, min(length * (index + 1) // count + _OVERLAP, length) - start
