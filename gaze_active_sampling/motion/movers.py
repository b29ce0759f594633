"""Motion energy for a camera on a robot: the change that only a mover explains."""

from __future__ import annotations

import math

import cv2
import numpy as np

from ..geometry.lens import Lens, Window
from ..signals import SECOND, Pixel
from .change import ChangeDetector
from .ego_motion import Step
from .fixed_movers import FixedMovers
from .foveation import CELL, UNKNOWN, Pictures
from .noise import Level, quantile
from .parameters import FlowParameters

# Changes are in grey levels².
_COARSE_NOISE, _FINE_NOISE = 0.3, 1.5
_COARSE_SURROUND, _FINE_SURROUND = 7, 5  # px
_FINE_SLIP = 0.2  # px
_FINE_PERIOD = SECOND * 19 // 100
_FINE_BASELINE = 2.5  # times `flow_baseline`
_FINE_SPEED = 30.0  # px/s; in a faster turn, blur hides what only the fine level shows
_SPECK, _CLEAR_SPECK = 10.0, 5.0  # the change that a speck counts for, and its own at half of that
_OUTSHINING = 100.0  # beside such a change a speck would have no energy to speak of
_CLEAR = 5.0  # the change at which a lone mover has a quarter of the greatest energy
_CLEAR_IN_TRAVEL = 150.0
_STRONG = 900.0  # a stronger change does not outshine the others any further
_USUAL, _USUAL_MARGIN = 0.85, 55.0  # the quantile of the evidence that still things reach
_BUSY = 43.0  # the mean change that doubles the doubt
_FELLOW, _CROWD = 0.005, 0.12  # a crowd: this share of the strongest change, in this share of cells
_MOST_CROWDED = 5.0
_PEAK_TIME = 0.2  # s
_GREATEST, _FAINTEST = 3.0, 2e-5  # energy
_TURNING_TIME = 0.12  # s for which a mover that turns round may show no change
_COLLAPSE = 0.1  # the share of the last frame's energy that is left then
_ENOUGH = 240.0  # in travel, geometry decides between changes above this
_NOTICEABLE = 0.01
_SMOOTHING = cv2.getGaussianKernel(3, 0.7, cv2.CV_32F)


