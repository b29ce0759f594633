"""The measures, each written once. Points are (N, 2) pixels and boxes (M, 4) x, y, w, h."""

from __future__ import annotations

import cv2
import numpy as np
from numpy.typing import ArrayLike

NEAR = 1 / 8  # of the image's short side
BLUR = 1 / 16  # σ of a scored map, likewise
MIN_SHIFT = 1 / 32  # a shorter move between two frames is drift or pursuit
MAP_WIDTH = 320

Size = tuple[int, int]  # width, height


def box_distance(points: ArrayLike, boxes: ArrayLike) -> np.ndarray:
    """Each point's distance to the nearest box: 0 inside one, infinite when there is none."""
    spots = np.asarray(points, float).reshape(-1, 1, 2)
    corner, extent = np.hsplit(np.asarray(boxes, float).reshape(-1, 4), 2)
    outside = np.maximum(np.maximum(corner - spots, spots - corner - extent), 0)
    return np.hypot(outside[..., 0], outside[..., 1]).min(axis=1, initial=np.inf)


def inside(points: ArrayLike, boxes: ArrayLike) -> np.ndarray:
    """Whether each point lies in a box."""
    return box_distance(points, boxes) == 0


def near(points: ArrayLike, boxes: ArrayLike, size: Size) -> np.ndarray:
    """Whether each point lies within an eighth of the image's short side of a box."""
    return box_distance(points, boxes) <= NEAR * min(size)


def scoring_map(saliency: np.ndarray, size: Size) -> np.ndarray:
    """A map over the frame as it is scored: 320 wide, blurred by 1/16 of the short side."""
    shape = _map_size(size)
    method = cv2.INTER_AREA if saliency.shape[1] > MAP_WIDTH else cv2.INTER_LINEAR
    resized = cv2.resize(saliency.astype(np.float32), shape, interpolation=method)
    return cv2.GaussianBlur(resized, (0, 0), BLUR * min(shape))


def point_map(points: ArrayLike, size: Size) -> np.ndarray:
    """Points as a map that can be scored: a Gaussian on each, as wide as `scoring_map`'s blur."""
    spots = np.asarray(points, float).reshape(-1, 2)
    across, down = (
        np.exp(
            -0.5 * (((np.arange(n) + 0.5) * side / n - 0.5 - at[:, None]) / BLUR / min(size)) ** 2
        )
        for n, side, at in zip(_map_size(size), size, spots.T, strict=True)
    )
    return down.T @ across


def _map_size(size: Size) -> Size:
    return MAP_WIDTH, max(round(MAP_WIDTH * size[1] / size[0]), 1)


def on_screen(points: np.ndarray, size: Size) -> np.ndarray:
    """Those of the points that lie in the picture."""
    return points[((points >= -0.5) & (points <= size)).all(axis=1)]


def value_at(saliency: np.ndarray, points: ArrayLike, size: Size) -> np.ndarray:
    """A map over the frame, read in the cells in which points lie, or nearest to them."""
    cells = np.array(saliency.shape[1::-1])
    places = (np.asarray(points, float).reshape(-1, 2) + 0.5) * cells / size
    columns, rows = np.clip(places, 0, cells - 1).astype(int).T
    return saliency[rows, columns]


def nss(saliency: np.ndarray, fixations: ArrayLike, size: Size) -> float:
    """Normalised scanpath saliency (Peters et al. 2005): the map's mean z-score at the fixations.

    The map covers an image of `size`, at any resolution. A flat map scores 0.
    """
    spread = saliency.std(dtype=float)
    if spread <= 1e-6 * np.abs(saliency).max():
        return 0.0
    values = value_at(saliency, fixations, size)
    return float((values.mean(dtype=float) - saliency.mean(dtype=float)) / spread)


def auc(saliency: np.ndarray, fixations: ArrayLike, size: Size) -> float:
    """Area under the ROC curve: the chance that the map is higher at a fixation than anywhere.

    Ties count half, so a flat map scores 0.5.
    """
    ordered = np.sort(saliency, axis=None)
    values = value_at(saliency, fixations, size)
    ranks = np.searchsorted(ordered, values, 'left') + np.searchsorted(ordered, values, 'right')
    return float(ranks.mean() / 2 / len(ordered))


def ks_distance(first: ArrayLike, second: ArrayLike) -> float:
    """Kolmogorov–Smirnov distance: the widest gap between two samples' cumulative shares."""
    samples = np.sort(first), np.sort(second)
    both = np.concatenate(samples)
    one, other = (np.searchsorted(sample, both, 'right') / len(sample) for sample in samples)
    return float(np.abs(one - other).max())


def shift_lengths(path: ArrayLike, size: Size) -> np.ndarray:
    """The lengths of a path's steps, in pixels, that are at least 1/32 of the short side."""
    lengths = np.hypot(*np.diff(np.asarray(path, float).reshape(-1, 2), axis=0).T)
    return lengths[lengths >= MIN_SHIFT * min(size)]


def fit_alpha(steps: ArrayLike) -> float | None:
    """The α of the symmetric stable law that best fits steps along an axis; None for too few.

    Such a law's characteristic function has ln(−ln φ(t)) = α ln t + α ln γ, so α is the slope of
    a line (Koutrouvelis 1980).
    """
    sizes = np.abs(np.asarray(steps, float)).ravel()
    if len(sizes) < 40 or not (scale := np.median(sizes)) > 0:
        return None
    t = np.linspace(0.1, 1, 10)
    phi = np.clip(np.cos(np.outer(t, sizes / scale)).mean(axis=1), 1e-3, 1 - 1e-9)
    return float(np.clip(np.polyfit(np.log(t), np.log(-np.log(phi)), 1)[0], 0.1, 2))
