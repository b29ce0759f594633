"""Probabilistic optical flow (Simoncelli, Adelson and Heeger 1991)."""

from __future__ import annotations

import cv2
import numpy as np

from ..geometry.lens import Lens
from ..signals import Pixel
from .alignment import STILL
from .ego_motion import Step
from .foveation import CELL, UNKNOWN, Fovea, Pictures
from .parameters import FlowParameters
from .reference_frames import ReferenceFrames

_SLOPE = np.array([[-0.5, 0, 0.5]], np.float32)


class FlowEnergy:
    """The paper's motion energy: ‖μ‖² of the flow between two foveated pictures."""

    def __init__(self, params: FlowParameters, size: tuple[int, int]) -> None:
        self._params = params
        self._fovea = Fovea(size, params.fovea_size, params.peripheral_blur)
        self._references = ReferenceFrames(params.flow_baseline)

    def step(
        self, pictures: Pictures, step: Step, lens: Lens, fixation: Pixel
    ) -> np.ndarray | None:
        """The energy map, or None if no earlier picture can be aligned with this one."""
        params, later = self._params, pictures.working.astype(np.float32)
        if pictures.hidden is not None:
            later[pictures.hidden] = np.nan
        self._references.follow(step)
        references = self._references.before(pictures.stamp)
        self._references.add(later, pictures.stamp, step.sweep)
        if not references:
            return None
        earlier, homography = references[0].picture, references[0].homography
        if homography is not STILL:
            earlier = lens.carry(earlier, homography, np.nan)
        # Both frames are seen from one fixation, or each gaze shift would show up as motion.
        mean = self._fovea.foveate(cv2.addWeighted(earlier, 0.5, later, 0.5, 0), fixation)
        change = self._fovea.foveate(later - earlier, fixation)
        noise = params.flow_model_noise, params.flow_image_noise
        u, v = mean_flow(mean, change, *noise, params.flow_prior)
        cells = later.shape[1] // CELL, len(later) // CELL
        energy = cv2.resize(u * u + v * v, cells, interpolation=cv2.INTER_AREA)
        return cv2.patchNaNs(energy, UNKNOWN)


def mean_flow(
    mean: np.ndarray, change: np.ndarray, model_noise: float, image_noise: float, prior: float
) -> tuple[np.ndarray, np.ndarray]:
    """The posterior's mean μ, in pixels along x and y, at every second pixel.

    `mean` and `change` are the float32 mean and difference of two frames. With d = σ₁‖∇I‖² + σ₂,
    Λ = (Σ w ∇I∇Iᵀ/d + 1/σₚ)⁻¹ and μ = −Λ Σ w ∇I Iₜ/d.
    """
    ix, iy = cv2.filter2D(mean, -1, _SLOPE), cv2.filter2D(mean, -1, _SLOPE.T)
    # Few buffers, used again and again, stay in the processor's cache.
    d, product = ix * ix, iy * iy
    cv2.addWeighted(d, model_noise, product, model_noise, image_noise, dst=d)

    def windowed(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return cv2.pyrDown(np.multiply(a, b, out=product))  # its kernel is the 5×5 binomial w

    weighted = ix / d
    xx, xy, xt = windowed(weighted, ix), windowed(weighted, iy), windowed(weighted, change)
    np.divide(iy, d, out=weighted)
    yy, yt = windowed(weighted, iy), windowed(weighted, change)
    xx += 1 / prior
    yy += 1 / prior
    determinant = xx * yy - xy * xy
    return (xy * yt - yy * xt) / determinant, (xy * xt - xx * yt) / determinant
