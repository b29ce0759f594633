"""The files of a run that scoring reads back."""

from __future__ import annotations

import json
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import IO

import cv2
import numpy as np

from ..errors import InputError
from .measures import Size

FORMAT = 2  # 2 added the columns `people` and `attended`, and `stretch`
DESCRIPTION, SCANPATH, PRIORITY = 'run.json', 'scanpath.csv', 'priority.npz'

_BLOCK = 256  # maps to an array
_MAX_CELLS = 4096**2
_MAX_SIDE = 2**16  # px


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
    path = folder / PRIORITY
    try:
        with path.open('rb') as file, zipfile.ZipFile(file) as archive:
            for name in archive.namelist():
                with archive.open(name) as entry:
                    yield from enumerate(_maps_in(entry), int(name.removesuffix('.npy')))
    except OSError as error:
        raise InputError(f'{path}: {error.strerror or "it is damaged"}') from None
    except Exception:  # damaged bytes make zipfile and NumPy fail in many ways
        raise InputError(f'{path} is damaged') from None


def _maps_in(entry: IO[bytes]) -> Iterator[np.ndarray]:
    """One map at a time, since NumPy would allocate whatever size the header claims."""
    np.lib.format.read_magic(entry)
    (count, rows, columns), by_column, kind = np.lib.format.read_array_header_1_0(entry)
    if by_column or kind != np.uint8 or not 0 < rows * columns <= _MAX_CELLS:
        raise ValueError('not a stack of maps')
    for _ in range(count):
        yield np.frombuffer(entry.read(rows * columns), np.uint8).reshape(rows, columns)


def read_size(folder: Path) -> Size:
    """The size of a run's frames."""
    path = folder / DESCRIPTION
    if not path.is_file():
        raise InputError(f'{folder} is not the --out folder of a run: it has no {DESCRIPTION}')
    try:
        description = json.loads(path.read_bytes())
        version = int(description['format'])
        if version <= FORMAT:
            size = int(description['width']), int(description['height'])
            if not 0 < min(size) <= max(size) <= _MAX_SIDE:
                raise ValueError(size)
            return size
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
        raise InputError(f'{path} is damaged') from None
    raise InputError(f'{path} has format {version}, from a newer version: this one reads {FORMAT}')
