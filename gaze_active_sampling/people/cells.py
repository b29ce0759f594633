"""The paper's retina and its simple and complex cells (Miao et al. 2006, II-A and IV-A)."""

from __future__ import annotations

from itertools import product

import numpy as np

from .retina import Retina

CELLS = 16  # a side of each visual field
CELL_SIZES = (16, 8, 4, 2, 1)  # px: fields of 256, 128, 64, 32 and 16 px
WINNERS = 10
SHAPE = (7, 7, 15)  # of one field's complex cells


def _patterns() -> np.ndarray:
    contrasts = np.array(list(product((0.0, 1.0), repeat=4))[1:-1])
    patterns = np.vstack([np.ones(4), contrasts - contrasts.mean(axis=1, keepdims=True)])
    return (patterns / np.linalg.norm(patterns, axis=1, keepdims=True)).astype(np.float32)


PATTERNS = _patterns()  # Fig. 4: brightness, then the 14 contrasts, each 2×2 and of unit length


def visual_fields(retina: Retina, gazes: np.ndarray, cell_size: int) -> np.ndarray:
    """The (N, 16, 16) receptors of one visual field, about each gaze point."""
    views = [retina.sample(gaze, cell_size, 1j * cell_size, CELLS) for gaze in gazes.tolist()]
    return np.array(views, np.float32)


def simple_cells(views: np.ndarray) -> np.ndarray:
    """r = max(⟨x, f⟩, 0) for each 2×2 neighbourhood x and pattern f: (N, 15, 15, 15)."""
    corners = views[:, :-1, :-1], views[:, :-1, 1:], views[:, 1:, :-1], views[:, 1:, 1:]
    responses = np.stack(corners, axis=-1).reshape(-1, 4) @ PATTERNS.T
    return np.maximum(responses, 0).reshape(len(views), CELLS - 1, CELLS - 1, len(PATTERNS))


def complex_cells(simple: np.ndarray) -> np.ndarray:
    """R = Σ r over the nine simple cells of each 4×4 neighbourhood: (N, 7, 7, 15)."""
    rows = simple[:, :-2:2] + simple[:, 1:-1:2] + simple[:, 2::2]
    return rows[:, :, :-2:2] + rows[:, :, 1:-1:2] + rows[:, :, 2::2]


def winning(responses: np.ndarray) -> np.ndarray:
    """Which complex cells are among the ten strongest of their neighbourhood."""
    wins = np.ones(responses.shape, bool)
    losers = np.argsort(responses, axis=-1, kind='stable')[..., :-WINNERS]
    np.put_along_axis(wins, losers, False, axis=-1)
    return wins


def perceive(retina: Retina, gazes: np.ndarray, cell_size: int) -> np.ndarray:
    """R′, what reaches the cognizing neurons from each gaze point: (N, 735), losers at zero."""
    responses = complex_cells(simple_cells(visual_fields(retina, gazes, cell_size)))
    return (responses * winning(responses)).reshape(len(gazes), -1)
