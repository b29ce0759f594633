"""How the whole picture moved between two frames, whatever moved within it."""

from __future__ import annotations

import math
from typing import NamedTuple

import cv2
import numpy as np

from ..geometry.camera import Camera

STILL = np.eye(3)
STILL.flags.writeable = False

_TILES = 6, 5  # one corner a tile, so that no single object can supply most of them
_QUARTERS = np.array([[[0.25, 0.25], [0.75, 0.25], [0.25, 0.75], [0.75, 0.75]]])
_WINDOW = 8, 8
_STOP = cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 8, 0.03
_WEAKEST_CORNER = 2e-5
_FEWEST_CORNERS = 5
LEAST_SPREAD = 0.17  # RMS radius of what counts as background, in picture diagonals
_STILL_TOLERANCE = 0.06  # px
_FIT_TOLERANCE = 0.7  # px
_MOSTLY = 0.7  # the share of agreeing corners that needs no second fit
# Keeps the fit near a plain shift in whatever the corners leave undetermined.
_RIDGE = np.diag([0.01, 0.01, 1e-6, 0.01, 0.01, 1e-6, 0.02, 0.02])


class Alignment(NamedTuple):
    """How the background moved."""

    homography: np.ndarray  # from earlier pixels to later ones; `STILL` itself if it did not move
    anchors: np.ndarray  # the background's corners in the later picture, as x + iy
    error: float = 0.0  # px by which a typical corner misses the homography


def align(earlier: np.ndarray, later: np.ndarray, guess: np.ndarray = STILL) -> Alignment | None:
    """Align two small uint8 pictures, starting at `guess`; None if they show no one motion."""
    corners = _corners(earlier)
    if len(corners) < _FEWEST_CORNERS:
        return None
    found = _follow(earlier, later, corners, guess)
    if found is None:
        found = _follow(earlier, later, corners, _best_shift(earlier, later))
    return found


def confirm_still(earlier: np.ndarray, later: np.ndarray, anchors: np.ndarray) -> bool:
    """Whether the corners that last stood still do so again: a fifth of the work of `align`."""
    corners = anchors.view(np.float32).reshape(-1, 1, 2)
    arrived, followed, _ = cv2.calcOpticalFlowPyrLK(
        earlier, later, corners, corners.copy(), winSize=_WINDOW, maxLevel=0, criteria=_STOP
    )
    still = np.abs(arrived.view(np.complex64).ravel() - anchors) < _STILL_TOLERANCE
    return np.count_nonzero(still & (followed[:, 0] > 0)) >= 0.75 * len(anchors)


def displacement(homography: np.ndarray, camera: Camera) -> float:
    """The farthest, in pixels, that a homography moves the middle of any quarter of the picture."""
    if homography is STILL:
        return 0.0
    points = _QUARTERS * (camera.width, camera.height)
    return float(np.abs(cv2.perspectiveTransform(points, homography) - points).max())


def warp(earlier: np.ndarray, homography: np.ndarray, later: np.ndarray) -> np.ndarray:
    """The earlier picture in the later one's pixels; what it never showed is the later one's."""
    if homography is STILL:
        return earlier
    return cv2.warpPerspective(
        earlier, homography, later.shape[::-1], later.copy(), borderMode=cv2.BORDER_TRANSPARENT
    )


