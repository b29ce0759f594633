"""Change in the picture that neither the camera's turn nor noise explains, and that lasts."""

from __future__ import annotations

import math
from dataclasses import replace
from typing import NamedTuple

import cv2
import numpy as np

from ..geometry.lens import Lens, Window
from .alignment import STILL, displacement
from .ego_motion import FASTEST_CLEAR, Step
from .foveation import CELL
from .light import DARK_LEVEL
from .noise import Level, clutter, read_noise, warping
from .persistence import UNSEEN, Persistence, seen
from .reference_frames import Reference, ReferenceFrames

_TURNING = 30.0  # px/s of sweep
_PRESENT, _UNCOVERED = 2.0, 0.15  # weights of a pixel's present detail, and of change without it
_SWAY = 0.1  # px
_SHAKEN = 1.5  # px between two pictures
# Shares of an edge's contrast: the most that count as noise without a head's turn to blur it, and
# the one at which a mover may be missed.
_SHARE_STEADY, _SHARE_SHAKEN, _BLURRED = 0.05, 0.2, 0.35
_LEAST_KNOWN = 50  # of 255: the share of a cell's pixels that it takes to measure it


class Change(NamedTuple):
    """Maps in grey levels², over the cells that were measured."""

    excess: np.ndarray  # the change above the noise
    noise: np.ndarray | float  # an excess of this much is still doubtful
    known: np.ndarray | None  # which cells could be measured; None for all
    sharp: bool  # neither picture was blurred by a fast turn


