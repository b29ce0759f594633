"""Examples for the head finder: mosaics for the wide network, and views for the close one."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..heads import SCANNER, TYPICAL_WIDTH, WIDTHS
from ..retina import LEVEL_EYES, Field, Retina, adapt, axes, middles
from ..sheet import BLANK
from . import augment
from .crowds import Crowds
from .examples import Pool

TILES = 5  # a side of a mosaic
_TILE = 40  # px
_PAD = 12  # px; puts an output's centre half a stride into each tile
_SIDE = TILES * _TILE + 2 * _PAD
_PER_TILE = _TILE // SCANNER.stride
_CELLS = SCANNER.centres(_SIDE, _SIDE)[:_PER_TILE, :_PER_TILE] - (_PAD + (_TILE - 1) / 2) * (1 + 1j)
_REACH = 0.72 * SCANNER.stride  # an output answers for the heads this near
_VIEW = 224


class Style(NamedTuple):
    """How the views of `head_views` are altered."""

    harshness: float = 1.0  # scales how far they are off centre, blurred, covered and relit
    fair: float = 0.0  # the share with dark shades lifted; most labelled heads have black hair
    sway: float = 0.0  # widths to the side of a boxed face, since in profile its head lies there


def look_alikes(
    crowds: Crowds, rng: np.random.Generator, search: Callable[[Retina], np.ndarray], views: int
) -> tuple[np.ndarray, np.ndarray]:
    """The pictures' numbers and the sides of all that `search` finds where there is no head."""
    numbers, found = [], []
    for _ in range(views):
        number, centre, step = crowds.some_view(rng, _VIEW)
        view = crowds.retinas[number].sample(centre, step, 1j * step, _VIEW)
        sides = centre + step * (search(Retina(view)) - (_VIEW - 1) / 2 * (1 + 1j))
        found.append(sides[crowds.headless(number, middles(sides), np.abs(axes(sides)))])
        numbers += [number] * len(found[-1])
    return np.array(numbers, int), np.concatenate(found)


