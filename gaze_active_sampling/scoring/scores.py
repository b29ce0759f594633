"""A run against boxes or human fixations, beside the centre and a random point."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..errors import InputError
from . import measures, paths
from .labels import Track, by_frame
from .measures import Size

_RANDOM_POINTS = 200  # a frame, so that the baseline is close to its expectation


@dataclass(frozen=True)
class Scores:
    """Each contender's measures, as means over `frames` frames; None where one does not apply."""

    frames: int
    rows: dict[str, dict[str, float | None]]


def score_boxes(run: list[Track], boxes: dict[int, np.ndarray], size: Size) -> Scores:
    """The share of gazes on, near and inside a box, over the frames that have one."""
    gazes, random = by_frame(run), np.random.default_rng(0)
    frames = _common(gazes, boxes)
    _check_units(np.concatenate([b[:, :2] + b[:, 2:] / 2 for b in boxes.values()]), size)
    shares = defaultdict(list)
    for frame in frames:
        contenders = {
            'gaze': gazes[frame],
            'centre': _centre(size),
            'random': _anywhere(random, _RANDOM_POINTS, size),
        }
        for name, points in contenders.items():
            gaps = measures.box_distance(points, boxes[frame]) / min(size)
            shares[name].append([np.mean(gaps <= reach) for reach in (paths.ON, measures.NEAR, 0)])
    return Scores(len(frames), _means(shares, ('on', 'near', 'inside')))


def score_fixations(
    run: list[Track], maps: Iterable[tuple[int, np.ndarray]], people: list[Track], size: Size
) -> Scores:
    """How well the gaze, and the map that it is drawn from, agree with where people looked."""
    gazes, fixations, random = by_frame(run), by_frame(people), np.random.default_rng(0)
    frames = set(_common(gazes, fixations))
    _check_units(np.concatenate(list(fixations.values())), size)
    centre, choice = measures.point_map(_centre(size), size), np.random.default_rng(1)
    values, own, wandering = defaultdict(list), defaultdict(list), {}
    for frame, priority in maps:
        if frame not in frames or not len(seen := measures.on_screen(fixations[frame], size)):
            continue
        guesses = _anywhere(random, len(gazes[frame]), size)
        wandering[frame] = tuple(guesses[0])
        contenders = {
            'gaze': measures.point_map(gazes[frame], size),
            'priority': measures.scoring_map(priority, size),
            'centre': centre,
            'random': measures.point_map(guesses, size),
        }
        for name, saliency in contenders.items():
            values[name].append(
                [measures.nss(saliency, seen, size), measures.auc(saliency, seen, size)]
            )
        points = np.concatenate([_centre(size), guesses, gazes[frame]])
        scores = np.split(paths.gaze_scores(points, seen, size), [1, 1 + len(guesses)])
        for name, score in zip(('centre', 'random', 'gaze'), scores, strict=True):
            own[name].append([score.mean()])
        if len(seen) > 1:  # one person, drawn afresh for each frame, against the others
            one = int(choice.integers(len(seen)))
            own['people'].append([paths.gaze_scores(seen[one], np.delete(seen, one, 0), size)[0]])
    if not wandering:
        raise InputError("no fixation in the run's frames lies inside the picture")

    of_points, of_maps = _means(own, ('gaze_score',)), _means(values, ('nss', 'auc'))
    rows = {name: of_points.get(name, {}) | of_maps.get(name, {}) for name in [*of_maps, 'people']}
    human = _shift_lengths(people, frames, size)
    for name, tracks in ('gaze', run), ('random', [wandering]), ('people', people):
        if len(lengths := _shift_lengths(tracks, frames, size)):
            median, long = np.percentile(lengths, (50, 90)).tolist()
            gap = measures.ks_distance(lengths, human) if len(human) and name != 'people' else None
            rows[name] |= {'shift_median': median, 'shift_90th': long, 'shift_ks': gap}
    return Scores(len(wandering), rows)


def _shift_lengths(tracks: list[Track], frames: set[int], size: Size) -> np.ndarray:
    walks = ([track[frame] for frame in sorted(frames & track.keys())] for track in tracks)
    return np.concatenate([measures.shift_lengths(path, size) for path in walks])


def _common(gazes: dict[int, np.ndarray], labels: dict[int, np.ndarray]) -> list[int]:
    if frames := sorted(gazes.keys() & labels.keys()):
        return frames
    if not gazes or not labels:
        raise InputError('there is no frame left to score')
    raise InputError(
        f'the run has frames {min(gazes)} to {max(gazes)} and the labels {min(labels)} to '
        f'{max(labels)}: none is in both'
    )


def _check_units(points: np.ndarray, size: Size) -> None:
    if np.percentile(np.abs(points), 95) <= 1 and min(size) > 8:
        raise InputError('the labels lie between 0 and 1: give them in pixels')
    if 2 * len(measures.on_screen(points, size)) < len(points):
        raise InputError(f'most labels lie outside the {size[0]}x{size[1]} picture of the run')


def _centre(size: Size) -> np.ndarray:
    return (np.array([size]) - 1) / 2


def _anywhere(random: np.random.Generator, count: int, size: Size) -> np.ndarray:
    return random.random((count, 2)) * size - 0.5


def _means(
    values: dict[str, list[list[Any]]], names: tuple[str, ...]
) -> dict[str, dict[str, float | None]]:
    return {
        contender: dict(zip(names, np.mean(pairs, axis=0).tolist(), strict=True))
        for contender, pairs in values.items()
    }
