"""Label files, and the scanpath that is scored against them. Frames count from 0."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..media.tables import Row, iterate_table

BOX_COLUMNS = ('frame', 'x', 'y', 'w', 'h')
FIXATION_COLUMNS = ('frame', 'observer', 'x', 'y')

Track = dict[int, tuple[float, float]]  # one observer's gaze, by frame


def read_boxes(path: str | Path) -> dict[int, np.ndarray]:
    """Each labelled frame's (M, 4) boxes: left, top, width and height."""
    boxes = defaultdict(list)
    for frame, row in _rows(path, BOX_COLUMNS):
        box = [row.number(column) for column in BOX_COLUMNS[1:]]
        if min(box[2:]) < 0:
            raise row.error('w and h must not be negative')
        boxes[frame].append(box)
    return {frame: np.array(found) for frame, found in sorted(boxes.items())}


def read_tracks(path: str | Path) -> list[Track]:
    """Each observer's gaze. Of several samples in one frame, the last counts."""
    tracks: dict[str, Track] = defaultdict(dict)
    for frame, row in _rows(path, FIXATION_COLUMNS):
        # Eye trackers leave a blink empty, or write NaN.
        if not all(row.cells[axis].lower() in ('', 'nan') for axis in 'xy'):
            tracks[row.text('observer')][frame] = row.number('x'), row.number('y')
    return _merge_spellings(tracks)


def _merge_spellings(tracks: dict[str, Track]) -> list[Track]:
    """Ann and ann. are one observer, unless both have a gaze in the same frame."""
    observers: dict[str, list[Track]] = defaultdict(list)
    for name, track in tracks.items():
        namesakes = observers[unicodedata.normalize('NFKC', name).casefold().rstrip('.')]
        if namesakes and namesakes[0].keys().isdisjoint(track):
            namesakes[0].update(track)
        else:
            namesakes.append(track)
    return [track for name in sorted(observers) for track in observers[name]]


def by_frame(tracks: list[Track]) -> dict[int, np.ndarray]:
    """Each frame's (N, 2) gaze points, of all observers."""
    points = defaultdict(list)
    for track in tracks:
        for frame, point in track.items():
            points[frame].append(point)
    return {frame: np.array(found) for frame, found in sorted(points.items())}


def read_fixations(path: str | Path) -> dict[int, np.ndarray]:
    """Each labelled frame's (N, 2) human fixations."""
    return by_frame(read_tracks(path))


def _rows(path: str | Path, columns: tuple[str, ...]) -> Iterator[tuple[int, Row]]:
    row = None
    for row in iterate_table(path, columns):
        if (frame := row.integer('frame')) < 0:
            raise row.error(f'frames count from 0, so there is no frame {frame}')
        yield frame, row
    if row is None:
        raise InputError(f'{path} has no rows under its header')
