"""The search for new faces in a stream, spread over time."""

from __future__ import annotations

import math

import numpy as np

from .sheet import Region, whole_picture

_PERIOD = 0.28  # s in which the whole view is searched once
_LONGEST_SIDE = 320  # of the finest octave that is searched whole
_SLICE = 12_000  # pixels
_OVERLAP = 8  # pixels beyond a strip's own, so that a face on a seam is seen whole enough
_CLOSER = 48  # pixels a side


class Sweep:
    """Hands out slices of the octaves as their time comes, whatever the frame rate."""

    def __init__(self, width: int, height: int) -> None:
        self.size = width, height
        side = max(width, height, 1)
        # Eyes are found from about a fortieth of the width apart.
        self._finest = max(math.ceil(math.log2(side / _LONGEST_SIDE)), (side > 200) + (side > 400))
        self._slices: list[list[Region]] = [[]]
        for region in whole_picture(width, height, self._finest):
            strips = math.ceil(region.width * region.height / _SLICE)
            if strips == 1:
                self._slices[0].append(region)
            else:
                self._slices += [[_strip(region, index, strips)] for index in range(strips)]
        self._next = 0
        self._owed = 1.0  # sweeps; the first frame is searched whole

    def due(self, seconds: float, points: np.ndarray) -> list[Region]:
        """What to search now, `seconds` after the last call.

        Once a sweep, the surround of an interest point is searched one octave finer.
        """
        total = len(self._slices)
        self._owed += seconds / _PERIOD
        count = min(int(self._owed * total), total)
        self._owed = self._owed % (1 / total) if count == total else self._owed - count / total
        turns = [(self._next + index) % total for index in range(count)]
        self._next = (self._next + count) % total
        regions = [region for turn in turns for region in self._slices[turn]]
        if regions and 0 in turns and self._finest and len(points):
            regions.append(_around(self.size, self._finest - 1, points[0]))
        return regions


def _strip(region: Region, index: int, strips: int) -> Region:
    left = max(region.width * index // strips - _OVERLAP, 0)
    right = min(region.width * (index + 1) // strips + _OVERLAP, region.width)
    return Region(region.octave, left, 0, right - left, region.height)


def _around(size: tuple[int, int], octave: int, point: np.ndarray) -> Region:
    width, height = size[0] >> octave, size[1] >> octave
    x, y = (int(value) // 2**octave - _CLOSER // 2 for value in point.tolist())
    left, top = max(min(x, width - _CLOSER), 0), max(min(y, height - _CLOSER), 0)
    return Region(octave, left, top, min(width, _CLOSER), min(height, _CLOSER))
