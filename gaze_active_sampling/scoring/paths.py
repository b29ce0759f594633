"""Measures of a whole scanpath: does it find the movers, how calm is it, and is it human?

A path maps frame numbers to pixels. Boxes and fixations are as `labels` reads them.
"""

from __future__ import annotations

import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from .labels import Track
from .measures import Size, box_distance, on_screen, point_map, value_at

ON = 1 / 32  # of the short side: how far outside a box the gaze is still on it
WARM_UP = 10  # frames at the start that are not scored on movers

_STRETCH, _SHORTEST_STRETCH = 4.0, 1.5  # s
_PURSUIT = 1 / 4  # short sides a second that are following, not jumping

Labels = Mapping[int, np.ndarray]
Mover = dict[int, np.ndarray]  # one thing's box, by frame


def on_mover(path: Track, boxes: Labels, size: Size, first: int = WARM_UP) -> float:
    """The share of labelled frames, from `first` on, in which the gaze is on a box."""
    frames = [frame for frame in path if frame >= first and len(boxes.get(frame, ()))]
    return _mean([_is_on(path[frame], boxes[frame], size) for frame in frames])


def noticed(path: Track, boxes: Labels, size: Size, fps: float, first: int = WARM_UP) -> float:
    """The share of the movers' 4 s stretches in which the gaze was on that mover at some time."""
    length, found = max(round(_STRETCH * fps), 1), []
    for mover in link({frame: boxes[frame] for frame in path if frame >= first and frame in boxes}):
        frames = list(mover)
        for start in range(0, len(frames), length):
            stretch = frames[start : start + length]
            if len(stretch) >= _SHORTEST_STRETCH * fps:
                found.append(any(_is_on(path[frame], mover[frame], size) for frame in stretch))
    return _mean(found)


def link(boxes: Labels) -> list[Mover]:
    """Boxes as movers. Each continues the nearest box of the frame before, within its size."""
    movers: list[Mover] = []
    present: list[Mover] = []
    for frame in sorted(boxes):
        now = np.reshape(boxes[frame], (-1, 4))
        present = [mover for mover in present if frame - 1 in mover]
        before = np.reshape([mover[frame - 1] for mover in present], (-1, 1, 4))
        offsets = before[..., :2] + before[..., 2:] / 2 - now[:, :2] - now[:, 2:] / 2
        gaps = np.linalg.norm(offsets, axis=2)
        gaps[gaps > np.maximum(before[..., 2:], now[:, 2:]).max(axis=2)] = np.inf
        unclaimed = set(range(len(now)))
        while gaps.size and gaps.min() < np.inf:
            old, new = divmod(int(gaps.argmin()), len(now))
            present[old][frame] = now[new]
            gaps[old] = gaps[:, new] = np.inf
            unclaimed.remove(new)
        arrivals = [{frame: now[new]} for new in sorted(unclaimed)]
        present += arrivals
        movers += arrivals
    return movers


def jumps(path: Track, size: Size, fps: float) -> float:
    """Jumps a second: steps of over 1/32 of the short side plus 1/4 of it a second."""
    least = (ON + _PURSUIT / fps) * min(size)
    steps = (
        math.dist(point, path[frame + 1]) for frame, point in path.items() if frame + 1 in path
    )
    return _mean([step > least for step in steps]) * fps


def gaze_score(path: Track, fixations: Labels, size: Size) -> float:
    """The z-score of people's blurred fixations where the gaze is, as a mean over the frames."""
    frames = [frame for frame in path if frame in fixations]
    scores = [gaze_scores([path[frame]], fixations[frame], size) for frame in frames]
    return _mean([float(score[0]) for score in scores if len(score)])


def gaze_scores(points: ArrayLike, fixations: np.ndarray, size: Size) -> np.ndarray:
    """`gaze_score` of each of some points in one frame; empty if nobody looked at the picture."""
    if not len(seen := on_screen(fixations, size)):
        return np.zeros(0)
    density = point_map(seen, size)
    return (value_at(density, points, size) - density.mean()) / density.std()


def _is_on(point: tuple[float, float], boxes: np.ndarray, size: Size) -> bool:
    return bool(box_distance(point, boxes)[0] <= ON * min(size))


def _mean(values: list[float] | list[bool]) -> float:
    """NaN when there is nothing to score."""
    return float(np.mean(values)) if values else math.nan
