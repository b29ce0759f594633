"""What a virtual head looks into."""

from __future__ import annotations

from abc import ABC, abstractmethod

import numpy as np


class Scene(ABC):
    """A picture of the surroundings that changes with time, in seconds. It loops at its end."""

    duration: float
    wraps = False  # the picture's left edge continues its right one

    @abstractmethod
    def picture(self, time: float) -> np.ndarray:
        """The whole scene as a uint8 image, which the caller must not change."""

    @abstractmethod
    def locate(self, angles: np.ndarray) -> np.ndarray:
        """The pixels of `picture` that lie in (N, 2) directions."""

    def targets(self, time: float) -> np.ndarray:
        """What the head should look at, where known: rows of least pan and tilt, greatest ones."""
        return np.empty((0, 4))

    def phase(self, time: float) -> str:
        """What is going on, in a few words."""
        return 'recording'
