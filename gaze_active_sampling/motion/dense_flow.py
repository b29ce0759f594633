"""Optical flow of any length, with a covariance for each cell."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from .foveation import CELL

_IMAGE_NOISE = 1.0  # grey levels²
_PRIOR = 0.3  # (grey levels/px)²: the weight of the coarse flow where a cell has no texture
_MISFIT = 0.25  # the share of a patch's misfit that does not average out over its pixels
_LEAST_ERROR = 0.05  # px
_RELATIVE_ERROR = 0.05
_MARGIN = 5  # px


class Flow(NamedTuple):
    """Maps over the cells of the later picture. Lengths are in pixels."""

    homography: np.ndarray  # what was taken out first
    u: np.ndarray  # from each cell to where it was, once the homography is taken out
    v: np.ndarray
    xx: np.ndarray  # the covariance of u and v, which is the paper's Λ
    xy: np.ndarray
    yy: np.ndarray
    origins: np.ndarray  # (rows, columns, 2): where each cell was in the earlier picture
    valid: np.ndarray  # the cells that both pictures show
    misfit: float  # the share of typical texture that no flow can match, which is large in water

    def variance(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Each cell's variance along the direction (x, y), times that direction's length²."""
        variance: np.ndarray = x * x * self.xx + 2 * x * y * self.xy + y * y * self.yy
        return variance


class DenseFlow:
    """Coarse flow by dense inverse search (Kroeger et al. 2016), then one Lucas-Kanade step."""

    def __init__(self) -> None:
        self._search = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
        self._search.setGradientDescentIterations(8)

    def between(
        self, earlier: np.ndarray, later: np.ndarray, homography: np.ndarray, refit: bool
    ) -> Flow:
        """The flow that `homography` leaves between two uint8 pictures.

        With `refit`, the homography is only a guess, and a first pass of flow corrects it.
        """
        height, width = later.shape
        pixels, centres = _grids(width, height)
        aligned, coarse = self._coarse(earlier, later, homography)
        if refit:
            found = (centres + _cells(coarse))[::3, ::3].reshape(-1, 2)
            correction = cv2.findHomography(found, centres[::3, ::3].reshape(-1, 2), cv2.LMEDS)[0]
            if correction is not None and abs(np.linalg.det(correction) - 1) < 0.9:
                homography = correction @ homography
                aligned, coarse = self._coarse(earlier, later, homography)
        matched = cv2.remap(
            aligned, pixels + coarse, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
        )
        pair = matched.astype(np.float32), later.astype(np.float32)
        u, v, xx, xy, yy = _refine(*pair, coarse)
        floor = _LEAST_ERROR**2 + _RELATIVE_ERROR**2 * (u * u + v * v)
        origins = cv2.perspectiveTransform(centres + cv2.merge([u, v]), np.linalg.inv(homography))
        inside = cv2.inRange(origins, (_MARGIN, _MARGIN), (width - _MARGIN, height - _MARGIN)) > 0
        inside[[0, -1]] = inside[:, [0, -1]] = False
        return Flow(
            homography, u, v, xx + floor, xy, yy + floor, origins, inside, _misfit(*pair, inside)
        )

    def _coarse(
        self, earlier: np.ndarray, later: np.ndarray, homography: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        size = later.shape[::-1]
        aligned = cv2.warpPerspective(earlier, homography, size, borderMode=cv2.BORDER_REPLICATE)
        self._search.setFinestScale(1)  # a small picture changes it
        return aligned, self._search.calc(later, aligned, None)


def _refine(matched: np.ndarray, later: np.ndarray, coarse: np.ndarray) -> tuple[np.ndarray, ...]:
    """Each cell's best single shift, and its covariance: the misfit over the structure tensor."""
    change, mean = matched - later, cv2.addWeighted(matched, 0.5, later, 0.5, 0)
    change -= cv2.blur(change, (9, 9))
    ix, iy = (cv2.Sobel(mean, -1, dx, 1 - dx, scale=1 / 8) for dx in (1, 0))
    fx, fy = cv2.split(coarse)
    change -= ix * fx + iy * fy
    pairs = (ix, ix), (ix, iy), (iy, iy), (ix, change), (iy, change), (change, change)
    xx, xy, yy, xt, yt, tt = (cv2.GaussianBlur(_cells(a * b), (3, 3), 0.7) for a, b in pairs)
    fx, fy = _cells(fx), _cells(fy)
    xx, yy, xt, yt = xx + _PRIOR, yy + _PRIOR, xt - _PRIOR * fx, yt - _PRIOR * fy
    determinant = xx * yy - xy * xy
    u, v = (xy * yt - yy * xt) / determinant, (xy * xt - xx * yt) / determinant
    misfit = np.maximum(tt + _PRIOR * (fx * fx + fy * fy) + u * xt + v * yt, 0)
    # Beside an occlusion, a patch can fit well and still be wrong.
    misfit = np.maximum(misfit, cv2.blur(misfit, (5, 5)))
    scale = _MISFIT * (misfit + _IMAGE_NOISE) / determinant
    return u, v, scale * yy, -scale * xy, scale * xx


def _misfit(matched: np.ndarray, later: np.ndarray, valid: np.ndarray) -> float:
    """The median, over the more textured half of the cells, of what is left of their detail."""
    left, detail = (
        _cells((p - cv2.GaussianBlur(p, (5, 5), 1.3)) ** 2)[valid] for p in (matched - later, later)
    )
    textured = detail.argsort()[len(detail) // 2 :]
    shares = np.sort(left[textured] / (detail[textured] + 1e-3))
    return float(shares[len(shares) // 2]) if len(shares) else 1.0


def _cells(values: np.ndarray) -> np.ndarray:
    return cv2.resize(values, None, fx=1 / CELL, fy=1 / CELL, interpolation=cv2.INTER_AREA)


@lru_cache(maxsize=4)
def _grids(width: int, height: int) -> tuple[np.ndarray, np.ndarray]:
    """The (x, y) of every pixel, and of every cell's centre."""
    pixels = np.dstack(np.meshgrid(np.arange(width), np.arange(height))).astype(np.float32)
    return pixels, _cells(pixels)
