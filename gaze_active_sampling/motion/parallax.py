"""Tells movers from the parallax of still things while the camera travels."""

from __future__ import annotations

import math
from typing import NamedTuple

import cv2
import numpy as np

from ..geometry.camera import Camera
from .alignment import STILL, Alignment, align, confirm_still, displacement
from .dense_flow import DenseFlow, Flow
from .ego_motion import Step
from .epipolar import EpipolarModel
from .foveation import CELL

_PERIOD = 0.06  # s; the least time between two measurements
_LEAST_SHIFT = 0.3  # px by which the background must move for the camera to travel
_PROBE_PERIOD = 0.19  # s; the same while the camera seems only to turn
_GENTLE, _GENTLE_PERIOD = 8.0, 0.6  # px/s of a picture that only sways, and s between probes then
_MEMORY = 0.25  # s over which a cell's evidence is averaged
_FLOW_ERROR = 0.015  # px
_LEAST_PARALLAX = 0.2  # px/s
_LEAST_SHEAR, _SHEAR_ERROR = 0.1, 0.02  # px, and a share of the picture's shift
_HEAD_ERROR = 0.1  # share of the head's own sweep; a turning head needs more proof of travel
_RIGID, _FLUID = 0.19, 0.55  # `Flow.misfit` of a rigid scene, and of one that cannot be
_OCCLUSION = 0.5  # what each pixel of parallax adds to the first
_LENIENCY = 1.5  # on the proof of travel, once the camera travels
_TURN_ERROR = 0.006  # what a turn leaves unexplained, as a share of the picture's speed
_LEAST_HOLD, _HOLD = 0.2, 2.0  # s for which brief and long travel are assumed to go on unseen
_BLANK = 0.3  # 1/px²; a tile whose flow is no surer than this counts as still
_SURE_VARIANCE, _LEAST_DEPTH = 0.05, 0.05  # px², px
_DOUBT = 0.3  # holds back the evidence of a cell that has only just come into view
_HEAD_HOLD = 6.0  # s; a head that searches may face plain walls for as long
_CREDIT = 5.0  # seconds of that for each second of travel that was seen
_UNSURE, _LEAST_SURE = 1.0, 0.4  # px² of a cell's flow, and the share of a tile that is surer
_TILES = 5, 4
_DEPTH_RANGE = 1.2  # σ of a free-standing thing's parallax, over the typical one
_TYPICAL = 1.3  # the same in either direction, since the homography may lie behind or before it
_CONTACT = 1.4  # the same over the parallax of what connects it to the picture's edge
_LINE_ERROR = 0.2  # σ across an epipolar line, over the typical parallax
_LINE_WEIGHT = 0.4  # where two edges cross, the crossing leaves its line too
_ALONG_ERROR = 0.08  # of a cell's variance; beside an edge, most of that is the other side's flow
_MOST = 6.5  # squared standard deviations that one measurement can count for, each way


class _Key(NamedTuple):
    picture: np.ndarray
    stamp: int
    homography: np.ndarray  # from its pixels to the present picture's
    aligned: bool  # the homography was measured in every frame since