def _corners(picture: np.ndarray) -> np.ndarray:
    height, width = picture.shape
    half = cv2.resize(picture, (width // 2, height // 2), interpolation=cv2.INTER_AREA)
    strength = cv2.cornerMinEigenVal(half, 3)
    columns, rows = _TILES
    w, h = (half.shape[1] - 4) // columns, (half.shape[0] - 4) // rows
    tiles = strength[2 : 2 + rows * h, 2 : 2 + columns * w].reshape(rows, h, columns, w)
    tiles = tiles.swapaxes(1, 2).reshape(rows * columns, h * w)
    bests = zip(tiles.argmax(1).tolist(), tiles.max(1).tolist(), strict=True)
    points = [
        (2 * (tile % columns * w + best % w) + 4.5, 2 * (tile // columns * h + best // w) + 4.5)
        for tile, (best, value) in enumerate(bests)
        if value > _WEAKEST_CORNER
    ]
    return np.array(points, np.float32).reshape(-1, 1, 2)


def _best_shift(earlier: np.ndarray, later: np.ndarray) -> np.ndarray:
    """Phase correlation: coarse, but it needs no guess."""
    height, width = earlier.shape
    size = width // 2, height // 2
    a, b = (cv2.resize(p, size, interpolation=cv2.INTER_AREA) for p in (earlier, later))
    # Only whether a pixel is light or dark, so that a mover of high contrast counts for no more.
    (x, y), _ = cv2.phaseCorrelate(*((p > cv2.blur(p, (7, 7))).astype(np.float32) for p in (a, b)))
    return np.array([[1, 0, 2 * x], [0, 1, 2 * y], [0, 0, 1.0]])


def _follow(
    earlier: np.ndarray, later: np.ndarray, corners: np.ndarray, guess: np.ndarray
) -> Alignment | None:
    height, width = earlier.shape
    expected = cv2.perspectiveTransform(corners, guess)
    overlap = 1.0
    if guess is not STILL:
        centre = (width - 1) / 2, (height - 1) / 2
        inside = (np.abs(expected[:, 0] - centre) < centre).all(1)
        corners, expected, overlap = corners[inside], expected[inside], inside.mean()
    needed = max(_FEWEST_CORNERS, 0.4 * len(corners))
    if len(corners) < needed:
        return None
    arrived, followed, _ = cv2.calcOpticalFlowPyrLK(
        earlier,
        later,
        corners,
        expected.copy(),
        winSize=_WINDOW,
        maxLevel=2,
        criteria=_STOP,
        flags=cv2.OPTFLOW_USE_INITIAL_FLOW,
    )
    followed = followed[:, 0] > 0
    # As complex numbers, a point's shift and its length are one operation each.
    start, guessed, end = (
        points.view(np.complex64).ravel()[followed] for points in (corners, expected, arrived)
    )
    if len(start) < needed:
        return None
    spread = LEAST_SPREAD * math.hypot(width, height) * math.sqrt(overlap)

    def is_background(agreeing: np.ndarray) -> bool:
        points = start[agreeing]
        if len(points) < needed:
            return False
        points -= points.sum() / len(points)
        return bool(np.vdot(points, points).real > len(points) * spread**2)

    if is_background(agreeing := np.abs(end - start) < _STILL_TOLERANCE):
        return Alignment(STILL, end[agreeing])
    if not guess[2, :2].any():
        guessed, guess = start, STILL  # a plain shift says nothing of the perspective
    correction, errors = _fit(guessed, end, width, height)
    agreeing = errors < _FIT_TOLERANCE
    if agreeing.mean() < _MOSTLY:
        # The fit starts from a shift, and does not find a zoom or a roll from there.
        similar = _similarity(guessed, end)
        turned = cv2.perspectiveTransform(guessed.view(np.float32).reshape(-1, 1, 2), similar)
        second, others = _fit(turned.view(np.complex64).ravel(), end, width, height)
        if np.count_nonzero(others < _FIT_TOLERANCE) > np.count_nonzero(agreeing):
            correction, errors, agreeing = second @ similar, others, others < _FIT_TOLERANCE
    if not is_background(agreeing):
        return None
    return Alignment(
        correction @ guess, end[agreeing], float(np.sort(errors)[len(errors) * 3 // 5])
    )


def _similarity(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The median zoom and roll of pairs of points, about the points' centre."""
    half = len(start) // 2  # the corners come row by row, so these pairs lie far apart
    ratios = (end[-half:] - end[:half]) / (start[-half:] - start[:half] + 1e-6)
    gain = complex(np.sort(ratios.real)[half // 2], np.sort(ratios.imag)[half // 2])
    shift = (1 - gain) * complex(start.mean())
    return np.array(
        [[gain.real, -gain.imag, shift.real], [gain.imag, gain.real, shift.imag], [0, 0, 1]]
    )


def _fit(
    start: np.ndarray, end: np.ndarray, width: int, height: int
) -> tuple[np.ndarray, np.ndarray]:
    """A robust homography and each point's error, by reweighted least squares."""
    count, scale, centre = len(start), width / 2, complex(width / 2, height / 2)
    shifts = (end - start).astype(np.complex128)
    # The shift closest to all others is the background's.
    apart = np.abs(shifts[:, None] - shifts)
    typical = np.sqrt(apart).sum(1).argmin()
    errors = apart[typical]

    a, b = (start - centre) / scale, (end - centre) / scale
    terms = np.zeros((count, 8), np.complex128)
    terms[:, 0], terms[:, 1], terms[:, 2] = a.real, a.imag, 1
    terms[:, 3:6] = 1j * terms[:, :3]
    terms[:, 6:] = -b[:, None] * terms[:, :2]
    adjoint = terms.conj().T
    # A turn shifts the edges further than the centre, so the first pass is generous.
    slack = 0.1 * abs(shifts[typical])
    for tolerance in 0.4 + slack, 0.25 + slack / 4, 0.15 + slack / 16:
        weighted = adjoint / (1 + (errors / tolerance) ** 2) ** 2
        normal, target = (weighted @ terms).real + _RIDGE, (weighted @ shifts).real
        solution = cv2.solve(normal, target[:, None])[1]
        errors = np.abs(terms @ solution[:, 0] - shifts)

    unit = np.array([[scale, 0, centre.real], [0, scale, centre.imag], [0, 0, 1]])
    change = np.append(solution / scale, 0).reshape(3, 3)
    return STILL + unit @ change @ cv2.invert(unit)[1], errors
