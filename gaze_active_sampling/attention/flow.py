"""Probabilistic optical flow (Simoncelli, Adelson and Heeger 1991)."""

from __future__ import annotations

import cv2
import numpy as np


def mean_flow(
    mean: np.ndarray, change: np.ndarray, model_noise: float, image_noise: float, prior: float
) -> tuple[np.ndarray, np.ndarray]:
    """The posterior's mean μ, in pixels along x and y, at every second pixel.

    `mean` and `change` are the float32 mean and difference of two frames. With d = σ₁‖∇I‖² + σ₂,
    Λ = (Σ w ∇I∇Iᵀ/d + 1/σₚ)⁻¹ and μ = −Λ Σ w ∇I Iₜ/d.
    """
    ix = cv2.Sobel(mean, cv2.CV_32F, 1, 0, ksize=1, scale=0.5)
    iy = cv2.Sobel(mean, cv2.CV_32F, 0, 1, ksize=1, scale=0.5)
    d = cv2.addWeighted(ix * ix, model_noise, iy * iy, model_noise, image_noise)
    wx, wy = ix / d, iy / d
    # pyrDown's kernel is the 5×5 binomial window w.
    xx, xy, yy, xt, yt = map(cv2.pyrDown, (wx * ix, wx * iy, wy * iy, wx * change, wy * change))
    xx += 1 / prior
    yy += 1 / prior
    determinant = xx * yy - xy * xy
    return (xy * yt - yy * xt) / determinant, (xy * xt - xx * yt) / determinant
