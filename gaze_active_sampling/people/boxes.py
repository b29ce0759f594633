"""Files that say where the heads or the faces in images are."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..media.folder import IMAGE_SUFFIXES
from ..media.source import files_in
from ..media.tables import read_table
from .labels import row_image

COLUMNS = ('image', 'x', 'y', 'w', 'h')


@dataclass(frozen=True)
class Boxes:
    """All the boxes in one image."""

    path: Path
    given: np.ndarray  # (N, 4): the centre's x and y, the width and the height
    relative: bool  # in shares of the image's sides, not in pixels
    poses: np.ndarray | None = None  # (N, 2) rad: turned to the picture's left, and up

    def pixels(self, width: int, height: int) -> np.ndarray:
        """The boxes in pixels, for an image of this size."""
        sides = np.array([width, height] * 2) if self.relative else 1
        return self.given * sides - (0.5, 0.5, 0, 0)


def read_boxes(
    path: str | Path,
    classes: Collection[int] = (),
    held_out: Collection[str] = (),
    poses: bool = False,
) -> list[Boxes]:
    """A folder in YOLO's layout, or a CSV file with a row for each box.

    Only `classes` count, if any are given. Images with a `person` in `held_out` are left out.
    With `poses`, the columns `pan` and `tilt` of a table are read, in degrees.
    """
    path = Path(path).expanduser()
    images = list(_yolo(path, classes) if path.is_dir() else _table(path, held_out, poses))
    if not any(len(image.given) for image in images):
        raise InputError(f'{path} has no boxes')
    return images


def _table(path: Path, held_out: Collection[str], poses: bool) -> Iterator[Boxes]:
    images: dict[Path, list[list[float]]] = {}
    left_out, angles = set(), ('pan', 'tilt') if poses else ()
    for row in read_table(path, COLUMNS + angles, optional=['person']):
        image = row_image(path.parent, row)
        x, y, width, height, *pose = map(row.number, COLUMNS[1:] + angles)
        if min(width, height) < 2:
            raise row.error('the box is under 2 px a side: give it in pixels')
        images.setdefault(image, []).append([x + width / 2, y + height / 2, width, height, *pose])
        if row.cells.get('person') in held_out:
            left_out.add(image)
    for image, rows in images.items():
        if image not in left_out:
            boxes, degrees = np.hsplit(np.array(rows), [4])
            yield Boxes(image, boxes, False, np.radians(degrees) if poses else None)


def _yolo(folder: Path, classes: Collection[int]) -> Iterator[Boxes]:
    if not ((folder / 'images').is_dir() and (folder / 'labels').is_dir()):
        raise InputError(f'{folder} must hold the folders images and labels, as YOLO sets do')
    for image in files_in(folder / 'images', IMAGE_SUFFIXES):
        labels = folder / 'labels' / f'{image.stem}.txt'
        rows = _yolo_rows(labels) if labels.is_file() else ()
        boxes = [box for kind, *box in rows if not classes or kind in classes]
        yield Boxes(image, np.array(boxes).reshape(-1, 4), True)


def _yolo_rows(path: Path) -> Iterator[list[float]]:
    try:
        lines = path.read_text(encoding='utf-8-sig').splitlines()
    except (OSError, UnicodeError) as error:
        raise InputError(f'{path} cannot be read as UTF-8 text: {error}') from None
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            kind, *values = map(float, line.split())
        except ValueError:
            kind, values = math.nan, []
        if len(values) >= 6 and len(values) % 2 == 0:  # an outline
            corners = np.reshape(values, (-1, 2))
            low, high = corners.min(axis=0), corners.max(axis=0)
            values = [*(low + high) / 2, *(high - low)]
        if len(values) != 4 or not (kind.is_integer() and all(0 <= v <= 1.5 for v in values)):
            raise InputError(
                f'{path}, line {number}: expected a class, then x, y, width and height as shares '
                f'of the image, not {line[:60]!r}'
            )
        if min(values[2:]) > 0:
            yield [kind, *values]
