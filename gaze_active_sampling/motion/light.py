"""Changes of light that are not motion: exposure, and the rolling bands of mains flicker."""

from __future__ import annotations

import cv2
import numpy as np

_WINDOW = (15, 15)
_DARK_LEVEL = 12  # keeps the noise of dark regions from being amplified without bound
_MID_GREY = 100
_STEADY = 0.03  # a smaller change of gain clips nothing that matters
_CLIPPING = 0.5
_SAMPLES = 13  # a row


def local_contrast(grey: np.ndarray) -> np.ndarray:
    """Brightness over its local mean, for finding the same corner under another light."""
    lifted = cv2.convertScaleAbs(grey, alpha=1 - _DARK_LEVEL / 255, beta=_DARK_LEVEL)
    return cv2.divide(lifted, cv2.blur(lifted, _WINDOW), scale=_MID_GREY)


def dimness(picture: np.ndarray) -> float:
    """1 for a well-lit picture, and less for a dark one, whose edges are all the fainter."""
    return min(max(cv2.mean(picture)[0] / _MID_GREY, 0.3), 1.0)


def relight(earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
    """The earlier of two aligned float32 pictures in the later one's light, row by row.

    A row's gain is a median, so that something that moves across the row does not change it.
    """
    columns = np.s_[:, 2 :: max(later.shape[1] // _SAMPLES, 1)]
    ratios = (later[columns] + 1) / (earlier[columns] + 1)
    ratios.sort()
    gain = cv2.medianBlur(ratios[:, ratios.shape[1] // 2, None].copy(), 5)
    relit: np.ndarray = earlier * gain
    doubt = np.abs(gain - 1)
    if doubt.max() > _STEADY:
        # Where a colour is clipped, a pixel changes by less than its row does.
        doubt = earlier * (_CLIPPING * doubt)
        relit += np.minimum(np.maximum(later - relit, -doubt), doubt)
    return relit