class ChangeDetector:
    """Compares the fine detail of each picture with that of two earlier ones, aligned with it.

    A pixel has changed only if it differs from both. That leaves no ghost where a mover was, and
    ignores a light that is on in every second frame. The change of still things is modelled as in
    Simoncelli's flow: sensor noise, plus a share of the local contrast for blur and misalignment.
    Both are read from the frame itself.
    """

    def __init__(self, level: Level, baseline: float, adapt_to_light: bool) -> None:
        self._level, self._adapt = level, adapt_to_light
        self._kernel = cv2.getGaussianKernel(level.surround, level.surround / 4, cv2.CV_32F)
        self._references = ReferenceFrames(baseline)
        self._persistence = Persistence(level.least_noise)

    @property
    def at_rest(self) -> bool:
        """Whether the camera has not moved since the oldest reference."""
        return self._references.at_rest

    def forget(self) -> None:
        """Drop the earlier pictures."""
        self._references.clear()

    def follow(self, step: Step) -> None:
        """Take the camera's motion. Call it for every frame, measured or not."""
        self._references.follow(step)

    def measure(
        self,
        picture: np.ndarray,
        stamp: int,
        step: Step,
        lens: Lens,
        hidden: np.ndarray | None = None,
        window: Window | None = None,
        travelling: bool = False,
    ) -> Change | None:
        """The change in a uint8 picture, or in a `window` of its cells; None with no reference.

        `hidden` marks the pixels that say nothing about the scene. While the camera is
        `travelling`, edges change by parallax, and that is left for the caller to weigh.
        """
        detail, light = self._detail(picture)
        if hidden is not None:
            detail[hidden] = np.nan
        references = self._references.before(stamp)
        present = self._references.add(detail, stamp, step.sweep)
        if not references:
            return None
        level = self._level
        # A sway that is well within the noise floor is not worth a warp.
        shifts = [displacement(reference.homography, lens.ideal) for reference in references]
        if 0 < max(shifts) * level.cell < _SWAY * CELL:
            references = [replace(reference, homography=STILL) for reference in references]
        recent, shift = references[0], shifts[0]
        change, contrast, known = self._compare(detail, light, references, lens, window)

        sensor, share = read_noise(change, contrast, known, level, shift, recent.sweep)
        floor: np.ndarray | float
        if travelling:
            edges, floor = contrast * level.least_slip**2, sensor
        else:
            most = math.inf if recent.sweep else _SHARE_SHAKEN if shift > _SHAKEN else _SHARE_STEADY
            edges, floor = contrast * min(share, most), np.maximum(clutter(change), sensor)
            if recent.sweep > _TURNING:
                edges += contrast * warping(contrast.shape, recent.error, shift)
        excess = np.maximum(change - (edges + floor), 0)
        if known is not None:
            excess *= known
        blurred = share > _BLURRED and recent.sweep > 2 * _TURNING
        sharp = recent.sweep < FASTEST_CLEAR and not blurred
        if not sharp:
            known = excess > 0

        doubt = sensor + cv2.minMaxLoc(excess)[1] * self._persistence.doubt
        support = _support(recent, lens, window)
        excess, believed = self._persistence.step(excess, support, (stamp - recent.stamp) * 1e-9)
        if known is not None:
            believed[~known] = UNSEEN
        present.movers = np.zeros([side // level.cell for side in picture.shape], np.float32)
        present.movers[window or ...] = believed
        return Change(
            excess, doubt + edges if shift > _SHAKEN or recent.sweep else doubt, known, sharp
        )

    def _compare(
        self,
        detail: np.ndarray,
        light: np.ndarray,
        references: list[Reference],
        lens: Lens,
        window: Window | None,
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray | None]:
        """Each cell's change and contrast, and which cells have them (None for all)."""
        cell, rim = self._level.cell, self._level.surround // 3 + 1
        for reference in references:
            if reference.homography is not STILL:
                _trim(reference.picture, rim)
                _trim(detail, rim)
        if window:
            rows, columns = (slice(part.start * cell, part.stop * cell) for part in window)
            detail, light = detail[rows, columns], light[rows, columns]
        earlier = [_carried(r.picture, r, lens, np.nan, window) for r in references]
        if references[0].sweep > _TURNING:
            # The finest detail is what a turn blurs, and not equally in every frame.
            detail, *earlier = (cv2.GaussianBlur(p, (5, 5), 1.0) for p in (detail, *earlier))
        square, known = np.fmin((detail - earlier[0]) ** 2, (detail - earlier[-1]) ** 2), None
        own = detail * detail
        # What a mover has just uncovered has changed too, but has less detail than it had.
        square = np.minimum(square, cv2.addWeighted(own, _PRESENT, square, _UNCOVERED, 0))
        contrast = np.fmax(own, earlier[0] * earlier[0])
        if math.isnan(cv2.sumElems(square)[0]):
            known = self._mean((square == square).view(np.uint8) * np.uint8(255)) > _LEAST_KNOWN
            cv2.patchNaNs(square, 0)
            cv2.patchNaNs(contrast, 0)
        power = light * light
        return self._pool(square * power), self._pool(contrast * power), known

    def _detail(self, picture: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each pixel's contrast with its surround, and the light that turns it into grey levels."""
        grey = picture.astype(np.float32)
        light = cv2.sepFilter2D(grey, -1, self._kernel, self._kernel)
        grey -= light
        if not self._adapt:
            return grey, np.ones_like(grey)
        light += DARK_LEVEL
        grey /= light
        return grey, light

    def _mean(self, values: np.ndarray) -> np.ndarray:
        share = 1 / self._level.cell
        return cv2.resize(values, None, fx=share, fy=share, interpolation=cv2.INTER_AREA)

    def _pool(self, values: np.ndarray) -> np.ndarray:
        """A mean over a little more than each cell, so that no mover falls between two.

        On the fine level, a cell has its greatest local mean, so that a speck is not averaged away.
        """
        halved = cv2.pyrDown(values)
        if self._level.cell == CELL:
            return cv2.resize(halved, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return cv2.dilate(halved, np.ones((4, 4), np.uint8))[2::4, 2::4].copy()


def _support(recent: Reference, lens: Lens, window: Window | None) -> np.ndarray | None:
    """The change that was believed a baseline ago; None if a first sighting must count.

    A turning head gets only a glimpse of each place, so it cannot wait for a second one.
    """
    movers = recent.movers
    if movers is None or recent.sweep > _TURNING:
        return None
    carried = _carried(movers, recent, lens, UNSEEN, window)
    # A mover stays near its place in the scene, or in the picture if the camera follows it.
    return carried if carried is movers else np.maximum(carried, seen(movers[window or ...]))


def _carried(
    values: np.ndarray, reference: Reference, lens: Lens, fill: float, window: Window | None
) -> np.ndarray:
    if reference.homography is STILL and window is None:
        return values
    return lens.carry(values, reference.homography, fill, window)


def _trim(detail: np.ndarray, rim: int) -> None:
    """Hide the rim, whose surround was mirrored: it is right only while the camera rests."""
    detail[:rim] = detail[-rim:] = detail[:, :rim] = detail[:, -rim:] = np.nan
