"""The files of a run that scoring reads back."""

from __future__ import annotations

import json
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from ..errors import InputError
from .measures import Size

FORMAT = 1
DESCRIPTION, SCANPATH, PRIORITY = 'run.json', 'scanpath.csv', 'priority.npz'

_BLOCK = 256  # maps to an array


class MapWriter:
    """Streams maps into an .npz of uint8 stacks, each named by its first frame.

    Each map is stretched to 0..255, which changes neither its NSS nor its AUC.
    """

    def __init__(self, path: Path) -> None:
        self._archive = zipfile.ZipFile(path, 'w', zipfile.ZIP_DEFLATED, compresslevel=1)
        self._block: list[np.ndarray] = []
        self._first = 0

    def add(self, number: int, priority: np.ndarray) -> None:
        """Append the map of a frame."""
        block = self._block
        follows = block and number == self._first + len(block) and priority.shape == block[0].shape
        if not follows or len(block) == _BLOCK:
            self._flush()
            self._first = number
        stretched = np.empty(priority.shape, np.uint8)
        block.append(cv2.normalize(priority, stretched, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U))

    def _flush(self) -> None:
        if self._block:
            with self._archive.open(f'{self._first}.npy', 'w') as entry:
                np.save(entry, np.stack(self._block))
            self._block.clear()

    def __enter__(self) -> MapWriter:
        return self

    def __exit__(self, *_: object) -> None:
        with self._archive:
            self._flush()


def read_maps(folder: Path) -> Iterator[tuple[int, np.ndarray]]:
    """Each frame's number and priority map."""
    try:
        with (folder / PRIORITY).open('rb') as file, np.load(file) as archive:
            for first in archive.files:
                yield from enumerate(archive[first], int(first))
    except (ValueError, EOFError, zipfile.BadZipFile, zlib.error):
        raise InputError(f'{folder / PRIORITY} is damaged') from None


def read_size(folder: Path) -> Size:
    """The size of a run's frames."""
    path = folder / DESCRIPTION
    if not path.is_file():
        raise InputError(f'{folder} is not the --out folder of a run: it has no {DESCRIPTION}')
    try:
        description = json.loads(path.read_bytes())
        version = int(description['format'])
        if version <= FORMAT:
            return int(description['width']), int(description['height'])
    except (ValueError, KeyError, TypeError):
        raise InputError(f'{path} is damaged') from None
    raise InputError(f'{path} has format {version}, from a newer version: this one reads {FORMAT}')
