"""The shift of a picture that has too few corners to be aligned, such as a plain wall's."""

from __future__ import annotations

import math

import cv2
import numpy as np

from .alignment import LEAST_SPREAD, warp

_NOISE = 2  # grey levels
_MARGIN = 4  # px
_STOP = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 0.02
_UNEXPLAINED = 0.4  # the share of the change that the shift may leave


def follow_edges(
    earlier: np.ndarray, later: np.ndarray, guess: np.ndarray, doubt: float
) -> np.ndarray:
    """`guess`, corrected if all edges of two small uint8 pictures have slipped from it together.

    A lone mover before a blank wall does that too. So the slip must be about within the guess's
    `doubt`, in pixels, or its edges must lie all over the picture. Along a straight edge the
    correction is arbitrary: it cancels the camera's motion, but does not measure it.
    """
    height, width = later.shape
    guessed = warp(earlier, guess, later)
    change = cv2.moments(_change(guessed, later))
    if not change['m00']:
        return guess
    centre = np.array([[[width / 2, height / 2]]], np.float32)
    window = width - 2 * _MARGIN, height - 2 * _MARGIN
    arrived, followed, _ = cv2.calcOpticalFlowPyrLK(
        guessed, later, centre, centre.copy(), winSize=window, criteria=_STOP, minEigThreshold=0
    )
    x, y = (arrived - centre).ravel().tolist()
    radius = math.sqrt((change['mu20'] + change['mu02']) / change['m00'])
    plausible = math.hypot(x, y) < 1.5 * doubt or radius > LEAST_SPREAD * math.hypot(width, height)
    if not (plausible and followed.all()):
        return guess
    corrected: np.ndarray = np.array([[1, 0, x], [0, 1, y], [0, 0, 1]]) @ guess
    left = _change(warp(earlier, corrected, later), later).sum()
    return corrected if left < _UNEXPLAINED * change['m00'] else guess


def _change(earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
    change = cv2.absdiff(earlier, later)[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN]
    above_noise: np.ndarray = np.maximum(change, _NOISE) - _NOISE
    return above_noise
