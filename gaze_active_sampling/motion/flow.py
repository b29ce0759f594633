"""Probabilistic optical flow (Simoncelli, Adelson and Heeger 1991)."""

from __future__ import annotations

import cv2
import numpy as np

_SLOPE = np.array([[-0.5, 0, 0.5]], np.float32)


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
