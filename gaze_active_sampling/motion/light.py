"""Changes of light that are not motion: exposure, and the rolling bands of mains flicker."""

from __future__ import annotations

import cv2
import numpy as np

_WINDOW = (15, 15)
DARK_LEVEL = 12  # keeps the noise of dark regions from being amplified without bound
_MID_GREY = 100


def local_contrast(grey: np.ndarray) -> np.ndarray:
    """Brightness over its local mean, for finding the same corner under another light."""
    lifted = cv2.convertScaleAbs(grey, alpha=1 - DARK_LEVEL / 255, beta=DARK_LEVEL)
    return cv2.divide(lifted, cv2.blur(lifted, _WINDOW), scale=_MID_GREY)
