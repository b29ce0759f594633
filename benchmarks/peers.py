"""Simple ways to find motion, whose gaze is the peak of a map. We wrote all but MOG2 ourselves."""

from __future__ import annotations

from collections.abc import Callable

import cv2
import numpy as np

from gaze_active_sampling.motion.alignment import warp
from gaze_active_sampling.scoring.measures import MAP_WIDTH, scoring_map
from gaze_active_sampling.signals import Pixel

Mapper = Callable[[np.ndarray], np.ndarray]


def frame_difference() -> Mapper:
    """The absolute change of each pixel."""
    last = []

    def step(image: np.ndarray) -> np.ndarray:
        last.append(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) if image.ndim == 3 else image)
        del last[:-2]
        return cv2.absdiff(last[0], last[-1])

    return step


def mog2() -> Mapper:
    """OpenCV's background subtractor, with its defaults."""
    return cv2.createBackgroundSubtractorMOG2().apply


def aligned_difference() -> Mapper:
    """The frame difference after a RANSAC homography of 200 corners."""
    last = []

    def step(image: np.ndarray) -> np.ndarray:
        last.append(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY) if image.ndim == 3 else image)
        del last[:-2]
        earlier, later = last[0], last[-1]
        corners = cv2.goodFeaturesToTrack(earlier, 200, 0.01, 8)
        if corners is not None:
            arrived, followed, _ = cv2.calcOpticalFlowPyrLK(earlier, later, corners, None)
            pairs = corners[followed > 0], arrived[followed > 0]
            fit = cv2.findHomography(*pairs, cv2.RANSAC, 1.0)[0] if followed.sum() >= 4 else None
            if fit is not None:
                earlier = warp(earlier, fit, later)
        return cv2.absdiff(earlier, later)

    return step


PEERS = {'Frame difference': frame_difference, 'MOG2': mog2, 'Aligned': aligned_difference}


def shrunk(image: np.ndarray) -> np.ndarray:
    """A picture at the size at which the peers are run."""
    height, width = image.shape[:2]
    size = MAP_WIDTH, round(MAP_WIDTH * height / width)
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)


def peak(peer: Mapper, image: np.ndarray) -> Pixel:
    """A peer's gaze: the highest point of its blurred map."""
    x, y = cv2.minMaxLoc(scoring_map(peer(shrunk(image)), image.shape[1::-1]))[3]
    scale = image.shape[1] / MAP_WIDTH
    return (x + 0.5) * scale - 0.5, (y + 0.5) * scale - 0.5