class Parallax:
    """Measures dense flow, and its distance from the nearest explanation by a still scene.

    After the homography, a still point moves along its epipolar line. It moves about as far as
    the rest of the scene does, or as far as whatever it stands on or hangs from.
    """

    def __init__(self) -> None:
        self.travel = 0.0  # rad by which near things have shifted against far ones so far
        self._flow, self._model = DenseFlow(), EpipolarModel()
        self._sums = np.empty(0, np.float32)  # running means of distance, and of being in view
        self._on_head = False  # the camera has joints
        self.restart()

    def restart(self) -> None:
        """The next picture does not continue the last."""
        self._key: _Key | None = None
        self._due = 0.0  # s
        self._suspected = False  # the last measurement looked like travel
        self._until = -math.inf  # s
        self.evidence: np.ndarray | None = None  # squared standard deviations; None without travel

    def step(
        self, picture: np.ndarray, camera: Camera, stamp: int, step: Step, on_head: bool
    ) -> None:
        """Take a small uint8 picture without distortion, and update `evidence` and `travel`."""
        self._on_head = on_head
        key, now, alignment = self._key, stamp * 1e-9, step.alignment
        if now > self._until:
            self.evidence = None
        if key and alignment:
            if alignment.homography is not STILL:
                key = key._replace(homography=alignment.homography @ key.homography)
            self._key = key = key._replace(aligned=key.aligned and step.measured)
            seconds = (stamp - key.stamp) * 1e-9
            slow = displacement(key.homography, camera) < _LEAST_SHIFT
            if seconds < (_PROBE_PERIOD if slow and key.aligned else _PERIOD):
                return
            # Slow travel is lost in the noise of one frame, so look across the whole interval.
            found = key.homography
            if slow and key.aligned:
                found = _creep(key.picture, picture, alignment, camera)
            if found is STILL and key.aligned:
                self.evidence = None
            else:
                flow = self._flow.between(key.picture, picture, found, refit=not key.aligned)
                self._take(flow, camera, now, seconds, step.sweep)
                gentle = displacement(found, camera) < _GENTLE * seconds
                pause = _GENTLE_PERIOD if gentle else _PROBE_PERIOD
                self._due = now + pause * (self.evidence is None and not self._suspected)
        self._key = _Key(picture, stamp, STILL, True) if now >= self._due else None

    def _take(self, flow: Flow, camera: Camera, now: float, seconds: float, sweep: float) -> None:
        typical, near = _spread(flow)
        shift, shear = displacement(flow.homography, camera), _shear(flow.homography, camera)
        least = (
            _FLOW_ERROR + (_LEAST_PARALLAX + _HEAD_ERROR * sweep) * seconds + _TURN_ERROR * shift
        )
        proof = typical / least
        # Parallax is part of the picture's shift. A crowd before a trembling camera has more.
        if not _is_textured(flow) or (self.evidence is None and typical > shift - _LEAST_SHIFT):
            proof = 0.0
        elif self._on_head:  # a shaking hand shears the picture too, through the rolling shutter
            proof = max(proof, shear / (_LEAST_SHEAR + _SHEAR_ERROR * shift))
        leniency = 1 if self.evidence is None else _LENIENCY
        rigid = flow.misfit < min(_RIGID + _OCCLUSION * min(typical, shift / 8), _FLUID)
        proven, suspected = rigid and proof * leniency > 1, self._suspected
        self._suspected = proven
        # Movers that fill a head's view can pass for travel, but seldom twice running.
        if proven and (suspected or not self._on_head or self.evidence is not None):
            until = max(self._until, now + _LEAST_HOLD) + _CREDIT * seconds
            self._until = min(until, now + (_HEAD_HOLD if self._on_head else _HOLD))
            self.travel += (near + 2 * shear) / camera.fx
        elif self.evidence is None:
            return
        distance = self._distance(flow, 2 * typical + shear / 4 + 0.02)
        latest = cv2.merge([distance, flow.valid.astype(np.float32)])
        if self.evidence is None:
            earlier = np.zeros_like(latest)
        else:
            origins = (flow.origins - (CELL - 1) / 2) / CELL
            earlier = cv2.remap(self._sums, origins, None, cv2.INTER_LINEAR)
        self._sums = earlier + (latest - earlier) * -math.expm1(-seconds / _MEMORY)
        self.evidence = self._sums[..., 0] * (1 + _DOUBT) / (self._sums[..., 1] + _DOUBT)

    def _distance(self, flow: Flow, typical: float) -> np.ndarray:
        """Each cell's squared Mahalanobis distance from the flows that a still point could have."""
        nx, ny, across = self._model.fit(flow)
        along = nx * flow.v - ny * flow.u
        variance = flow.variance(-ny, nx)
        sure = flow.valid / (variance + _SURE_VARIANCE)
        ahead, behind = (_still_range(a, sure) for a in (along, -along))
        expected, depth = np.where(along > 0, ahead, behind)
        depth += (_TYPICAL * typical + _LEAST_DEPTH) ** 2
        off_line = across**2 / (flow.variance(nx, ny) + (_LINE_ERROR * typical) ** 2)
        too_far = (np.abs(along) - expected).clip(0) ** 2 / (_ALONG_ERROR * variance + depth)
        distance: np.ndarray = _LINE_WEIGHT * off_line.clip(0, _MOST) + too_far.clip(0, _MOST)
        return (distance * flow.valid).astype(np.float32)


def _creep(earlier: np.ndarray, later: np.ndarray, last: Alignment, camera: Camera) -> np.ndarray:
    """The homography between two pictures that seem to be still; `STILL` if they are."""
    if len(last.anchors) and confirm_still(earlier, later, last.anchors):
        return STILL
    found = align(earlier, later)
    return (
        found.homography
        if found and displacement(found.homography, camera) > _LEAST_SHIFT
        else STILL
    )


def _is_textured(flow: Flow) -> bool:
    """Whether half the picture has sure flow. A few edges fit many homographies."""
    sure = (flow.valid & (flow.xx + flow.yy < _UNSURE)).astype(np.float32)
    tiles = cv2.resize(sure, _TILES, interpolation=cv2.INTER_AREA)
    return bool(np.mean(tiles > _LEAST_SURE) >= 0.5)


def _shear(homography: np.ndarray, camera: Camera) -> float:
    """Pixels by which a homography deforms the picture as no turn or zoom can.

    Where the floor or one wall fills the view, that is all there is to see of travel.
    """
    turn = np.linalg.solve(camera.matrix, homography @ camera.matrix)
    (a, b, _), (_, d, _), (_, _, scale) = (turn @ turn.T).tolist()
    return float(math.hypot((a - d) / 2, b) / scale * math.hypot(camera.width, camera.height) / 8)


def _spread(flow: Flow) -> tuple[float, float]:
    """The parallax in pixels of a typical part of the picture, and of a near one.

    Each tile has one vote, so that a large mover does not pass for travel.
    """
    u, v = flow.u, flow.v
    significance = flow.variance(-v, u) / (flow.xx * flow.yy - flow.xy**2)
    length = np.hypot(u, v) * significance / (significance + 2)
    weight = flow.valid / (flow.xx + flow.yy + _SURE_VARIANCE)
    sums, weights = (
        cv2.resize(m, _TILES, interpolation=cv2.INTER_AREA) for m in (length * weight, weight)
    )
    tiles = np.sort(sums / (weights + _BLANK), axis=None)
    return float(tiles[len(tiles) // 2]), float(tiles[len(tiles) * 4 // 5 - 1])


def _still_range(along: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The mean and variance of a still point's parallax, where `along` is positive.

    Furniture reaches the picture's edge, through the floor if not by itself. A walker does not.
    """
    contact = _connected(along).clip(0)
    usual = float((np.minimum(contact, along).clip(0) * weights).sum() / (weights.sum() + 1e-6))
    return np.array([contact / 2, (_DEPTH_RANGE * usual) ** 2 + (_CONTACT * contact) ** 2])


def _connected(values: np.ndarray) -> np.ndarray:
    """For each cell, the greatest level that `values` keep on a straight way to some edge."""
    values, least = cv2.dilate(values, None), np.minimum.accumulate
    upright = np.maximum(least(values), least(values[::-1])[::-1])
    level = np.maximum(least(values, 1), least(values[:, ::-1], 1)[:, ::-1])
    connected: np.ndarray = np.maximum(upright, level)
    return connected