def random_places(
    crowds: Crowds, rng: np.random.Generator, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """The pictures' numbers and the sides of places that are chosen blindly."""
    numbers, centres, steps = map(
        np.array, zip(*(crowds.some_view(rng, _TILE) for _ in range(count)), strict=True)
    )
    return numbers, centres[:, None] + TYPICAL_WIDTH * steps[:, None] * LEVEL_EYES


def mosaics(
    crowds: Crowds, rng: np.random.Generator, numbers: np.ndarray, sides: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Sheets with a tile about each place; and for each tile's outputs, labels and answers.

    A label is 1, 0, or -1 for either. An answer is a shift and the log of a width, both complex.
    """
    count = len(numbers)
    low, high = np.log(WIDTHS)
    widths = np.exp(rng.uniform(low, high, count))
    steps = axes(sides) / widths * np.exp(1j * _rolls(rng, count))
    across, down = augment.mirrored_and_skewed(rng, steps, 0.1)
    centres = middles(sides) + across * (rng.uniform(-4, 4, (count, 2)) @ (1, 1j))
    tiles = _views(crowds, rng, numbers, centres, across, down, _TILE, 0.3)
    _paste(rng, tiles, widths, 0.05)
    tiles = augment.relight(rng, tiles)
    for index in np.flatnonzero(rng.random(count) < 0.1):  # the edge of a region
        np.rot90(tiles[index], rng.integers(4))[: rng.integers(4, 16)] = BLANK

    labels = np.zeros((count, *_CELLS.shape), np.int8)
    answers = np.zeros((count, *_CELLS.shape, 2), np.complex64)
    cells = centres[:, None, None] + across[:, None, None] * _CELLS.real
    cells += down[:, None, None] * _CELLS.imag
    for index, number in enumerate(numbers.tolist()):
        heads, step = crowds.present[number], abs(across[index])
        if not len(heads):
            continue
        labels[index][~crowds.headless(number, cells[index], TYPICAL_WIDTH * step)] = -1
        places = augment.in_view(middles(heads) - centres[index], across[index], down[index])
        sizes = np.abs(axes(heads)) / step
        whole = (np.abs(places) < 0.3 * _TILE) & (sizes > WIDTHS[0] - 0.01) & (sizes <= WIDTHS[1])
        for place, size in zip(places[whole], sizes[whole], strict=True):
            near = np.abs(place - _CELLS) < _REACH
            labels[index][near] = 1
            answers[index, near, 0] = (place - _CELLS[near]) / TYPICAL_WIDTH
            answers[index, near, 1] = np.log(size / TYPICAL_WIDTH)

    sheets = np.full((count // TILES**2, _SIDE, _SIDE), BLANK, np.float32)
    rows = tiles.reshape(-1, TILES, TILES, _TILE, _TILE).swapaxes(2, 3)
    sheets[:, _PAD:-_PAD, _PAD:-_PAD] = rows.reshape(len(sheets), TILES * _TILE, -1)
    return np.array([SCANNER.adapt(sheet) for sheet in sheets]), labels, answers


def head_views(
    crowds: Crowds,
    rng: np.random.Generator,
    field: Field,
    heads: np.ndarray,
    others: Pool,
    false: np.ndarray,
    style: Style,
) -> tuple[np.ndarray, np.ndarray]:
    """Views of `heads`, then of look-alikes; and the five complex answers for each head."""
    count, (harshness, fair, sway) = len(heads), style
    truth = np.concatenate([crowds.sides[heads], others.eyes[false]])
    total = len(truth)
    spreads = (
        rng.uniform(0.2, 1, total) * np.where(np.arange(total) < count, 0.19, 0.09) * harshness
    )
    points = middles(truth) + axes(truth) * augment.scatter(rng, total, spreads)
    if sway:
        boxed = np.flatnonzero(crowds.trust[heads] == 0)
        points[boxed] += axes(truth[boxed]) * rng.uniform(-sway, sway, len(boxed))
    axis = axes(truth) * np.exp(rng.normal(0, 0.07 + spreads / 2) + 1j * _rolls(rng, total))
    across, down = augment.mirrored_and_skewed(rng, axis / field.eye_distance, 0.1)
    centres = points + field.drop * field.eye_distance * down
    numbers = np.concatenate([crowds.numbers[heads], others.numbers[false]])
    views = _views(crowds, rng, numbers, centres, across, down, field.size, 0.4 * harshness)
    _paste(rng, views, np.full(total, field.eye_distance), 0.12)
    if fair:
        chosen = np.flatnonzero(rng.random(total) < fair)
        level = views[chosen].mean(axis=(1, 2), keepdims=True) * rng.uniform(
            0.6, 1, (len(chosen), 1, 1)
        )
        views[chosen] += np.maximum(level - views[chosen], 0) * rng.uniform(0.6, 1.6, level.shape)
    augment.occlude(rng, views, 0.15 * harshness)

    parts = np.column_stack([middles(truth[:count]), crowds.faces[heads], crowds.eyes[heads]])
    seen = augment.in_view(parts - points[:count, None], across[:count, None], down[:count, None])
    seen[:, 2:] = np.sort(seen[:, 2:])
    seen /= field.eye_distance
    zooms = np.log(np.abs(axes(truth) / np.sqrt(across * down) / field.eye_distance))[:count]
    relit = np.arange(total) * harshness % 1 < harshness
    views[relit] = augment.relight(rng, views[relit])
    return adapt(views), np.insert(seen, 1, zooms, axis=1)


def _rolls(rng: np.random.Generator, count: int) -> np.ndarray:
    return rng.normal(0, rng.choice([0.08, 0.08, 0.3], count))


def _views(
    crowds: Crowds,
    rng: np.random.Generator,
    numbers: np.ndarray,
    centres: np.ndarray,
    across: np.ndarray,
    down: np.ndarray,
    size: int,
    blurring: float,
) -> np.ndarray:
    blurs = np.exp(np.maximum(rng.normal(-0.1, blurring, len(numbers)), -0.1))
    plans = zip(*(part.tolist() for part in (numbers, centres, across, down, blurs)), strict=True)
    views = [crowds.retinas[n].sample(c, a, d, size, blur) for n, c, a, d, blur in plans]
    return np.array(views, np.float32)


def _paste(rng: np.random.Generator, views: np.ndarray, widths: np.ndarray, share: float) -> None:
    """Give some views another's surround, turned over, so that a head needs no body."""
    cut = np.flatnonzero(rng.random(len(views)) < share)
    kept = augment.cut_outs(rng, 0.55 * widths[cut], views.shape[1], margin=0.6)
    views[cut] = np.where(kept, views[cut], views[rng.integers(len(views), size=len(cut)), ::-1])
