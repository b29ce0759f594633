"""Change in the picture that neither the camera's turn nor noise explains, and that lasts."""

from __future__ import annotations

import math
from typing import NamedTuple

import cv2
import numpy as np

from ..geometry.lens import Lens, Window
from .alignment import STILL, displacement
from .ego_motion import FASTEST_CLEAR, Step
from .foveation import CELL
from .light import DARK_LEVEL
from .reference_frames import Reference, ReferenceFrames

_SMEAR = 0.0035  # px of false shift from blur, for each px/s of sweep
_SLIP = 0.06  # the most by which an alignment is wrong, as a share of the shift that it found
_CREEP = 0.28  # px by which even a still picture may be misaligned
_MOST_GATED = 0.2  # share of an edge's contrast; beyond it, doubt weakens change but keeps it
_NOISE_MARGIN = 8.0  # over the change of a quiet cell
_EDGE_MARGIN = 9.0  # over the change of a quiet edge
_CLUTTER_MARGIN = 7.0  # over the change of a quiet cell at the same height
_GROWTH = 4.0  # the most by which believed change grows from one baseline to the next
_TRANSIENT_TIME = 1.5  # s
_FEW = 2.5  # cells of sudden change a frame, as fast movers also cause
_UNSEEN = 1e8  # stands in `Reference.movers` where nothing could be measured
_LEAST_KNOWN = 50  # of 255: the share of a cell's pixels that it takes to measure it
_MOST_SMEAR = 0.15  # px; beyond it, the blur that is measured on the edges counts
_TURNING = 30.0  # px/s of sweep
_BLURRED = 0.35  # the share of an edge's contrast in doubt at which a mover may be missed
_FADED = 4.0  # times the least noise, which a pause takes off as well
_REACH = 0.3  # the weight of support from two cells away
_PAUSE = 0.085  # s in which a mover's support fades while it shows no change


class Level(NamedTuple):
    """How change is measured on one level of the pyramid."""

    cell: int  # px
    surround: int  # px across the neighbourhood that a pixel's detail stands out from
    least_noise: float  # grey levels²; what rounding and compression leave in any picture
    least_slip: float  # px


