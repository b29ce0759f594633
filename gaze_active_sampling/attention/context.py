"""What the sources and the memory are told about each frame."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..geometry.view import Angles, View
from ..signals import FrameInfo, Person
from .directions import Directions
from .workspace import Workspace


class Cells(Directions):
    """The directions of the cells of the small maps that lie over a frame, row by row."""

    def __init__(self, view: View, shape: tuple[int, ...]) -> None:
        self.shape, self.frame_view = shape, view
        camera = view.camera.resized(shape[1], shape[0])
        self.view = View(camera, view.pan, view.tilt, view.roll)  # its pixels are the cells
        super().__init__(self.view.angles(camera.every_pixel()))

    def read(self, values: np.ndarray, directions: Directions) -> np.ndarray:
        """A map's value in each direction, which is 0 outside the frame."""
        if directions is self:
            return values.ravel()
        rows, columns = self.shape
        x, y = np.rint(self.view.pixels(directions.angles).T)
        inside = (x >= 0) & (x < columns) & (y >= 0) & (y < rows)
        found: np.ndarray = values.take(((y * columns + x) * inside).astype(np.intp)) * inside
        return found


@dataclass(frozen=True)
class FrameContext:
    """One frame, as the last stage sees it."""

    info: FrameInfo  # its stamp, camera and pose
    time: float  # seconds since the stream began or was reset
    seconds: float  # since the last frame
    faces: bool  # people are being looked for
    people: tuple[Person, ...]  # in view or remembered
    workspace: Workspace
    cells: Cells
    base_turn: Angles  # since the last frame
    travel: float  # rad by which the base's travel has moved near things since the last frame
    driving: bool  # the base has travelled lately, so parallax may pass for a mover

    @property
    def foa(self) -> float:
        """The radius of the focus of attention, in radians: an eighth of the view's short side."""
        return self.workspace.foa

    @property
    def driven(self) -> bool:
        """Whether the head follows the gaze, which can then leave the picture."""
        return self.workspace.reach is not None
