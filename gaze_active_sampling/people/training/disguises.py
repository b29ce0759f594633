"""Masks, spectacles and things in front of an eye, drawn on views of faces."""

from __future__ import annotations

import numpy as np

from .augment import in_view


def disguise(
    rng: np.random.Generator,
    views: np.ndarray,
    between: np.ndarray,
    across: np.ndarray,
    down: np.ndarray,
) -> None:
    """Put a mask, spectacles or a patch on some faces, in place.

    `between` is the point between the eyes, in cells from a view's centre. `across` leads from
    one eye to the other, and `down` as far down the face.
    """
    ramp = np.arange(views.shape[1], dtype=np.float32) - (views.shape[1] - 1) / 2
    cells = ramp + 1j * ramp[:, None]
    for draw, share in (_mask, 0.22), (_spectacles, 0.1), (_patch, 0.04):
        chosen = np.flatnonzero(rng.random(len(views)) < share)
        origin, *steps = (
            part[chosen, None, None].astype(np.complex64) for part in (between, across, down)
        )
        face = in_view(cells - origin, *steps)
        depth, opacity, shade = draw(rng, face.real, face.imag)
        cover = np.clip(0.5 + depth * np.abs(steps[0]), 0, 1) * opacity
        views[chosen] += (shade - views[chosen]) * cover


def cover_eyes(
    rng: np.random.Generator, views: np.ndarray, pupils: np.ndarray, covers: np.ndarray
) -> np.ndarray:
    """Lay an oval of each of `covers` on a view of an eye, in place; say where it hides the pupil.

    Some ovals miss the pupil, so that an oval's edge is no sign of a hidden eye.
    """
    count, size = views.shape[:2]
    ramp = (np.arange(size, dtype=np.float32) - (size - 1) / 2) / size
    hidden = rng.random(count) < 0.5
    radii = _each(rng, count, 0.25, 0.8), _each(rng, count, 0.2, 0.6)
    away = np.where(hidden, rng.uniform(0, 0.6, count), rng.uniform(1.6, 4, count))
    offsets = (away * np.exp(1j * rng.uniform(0, 2 * np.pi, count)))[:, None, None]
    places = pupils[:, None, None] / size
    x = (ramp - places.real) / radii[0] - offsets.real
    y = (ramp[:, None] - places.imag) / radii[1] - offsets.imag
    cover = np.clip((1 - np.hypot(x, y)) * _each(rng, count, 4, 16), 0, 1)
    dark = rng.random((count, 1, 1)) < 0.35  # as sunglasses are
    shade = np.where(dark, covers * _each(rng, count, 0, 0.4) + _each(rng, count, 0, 40), covers)
    views += (shade - views) * cover
    return hidden


# Each takes places on the face in eye distances. It gives how deep each lies inside the thing,
# and the thing's opacity and shade.
_Drawing = tuple[np.ndarray, np.ndarray | float, np.ndarray]


def _mask(rng: np.random.Generator, x: np.ndarray, y: np.ndarray) -> _Drawing:
    count = len(x)
    x = x - _each(rng, count, -0.15, 0.15)
    top = _each(rng, count, 0.15, 0.55) + _each(rng, count, 0, 0.35) * np.abs(x)
    power, width = _each(rng, count, 2, 5), _each(rng, count, 0.85, 1.3)
    chin = np.maximum(y - 0.6, 0) / _each(rng, count, 1.0, 1.9)
    depth = np.minimum(y - top, (1 - np.abs(x / width) ** power - chin**power) / power)
    folds = np.sin((y + _each(rng, count, -0.3, 0.1) * x * x) * _each(rng, count, 5, 30))
    print_ = np.sin(x * _each(rng, count, 0, 14) + y * _each(rng, count, -8, 8))
    shading = 1 + _each(rng, count, -0.2, 0.2) * x - _each(rng, count, 0, 0.25) * (x * x + y - 0.7)
    pattern = folds * _each(rng, count, 0, 14) + print_ * _each(rng, count, 0, 1) ** 4 * 40
    return depth, 1.0, np.clip(_each(rng, count, 5, 255) * shading + pattern, 0, 255)


def _spectacles(rng: np.random.Generator, x: np.ndarray, y: np.ndarray) -> _Drawing:
    count = len(x)
    power = _each(rng, count, 2, 4)
    wide = np.abs(np.abs(x) - 0.53) / _each(rng, count, 0.36, 0.48)
    tall = np.abs(y - _each(rng, count, 0, 0.14)) / _each(rng, count, 0.22, 0.4)
    lens = 0.35 * (1 - (wide**power + tall**power) ** (1 / power))
    thickness = _each(rng, count, 0.01, 0.05)
    bar = np.minimum(thickness - np.abs(y + 0.05), np.minimum(-lens, 1.1 - np.abs(x)))
    tinted = rng.random((count, 1, 1)) < 0.35
    depth = np.maximum(np.where(tinted, lens + thickness, thickness - np.abs(lens)), bar)
    return depth, _each(rng, count, 0.6, 1), _each(rng, count, 0, 1) ** np.where(tinted, 9, 3) * 255


def _patch(rng: np.random.Generator, x: np.ndarray, y: np.ndarray) -> _Drawing:
    count = len(x)
    x = x * rng.choice([-1, 1], (count, 1, 1)) - _each(rng, count, 0.45, 0.7)
    depth = _each(rng, count, 0.3, 0.5) - np.hypot(x, y * _each(rng, count, 0.3, 1.2))
    return depth, 1.0, _each(rng, count, 0, 240)


def _each(rng: np.random.Generator, count: int, low: float, high: float) -> np.ndarray:
    return rng.uniform(low, high, (count, 1, 1)).astype(np.float32)
