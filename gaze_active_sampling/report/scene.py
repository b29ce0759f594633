"""The backdrop of the scanpath: the scene without what moves, or a head's panorama."""

from __future__ import annotations

import math
from dataclasses import dataclass

import cv2
import numpy as np

from .digest import Digest, Still

_PANORAMA_SIDE = 720  # px
_GRID = 8  # px between the directions that are projected exactly
_UNSEEN = 40  # grey level
_LAYERS = 7  # pictures in a fixed camera's median


@dataclass(frozen=True)
class Scene:
    """An RGB picture, and its edges in pixels or, for a head, in degrees."""

    image: np.ndarray
    extent: tuple[float, float, float, float]  # left, right, bottom, top
    angular: bool

    def place(self, spots: np.ndarray) -> np.ndarray:
        """Where `digest.SPOT` records lie, with x and y on a new last axis."""
        if self.angular:
            return np.degrees(np.stack([spots['pan'], spots['tilt']], axis=-1))
        return np.stack([spots['u'] * self.extent[1], spots['v'] * self.extent[2]], axis=-1)


def scene_of(digest: Digest) -> Scene:
    """The backdrop for a run."""
    stills = digest.stills
    if digest.has_head:
        return _panorama(stills, digest.spots.records['all'])
    size = stills[0].image.shape[1::-1]
    chosen = stills[:: math.ceil(len(stills) / _LAYERS)]
    layers = [cv2.resize(still.image, size) for still in chosen]
    # A sorting network on whole pictures is ten times quicker than NumPy's median along an axis.
    for top in range(len(layers) - 1, len(layers) // 2 - 1, -1):
        for i in range(top):
            pair = layers[i], layers[i + 1]
            layers[i], layers[i + 1] = cv2.min(*pair), cv2.max(*pair)
    width, height = digest.size
    return Scene(layers[len(layers) // 2][..., ::-1], (0, width, height, 0), angular=False)


def _panorama(stills: list[Still], spots: np.ndarray) -> Scene:
    reach = [np.column_stack([spots['pan'].ravel(), spots['tilt'].ravel()])]
    for still in stills:
        camera = still.view.camera
        outline = np.array([(u, v) for u in (0, 0.5, 1) for v in (0, 0.5, 1)])
        reach.append(still.view.angles(outline * (camera.width, camera.height)))
    angles = np.concatenate(reach)
    (right, top), (left, bottom) = angles.min(axis=0), angles.max(axis=0)
    step = max(left - right, bottom - top) / _PANORAMA_SIDE * _GRID
    columns, rows = math.ceil((left - right) / step), math.ceil((bottom - top) / step)
    pans, tilts = np.meshgrid(
        left - (np.arange(columns) + 0.5) * step, top + (np.arange(rows) + 0.5) * step
    )
    directions = np.column_stack([pans.ravel(), tilts.ravel()])

    size = columns * _GRID, rows * _GRID
    image = np.full((size[1], size[0], 3), _UNSEEN, np.uint8)
    nearest = np.ones(size[::-1], np.float32)  # 0 at a picture's centre and 1 at its edge
    for still in stills:
        camera, extent = still.view.camera, still.image.shape[1::-1]
        shares = (still.view.pixels(directions) + 0.5) / (camera.width, camera.height)
        shares = cv2.resize(shares.clip(-9, 9).astype(np.float32).reshape(rows, columns, 2), size)
        u, v = cv2.split(shares)
        offset = 2 * np.maximum(np.abs(u - 0.5), np.abs(v - 0.5))
        x, y = u * extent[0] - 0.5, v * extent[1] - 0.5
        warped = cv2.remap(still.image, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        cv2.copyTo(warped, (offset < nearest).view(np.uint8), image)
        np.minimum(nearest, offset, out=nearest)
    edges = left, left - columns * step, top + rows * step, top
    first, second, third, fourth = map(math.degrees, edges)
    return Scene(image[..., ::-1], (first, second, third, fourth), angular=True)
