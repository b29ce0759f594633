"""How much still things change, from sensor noise, blur and misalignment, read from the frame."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from .foveation import CELL

_SMEAR = 0.0035  # px of false shift from blur, for each px/s of sweep
_MOST_SMEAR = 0.15  # px; beyond it, the blur that is measured on the edges counts
_SLIP = 0.06  # the most by which an alignment is wrong, as a share of the shift that it found
_MOST_BEND, _RIM = 0.012, 0.5  # of the shift at the centre, and how much more at an edge
_CREEP = 0.28  # px by which even a still picture may be misaligned
_NOISE_MARGIN = 8.0  # over the change of a quiet cell
_EDGE_MARGIN = 9.0  # over the change of a quiet edge
_CLUTTER_MARGIN = 4.5  # over the change of a quiet cell at the same height


class Level(NamedTuple):
    """How change is measured on one level of the pyramid."""

    cell: int  # px
    surround: int  # px across the neighbourhood that a pixel's detail stands out from
    least_noise: float  # grey levels²; what rounding and compression leave in any picture
    least_slip: float  # px


def read_noise(
    change: np.ndarray,
    contrast: np.ndarray,
    known: np.ndarray | None,
    level: Level,
    shift: float,
    sweep: float,
) -> tuple[float, float]:
    """The most that a still cell changes: an amount in grey levels², and a share of its contrast.

    The picture has moved by `shift` pixels, and the head has swept it at up to `sweep` px/s.
    """
    changes, contrasts = (m.ravel() if known is None else m[known] for m in (change, contrast))
    if len(changes) == 0:
        return level.least_noise, 0.0
    edges = contrasts >= quantile(contrasts, 0.75)
    measured = quantile(changes[edges] / (contrasts[edges] + level.least_noise), 0.25)
    scale, smear = level.cell / CELL, min(_SMEAR * sweep, _MOST_SMEAR)
    # In a crowd most edges really move. More than the camera's motion explains is not noise.
    credible = (scale * (_SLIP * shift + 2 * smear) + _CREEP) ** 2
    share = (level.least_slip + scale * smear) ** 2 + min(_EDGE_MARGIN * measured, credible)
    return level.least_noise + _NOISE_MARGIN * quantile(changes, 0.3), share


def warping(shape: tuple[int, ...], error: float, shift: float) -> np.ndarray:
    """Each cell's further share, where a typical corner misses the homography by `error` px.

    A lens bends the picture as no homography does, the more so the further from its centre.
    """
    slip = min(error, _MOST_BEND * shift)  # any more of the misfit is that of corners on movers
    return slip**2 * _bend(shape)


@lru_cache(maxsize=8)
def _bend(shape: tuple[int, ...]) -> np.ndarray:
    rows, columns = (np.linspace(-1, 1, side, dtype=np.float32) ** 2 for side in shape)
    bend: np.ndarray = (1 + _RIM * (rows[:, None] + columns)) ** 2
    return bend


def clutter(change: np.ndarray) -> np.ndarray:
    """A column: the most that a restless background, such as water, changes in each row."""
    quiet = np.sort(change)[:, 2 * change.shape[1] // 5, None]
    return cv2.blur(quiet * _CLUTTER_MARGIN, (1, 3))


def quantile(values: np.ndarray, share: float) -> float:
    """As NumPy's, without the interpolation that makes that slow."""
    rank = int(share * len(values))
    return float(np.partition(values, rank)[rank])