class Change(NamedTuple):
    """Maps in grey levels², over the cells that were measured."""

    excess: np.ndarray  # the change above the noise
    noise: np.ndarray  # the change that a still cell may show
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
        self._transients = 0.0  # cells a frame whose strong change continues nothing, as in rain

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

        `hidden` marks the pixels that say nothing about the scene.
        """
        detail, light = self._detail(picture)
        if hidden is not None:
            detail[hidden] = np.nan
        references = self._references.before(stamp)
        present = self._references.add(detail, stamp, step.sweep)
        if not references:
            return None
        cell, recent = self._level.cell, references[0]
        for reference in references:
            if reference.homography is not STILL:
                _trim(reference.picture, self._level.surround // 3 + 1)
                _trim(detail, self._level.surround // 3 + 1)
        if window:
            rows, columns = (slice(part.start * cell, part.stop * cell) for part in window)
            detail, light = detail[rows, columns], light[rows, columns]

        earlier = [_carried(r.picture, r, lens, np.nan, window) for r in references]
        if recent.sweep > _TURNING:
            # The finest detail is what a turn blurs, and not equally in every frame.
            detail, *earlier = (cv2.GaussianBlur(p, (5, 5), 1.0) for p in (detail, *earlier))
        square, known = np.fmin((detail - earlier[0]) ** 2, (detail - earlier[-1]) ** 2), None
        contrast = np.fmax(detail * detail, earlier[0] * earlier[0])
        if math.isnan(cv2.sumElems(square)[0]):
            known = self._mean((square == square).view(np.uint8) * np.uint8(255)) > _LEAST_KNOWN
            cv2.patchNaNs(square, 0)
            cv2.patchNaNs(contrast, 0)
        power = light * light
        change, contrast = self._pool(square * power), self._pool(contrast * power)

        slip = _SLIP * displacement(recent.homography, lens.ideal)
        sensor, share = self._noise(
            change, contrast, known, slip, min(_SMEAR * recent.sweep, _MOST_SMEAR)
        )
        if travelling:
            share = self._level.least_slip**2
        floor = np.maximum(_clutter(change), sensor) if not travelling else sensor
        gate = contrast * min(share, math.inf if recent.sweep else _MOST_GATED) + floor
        excess = np.maximum(change - gate, 0)
        if known is not None:
            excess *= known
        sharp = recent.sweep < FASTEST_CLEAR and (share < _BLURRED or recent.sweep < 2 * _TURNING)
        if not sharp:
            known = excess > 0
        # A turning head gets only a glimpse, so a first sighting must count.
        support = recent.movers if recent.sweep <= _TURNING else None
        if support is not None and (window or recent.homography is not STILL):
            # A mover stays near its place in the scene, or in the picture if the camera follows it.
            carried = lens.carry(support, recent.homography, _UNSEEN, window)
            support = np.maximum(carried, _seen(support[window or ...]))
        floor = floor + cv2.minMaxLoc(excess)[1] * (1 - _GROWTH * self._trust)
        excess, believed = self._lasting(excess, support, (stamp - recent.stamp) * 1e-9)
        if known is not None:
            believed[~known] = _UNSEEN
        present.movers = np.zeros((len(picture) // cell, picture.shape[1] // cell), np.float32)
        present.movers[window or ...] = believed
        return Change(excess, contrast * share + floor, known, sharp)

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
        """A mean over a little more than each cell, so that no mover falls between two."""
        halved = cv2.pyrDown(values)
        if self._level.cell == 4:
            return cv2.resize(halved, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return cv2.dilate(halved, np.ones((4, 4), np.uint8))[2::4, 2::4].copy()

    def _noise(
        self,
        change: np.ndarray,
        contrast: np.ndarray,
        known: np.ndarray | None,
        slip: float,
        smear: float,
    ) -> tuple[float, float]:
        """The most change that each cell would show if nothing moved in it."""
        level = self._level
        changes, contrasts = (m.ravel() if known is None else m[known] for m in (change, contrast))
        if len(changes) == 0:
            return level.least_noise, 0.0
        edges = contrasts >= _quantile(contrasts, 0.75)
        share = _quantile(changes[edges] / (contrasts[edges] + level.least_noise), 0.25)
        scale = level.cell / CELL
        most = (scale * (slip + 2 * smear) + _CREEP) ** 2
        share = (level.least_slip + scale * smear) ** 2 + min(_EDGE_MARGIN * share, most)
        sensor = _NOISE_MARGIN * _quantile(changes, 0.3)
        return level.least_noise + sensor, share

    @property
    def _trust(self) -> float:
        """The share of a new change that is believed. It falls while much comes from nowhere."""
        return 1 / (_GROWTH + (self._transients / _FEW) ** 2)

    def _lasting(
        self, excess: np.ndarray, support: np.ndarray | None, seconds: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """The change that continues an earlier one nearby, and what the next may build on."""
        trust = self._trust
        if support is None:
            lasting = excess * (_GROWTH * trust)
        else:
            near = cv2.dilate(support, None)
            lasting = np.minimum(
                excess, _GROWTH * np.maximum(near, _REACH * cv2.dilate(near, None))
            )
            sudden = np.count_nonzero(excess - lasting > 0.25 * cv2.minMaxLoc(excess)[1])
            self._transients += (sudden - self._transients) * min(seconds / _TRANSIENT_TIME, 1)
        believed = np.maximum(lasting, excess * trust)
        if support is not None:
            paused = _seen(support) * (math.exp(-seconds / _PAUSE) * _GROWTH * trust)
            np.maximum(believed, paused - _FADED * self._level.least_noise, out=believed)
        return lasting, believed


def _carried(
    values: np.ndarray, reference: Reference, lens: Lens, fill: float, window: Window | None
) -> np.ndarray:
    if reference.homography is STILL and window is None:
        return values
    return lens.carry(values, reference.homography, fill, window)


def _seen(movers: np.ndarray) -> np.ndarray:
    return cv2.threshold(movers, _UNSEEN / 100, 0, cv2.THRESH_TOZERO_INV)[1]


def _trim(detail: np.ndarray, rim: int) -> None:
    """Hide the rim, whose surround was mirrored: it is right only while the camera rests."""
    detail[:rim] = detail[-rim:] = detail[:, :rim] = detail[:, -rim:] = np.nan


def _clutter(change: np.ndarray) -> np.ndarray:
    quiet = np.sort(change)[:, 2 * change.shape[1] // 5, None]
    return cv2.blur(quiet * _CLUTTER_MARGIN, (1, 3))


def _quantile(values: np.ndarray, share: float) -> float:
    return float(np.sort(values)[int(share * len(values))])
