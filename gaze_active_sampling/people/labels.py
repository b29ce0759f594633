"""Files that give the eye centres in images."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..media.images import read_image
from ..media.tables import Row, read_table

COLUMNS = ('image', 'left_x', 'left_y', 'right_x', 'right_y')
_LEAST_EYE_DISTANCE = 2.0  # px


@dataclass(frozen=True)
class Label:
    """One face in one image."""

    path: Path
    eyes: np.ndarray  # complex (2,), the smaller x first
    row: Row

    def read(self) -> np.ndarray:
        """The image; an error names the label's line."""
        try:
            image = read_image(self.path)
        except InputError as error:
            raise self.row.error(str(error)) from None
        height, width = image.shape[:2]
        for eye in self.eyes.tolist():
            if not (-1 <= eye.real <= width and -1 <= eye.imag <= height):
                place = f'({eye.real:g}, {eye.imag:g})'
                raise self.row.error(f'the eye at {place} is outside the {width}x{height} image')
        return image


def read_labels(path: str | Path) -> list[Label]:
    """A CSV file's rows, one a face. Image paths count from the file's own folder."""
    path = Path(path).expanduser()
    labels = [_label(path.parent, row) for row in read_table(path, COLUMNS, optional=['person'])]
    if not labels:
        raise InputError(f'{path} has no rows under its header')
    return labels


def row_image(folder: Path, row: Row) -> Path:
    """The existing file that a row of a table in `folder` names.

    A path counts from that folder. `gaze eyes` prints paths as it was given them, so one may also
    lead into the folder from above, or count from the working directory.
    """
    name = row.text('image').replace('\\', '/')
    if (folder / name).is_file():
        return folder / name
    home = folder.resolve()
    from_above = [above / name for above in home.parents if (above / name).is_relative_to(home)]
    for image in *from_above, Path(name):
        if image.is_file():
            return image
    raise row.error(f'there is no image {folder / name}')


def _label(folder: Path, row: Row) -> Label:
    image = row_image(folder, row)
    left_x, left_y, right_x, right_y = map(row.number, COLUMNS[1:])
    # Some sets name the eyes from the person's side.
    eyes = np.sort([complex(left_x, left_y), complex(right_x, right_y)])
    if abs(eyes[1] - eyes[0]) < _LEAST_EYE_DISTANCE:
        raise row.error(f'the eyes are under {_LEAST_EYE_DISTANCE:g} px apart: give them in pixels')
    return Label(image, eyes, row)
