"""The epipolar geometry of a flow field: the lines along which still points can move."""

from __future__ import annotations

import numpy as np

from .dense_flow import Flow
from .foveation import CELL

# Travel straight ahead, sideways and upwards, as fundamental matrices.
_STARTS = np.cross(np.eye(3)[[2, 0, 1], None], np.eye(3))
_TOLERANCES = 4.0, 1.0, 1.0  # squared standard deviations, in each round of reweighting
_SAMPLES = 400  # the surest cells of as many pairs and triples
_LOYALTY = 0.97  # a new start must fit better than the last frame's matrix by this factor


class EpipolarModel:
    """Fits a fundamental matrix by reweighted least squares, from fixed starts and its last fit."""

    def __init__(self) -> None:
        self._matrix = _STARTS[0]

    def fit(self, flow: Flow) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each cell's unit normal (x, y) to its epipolar line, and its flow's distance from it."""
        rows, columns = flow.u.shape
        unit = CELL * columns / 2  # px
        y, x = (np.mgrid[:rows, :columns] + 0.5) * (2 / columns)
        points = np.array([x - 1, y - rows / columns, np.ones_like(x)]).reshape(3, -1)
        moved = points.copy()
        moved[:2] += np.array([flow.u.ravel(), flow.v.ravel()]) / unit
        chosen = np.flatnonzero(flow.valid)
        chosen = chosen[:: len(chosen) // _SAMPLES + 1]
        if len(chosen) > 9:
            covariances = np.array([m.take(chosen) for m in (flow.xx, flow.xy, flow.yy)]) / unit**2
            self._matrix = _best(self._matrix, points[:, chosen], moved[:, chosen], covariances)
        lines = self._matrix @ points
        lines /= np.hypot(lines[0], lines[1]) + 1e-12
        maps = np.array([lines[0], lines[1], (lines * moved).sum(0) * unit], np.float32)
        nx, ny, distance = maps.reshape(3, rows, columns)
        return nx, ny, distance


def _best(
    last: np.ndarray, points: np.ndarray, moved: np.ndarray, covariances: np.ndarray
) -> np.ndarray:
    """Refine all starts at once by Taubin's method, which noise does not bias, and choose one."""
    terms = (moved[:, None] * points).reshape(9, -1)
    squares = (points[:, None] * points).reshape(9, -1)
    xx, xy, yy = covariances
    matrices = np.concatenate([last[None], _STARTS])

    def errors() -> tuple[np.ndarray, np.ndarray]:
        a, b = (matrices[:, :2] @ points).swapaxes(0, 1)
        variance = a * a * xx + 2 * a * b * xy + b * b * yy + 1e-14
        return (matrices.reshape(-1, 9) @ terms) ** 2 / variance, variance

    noise = np.zeros((len(matrices), 9, 9))
    for tolerance in _TOLERANCES:
        error, variance = errors()
        weights = 1 / (variance * (1 + error / tolerance) ** 2)
        weights /= weights.sum(1, keepdims=True)
        scatter = (terms * weights[:, None]) @ terms.T + 1e-12 * np.eye(9)
        blocks = ((covariances * weights[:, None]) @ squares.T).reshape(-1, 3, 3, 3).swapaxes(0, 1)
        noise[:, :3, :3], noise[:, 3:6, 3:6] = blocks[0], blocks[2]
        noise[:, :3, 3:6] = noise[:, 3:6, :3] = blocks[1]
        # Power iteration finds the greatest ratio of expected noise to misfit.
        ratio = np.linalg.solve(scatter, noise)
        ratio /= np.trace(ratio, axis1=1, axis2=2)[:, None, None]
        vectors = np.linalg.matrix_power(ratio, 16) @ matrices.reshape(-1, 9, 1)
        matrices = (vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-300)).reshape(
            -1, 3, 3
        )
    error = errors()[0]
    costs = (error / (1 + error)).sum(1)
    costs[0] *= _LOYALTY
    # A matrix that has collapsed to zero would fit everything.
    costs[~(np.abs(matrices).max((1, 2)) > 0.1)] = np.inf
    best: np.ndarray = matrices[costs.argmin()] if np.isfinite(costs.min()) else _STARTS[0]
    return best
