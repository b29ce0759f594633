"""Examples for the periphery: small faces pasted over faceless views."""

from __future__ import annotations

import numpy as np

from .. import periphery
from ..retina import LEVEL_EYES, axes, middles
from ..sheet import BLANK
from . import augment
from .disguises import disguise
from .pictures import Pictures

_SIDE = 120
_SLOT = 32  # each face has a square of its own, so that none hides another
_SLOTS = 3
_CELLS = periphery.SCANNER.centres(_SIDE, _SIDE)
_REACH = 0.75 * periphery.SCANNER.stride  # an output answers for the faces this near
_ROLL = 0.7  # radians either way


def collages(
    pictures: Pictures, rng: np.random.Generator, count: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Sheets; each output's label (1, 0, or -1 for either); and its shifts to the two eyes."""
    sheets = np.array([_background(pictures, rng) for _ in range(count)], np.float32)
    sheets = augment.relight(rng, sheets)
    labels = np.zeros((count, *_CELLS.shape), np.float32)
    shifts = np.zeros((count, *_CELLS.shape, 2), np.complex64)
    places = np.argwhere(rng.random((count, _SLOTS, _SLOTS)) < 0.65)
    faces, masks, pairs = _faces(pictures, rng, len(places))
    pitch = _SIDE // _SLOTS
    corners = places[:, 1:] * pitch + rng.integers(pitch - _SLOT + 1, size=(len(places), 2))
    low, high = periphery.EYE_DISTANCES
    for sheet, (top, left), face, mask, pair in zip(
        places[:, 0], corners, faces, masks, pairs, strict=True
    ):
        np.copyto(sheets[sheet, top : top + _SLOT, left : left + _SLOT], face, where=mask)
        eyes = pair + complex(left, top) + (_SLOT - 1) / 2 * (1 + 1j)
        axis = axes(eyes)
        away = np.abs(_CELLS - (middles(eyes) + 1j * periphery.DROP * axis))
        if abs(axis) < 1.4 * high:
            labels[sheet, away < max(_REACH + 2, 0.7 * abs(axis))] = -1
        if low <= abs(axis) <= high:
            near = away < _REACH
            labels[sheet, near] = 1
            shifts[sheet, near] = (
                eyes - _CELLS[near, None]
            ) / periphery.TYPICAL_DISTANCE - LEVEL_EYES
    return np.array([periphery.SCANNER.adapt(sheet) for sheet in sheets]), labels, shifts


def _background(pictures: Pictures, rng: np.random.Generator) -> np.ndarray:
    """Four faceless views, at times parted by a flat bar as the octaves on a real sheet are."""
    half = _SIDE // 2
    views = []
    for _ in range(4):
        number, centre, step = pictures.faceless_view(rng, half)
        views.append(pictures.retinas[number].sample(centre, step, 1j * step, half))
    sheet = np.block([views[:2], views[2:]])
    if rng.random() < 0.3:
        sheet[half - 3 : half + 3] = sheet[:, half - 3 : half + 3] = BLANK
    return sheet


def _faces(
    pictures: Pictures, rng: np.random.Generator, count: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Faces, the masks that cut them out, and their eyes counted from the view's centre."""
    numbers = rng.integers(len(pictures.eyes), size=count)
    truth = pictures.eyes[numbers]
    low, high = np.log(periphery.EYE_DISTANCES)
    too_large = rng.random(count) < 0.1
    sizes = np.exp(rng.uniform(low, high, count) + too_large * (high - low + 0.35))
    rolls = rng.uniform(-_ROLL, _ROLL, count) * rng.choice([0.4, 1], count)
    steps = axes(truth) / sizes * np.exp(1j * rolls)
    across, down = augment.mirrored_and_skewed(rng, steps, augment.skews(rng, count))
    centres = middles(truth) + 1j * periphery.DROP * axes(truth)
    centres += augment.scatter(rng, count, 1.0) * across
    plans = zip(*(part.tolist() for part in (numbers, centres, across, down)), strict=True)
    faces = np.array([pictures.retinas[n].sample(*plan, _SLOT) for n, *plan in plans], np.float32)
    pairs = augment.in_view(truth - centres[:, None], across[:, None], down[:, None])
    disguise(
        rng, faces, middles(pairs), axes(pairs), augment.in_view(1j * axes(truth), across, down)
    )
    return augment.relight(rng, faces), augment.cut_outs(rng, sizes, _SLOT, 1.0), np.sort(pairs)