class MoverEnergy:
    """Finds movers on the working level, and small, slow ones on the level twice as fine."""

    def __init__(self, params: FlowParameters, size: tuple[int, int]) -> None:
        self._fovea_size = params.fovea_size
        baseline, adapt, floor = params.flow_baseline, params.adapt_to_light, params.motion_floor
        coarse = Level(CELL, _COARSE_SURROUND, _COARSE_NOISE, floor)
        fine = Level(2 * CELL, _FINE_SURROUND, _FINE_NOISE, max(_FINE_SLIP, 2 * floor))
        self._coarse = ChangeDetector(coarse, baseline, adapt)
        self._fine = ChangeDetector(fine, _FINE_BASELINE * baseline, adapt)
        self._fixed = FixedMovers(size)
        self._specks: np.ndarray | None = None
        self._fine_stamp = -_FINE_PERIOD
        self._peak = self._top = 0.0  # the greatest change of late, and the last greatest energy
        self._last: np.ndarray | None = None  # energy
        self._held = 0.0  # s
        self.is_sharp = False  # the last map's pictures were not blurred by a fast turn

    def step(
        self,
        pictures: Pictures,
        step: Step,
        lens: Lens,
        fixation: Pixel,
        parallax: np.ndarray | None,
    ) -> np.ndarray | None:
        """The energy map, or None if no earlier picture can be aligned with this one.

        `parallax` is each cell's evidence against a still scene, or None unless the camera travels.
        """
        self._coarse.follow(step)
        self._fine.follow(step)
        travelling = parallax is not None
        change = self._coarse.measure(
            pictures.working, pictures.stamp, step, lens, pictures.hidden, travelling=travelling
        )
        if change is None:
            self._specks = self._last = None
            return None
        if travelling or step.shift > _FINE_SPEED * step.seconds or self._peak > _OUTSHINING:
            self._specks = None
            self._fine.forget()
        elif pictures.stamp - self._fine_stamp >= _FINE_PERIOD:
            self._find_specks(pictures, step, lens, fixation, change.excess.shape)

        if step.expected is not None and not travelling:
            self._fixed.learn(change.excess > _CLEAR + change.noise, change.known, step)
        excess = change.excess if self._specks is None else cv2.max(change.excess, self._specks)
        excess = self._fixed.remove(excess)
        if parallax is None:
            energy = self._normalised(excess, _CLEAR + change.noise, _STRONG, step.seconds)
        else:
            excess = _against_parallax(excess, _smooth(lens.distort(parallax)))
            energy = self._normalised(excess, _CLEAR_IN_TRAVEL, math.inf, step.seconds)
        energy = self._bridged(energy, step, lens)
        self.is_sharp = change.sharp
        return (
            energy if change.known is None else np.where(change.known, energy, np.float32(UNKNOWN))
        )

    def _find_specks(
        self, pictures: Pictures, step: Step, lens: Lens, fixation: Pixel, shape: tuple[int, ...]
    ) -> None:
        """Search the whole fine level while the camera rests, and else only the fovea."""
        window = None if self._fine.at_rest else _fovea(shape, fixation, self._fovea_size)
        hidden = None if pictures.hidden is None else pictures.hidden.repeat(2, 0).repeat(2, 1)
        found = self._fine.measure(pictures.fine, pictures.stamp, step, lens, hidden, window)
        self._fine_stamp, self._specks = pictures.stamp, np.zeros(shape, np.float32)
        if found:
            share = found.excess / (found.excess + _CLEAR_SPECK + found.noise)
            self._specks[window or ...] = _SPECK * share

    def _normalised(
        self, excess: np.ndarray, clear: float | np.ndarray, strong: float, seconds: float
    ) -> np.ndarray:
        """Change over the sum of a `clear` one and the strongest, squared (divisive normalisation).

        So a lone bird has as much energy as a lorry, and leaves beside a lorry have next to none.
        """
        excess = cv2.min(_smooth(excess), excess)  # a broad change counts for more than a point
        peak = min(cv2.minMaxLoc(excess)[1], strong)
        self._peak = max(peak, self._peak * math.exp(-seconds / _PEAK_TIME))
        # In a crowd, the one with the most contrast must not hide all the others.
        crowding = int(np.count_nonzero(excess > _FELLOW * self._peak)) / excess.size / _CROWD
        rival = self._peak / min(1 + crowding**4, _MOST_CROWDED)
        energy = _GREATEST * (excess / (clear + rival)) ** 2
        return cv2.threshold(energy, _FAINTEST, 0, cv2.THRESH_TOZERO)[1]

    def _bridged(self, energy: np.ndarray, step: Step, lens: Lens) -> np.ndarray:
        """The last energy for a moment longer, if nearly all of it has vanished at once."""
        last, self._held = self._last, self._held + step.seconds
        top = cv2.minMaxLoc(energy)[1]
        vanished = max(top, _NOTICEABLE) < _COLLAPSE * self._top
        if vanished and last is not None and step.alignment and self._held < _TURNING_TIME:
            energy = np.maximum(energy, lens.carry(last, step.alignment.homography, 0))
        else:
            self._held, self._top = 0.0, top
        self._last = energy
        return energy


def _against_parallax(excess: np.ndarray, evidence: np.ndarray) -> np.ndarray:
    """Change, weighed by how far its evidence stands out from that of the still scene.

    Fast travel among near things leaves false evidence all over a picture, so the frame's own
    level of both is the yardstick.
    """
    doubt = 1 + _USUAL_MARGIN * quantile(evidence.ravel(), _USUAL) ** 2 + excess.mean() / _BUSY
    weighed: np.ndarray = excess * _ENOUGH / (excess + _ENOUGH) * evidence**2 / doubt
    return weighed


def _smooth(cells: np.ndarray) -> np.ndarray:
    return cv2.sepFilter2D(cells, -1, _SMOOTHING, _SMOOTHING)


def _fovea(shape: tuple[int, ...], fixation: Pixel, size: float) -> Window:
    """The cells within about `size` short sides of the fixation, moved to lie inside the map."""
    side = min(max(round(2 * size * min(shape)), 8), min(shape))
    top, left = (
        min(max(round(at / CELL - side / 2), 0), count - side)
        for at, count in zip(fixation[::-1], shape, strict=True)
    )
    return slice(top, top + side), slice(left, left + side)
