"""Other cameras, lights and poses, made from the pictures at hand."""

from __future__ import annotations

import cv2
import numpy as np

from ..retina import Field, axes, middles
from .pictures import Pictures


def scatter(rng: np.random.Generator, count: int, spread: float | np.ndarray) -> np.ndarray:
    """Complex normal numbers with this deviation on each axis."""
    return spread * (rng.standard_normal(count) + 1j * rng.standard_normal(count))


def mirrored_and_skewed(
    rng: np.random.Generator, across: np.ndarray, skew: float | np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Steps across and down for views that are stretched, sheared and, half of them, mirrored."""
    count = len(across)
    down = 1j * across * np.exp(rng.normal(0, skew, count) + 1j * rng.normal(0, skew / 2, count))
    return across * rng.choice([-1, 1], count), down


def skews(rng: np.random.Generator, count: int) -> np.ndarray:
    """Mostly small ones; the large ones squeeze a face as a turn or a stretched picture does."""
    return rng.choice([0.1, 0.1, 0.1, 0.28], count)


def in_view(offsets: np.ndarray, across: np.ndarray, down: np.ndarray) -> np.ndarray:
    """Offsets in a picture, as cells of the views that have these steps."""
    area = (across.conj() * down).imag
    return ((offsets.conj() * down).imag + 1j * (across.conj() * offsets).imag) / area


def look(
    pictures: Pictures,
    rng: np.random.Generator,
    field: Field,
    numbers: np.ndarray,
    guesses: np.ndarray,
    skew: float | np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Distorted views about the middle of each guess, and their steps across and down."""
    across, down = mirrored_and_skewed(rng, axes(guesses) / field.eye_distance, skew)
    centres = middles(guesses) + field.drop * field.eye_distance * down
    blurs = np.exp(np.maximum(rng.normal(-0.2, 0.6, len(numbers)), -0.2))
    plans = zip(*(part.tolist() for part in (numbers, centres, across, down, blurs)), strict=True)
    views = [pictures.retinas[n].sample(c, a, d, field.size, blur) for n, c, a, d, blur in plans]
    return np.array(views, np.float32), across, down


def relight(rng: np.random.Generator, views: np.ndarray) -> np.ndarray:
    """Views under another tone curve, light from one side, a lower exposure and sensor noise."""
    count, size = views.shape[:2]

    def each(values: np.ndarray) -> np.ndarray:
        return values.astype(np.float32).reshape(count, 1, 1)

    ramp = np.linspace(-1, 1, size, dtype=np.float32)
    shadow = np.tanh((ramp - each(rng.normal(0, 0.4, count))) * each(rng.uniform(0.5, 4, count)))
    light = np.log((views + 2) / 257) * each(np.exp(rng.normal(0, 0.3, count)))
    light += shadow * each(rng.normal(0, 0.25, count))
    light += ramp[:, None] * each(rng.normal(0, 0.2, count))
    light += each(np.log(255) + np.minimum(rng.normal(-0.3, 0.6, count), 0.4))
    noise = rng.random(views.shape, np.float32) - 0.5
    return np.minimum(np.exp(light), 255) + noise * each(rng.exponential(5, count))


def cut_outs(
    rng: np.random.Generator, eye_distances: np.ndarray, size: int, margin: float
) -> np.ndarray:
    """Oval or square masks for centred faces, on average `margin` eye distances from the cheeks."""
    count = len(eye_distances)
    reach = eye_distances[:, None, None] * (0.9 + rng.exponential(margin, (4, count, 1, 1)))
    ramp = np.arange(size) - (size - 1) / 2
    wide = np.maximum(ramp / reach[0], -ramp / reach[1])
    tall = np.maximum(ramp / reach[2], -ramp / reach[3]).transpose(0, 2, 1)
    power = rng.choice([2.5, 20], (count, 1, 1))
    return wide**power + tall**power < 1


def occlude(rng: np.random.Generator, views: np.ndarray, share: float) -> None:
    """Cover an edge or a patch of some views with another view or a flat shade, in place."""
    size = views.shape[1]
    for index in np.flatnonzero(rng.random(len(views)) < share):
        view = np.rot90(views[index], rng.integers(4))
        cover = (
            views[index - 1, ::-1] if rng.random() < 0.6 else np.full_like(view, rng.integers(256))
        )
        if rng.random() < 0.5:
            area = np.s_[: rng.integers(1, int(size * 0.27)), :]
        else:
            top, left = rng.integers(size, size=2)
            height, width = rng.integers(2, int(size * 0.4), size=2)
            area = np.s_[top : top + height, left : left + width]
        view[area] = cover[area]


def add_glare(rng: np.random.Generator, views: np.ndarray, share: float) -> None:
    """Add the reflection of a lamp in spectacles to some views, in place."""
    chosen = np.flatnonzero(rng.random(len(views)) < share)
    size = views.shape[1]
    centres = rng.normal(size / 2, size / 5, (2, len(chosen), 1))
    rows, columns = ((np.arange(size) - centres) / rng.uniform(0.8, 4, centres.shape)) ** 2
    spots = np.exp(-((rows[:, :, None] + columns[:, None, :]) ** 2))
    views[chosen] += (255 - views[chosen]) * spots * rng.uniform(0.2, 1, (len(chosen), 1, 1))


def close_eyes(
    rng: np.random.Generator, views: np.ndarray, pupils: np.ndarray, share: float
) -> None:
    """Draw the lids together over the pupils (in cells from the centre) of some views, in place."""
    size = views.shape[1]
    rows, columns = np.indices((size, size), np.float32)
    for index in np.flatnonzero(rng.random(len(views)) < share):
        pupil = complex(pupils[index]) + (size - 1) / 2 * (1 + 1j)
        opening = (
            np.exp(-(((columns - pupil.real) / (0.3 * size)) ** 4)) * rng.uniform(0.04, 0.09) * size
        )
        below = rows - pupil.imag
        hidden = opening * np.tanh(1.5 * below) * np.exp(-np.abs(below) / (0.25 * size))
        source = (rows + hidden).astype(np.float32)
        views[index] = cv2.remap(
            views[index], columns, source, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
        )


def add_rims(rng: np.random.Generator, views: np.ndarray, share: float) -> None:
    """Draw the rim of a spectacle lens, dark or bright, on some views of an eye, in place."""
    size = views.shape[1]
    for index in np.flatnonzero(rng.random(len(views)) < share):
        centre = size * rng.normal((0.5, 0.6), 0.12)
        sides = size * rng.uniform((0.9, 0.5), (1.3, 0.9))
        rim = np.zeros((size, size), np.uint8)
        box = centre.tolist(), sides.tolist(), rng.normal(0, 10)
        cv2.ellipse(rim, box, (int(rng.integers(100, 256)),), int(rng.integers(1, 3)), cv2.LINE_AA)
        views[index] += (rng.choice([10, 40, 230]) - views[index]) * rim / 255
