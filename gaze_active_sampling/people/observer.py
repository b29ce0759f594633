"""The heads in one frame of a stream, given where the tracker expects some."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from . import cascade
from .cascade import Cascade
from .head import Head, joined
from .heads import SAME_HEAD, TYPICAL_WIDTH, Heads
from .hebbian import Hebbian
from .retina import LEVEL_EYES, Retina, axes, middles
from .search import EyeSearch
from .sheet import Region, whole_picture
from .sightings import NOTHING, Sightings, distinct
from .sweep import Sweep, around

_PERIOD = 0.28  # s in which the whole view is searched once
_FINE_PERIOD = 1.0  # s; the same one octave finer, for heads
_LONGEST_STEP = 0.15  # s; a slow camera gets no more of the fine search in one frame than this
_FACE_SIDE, _HEAD_SIDE = 320, 480  # the longest side of the finest octave that is searched whole
_FACE_SLICE, _HEAD_SLICE = 12_000, 28_000  # pixels
_SURROUND = 48  # pixels a side of a region about one place
_MOST_PROPOSALS = 100  # in one frame
_PROPOSED = 0.5  # stricter than in a single picture, since there will be other frames
_EXPECTED = 2.0  # stands in for the wide network's log odds where a head is expected

_HELD_HEAD, _HELD_FACE = 0.8, -1.0  # what is known needs a lower score than what is new
_WIDER = 1.6
_SURE = 10.0
_SAME_FACE = 1.3  # eye distances


class Observer:
    """Looks again at each expected head, and spreads the search for others over time.

    Faces are also sought on their own, since the eye model knows some that the head finder does
    not: rolled ones, those that fill the picture, and whatever a user has trained it on.
    """

    def __init__(self, search: EyeSearch) -> None:
        self._eyes, self._finder = search.model, search.finder
        self._size = 0, 0

    def restart(self) -> None:
        """Search the whole of the next frame."""
        self._size = 0, 0

    def look(
        self, retina: Retina, expected: Sequence[Head], seconds: float, points: np.ndarray
    ) -> list[Head]:
        """The heads in a frame that is `seconds` after the last; `points` are interest points."""
        fine_seconds = min(seconds, _LONGEST_STEP)
        if self._size != (retina.width, retina.height):
            self._plan(retina.width, retina.height)
            seconds = math.inf
        regions = self._head_sweep.due(seconds) + self._fine_sweep.due(fine_seconds)
        closer = [complex(*point) for point in points[:1].tolist()]
        regions += [around(self._size, self._finest, point, _SURROUND) for point in closer]
        found = self._heads(retina, expected, regions)

        known = np.array([head.eyes for head in expected if head.face]).reshape(-1, 2)
        regions = self._face_sweep.due(seconds)
        if isinstance(self._eyes, Hebbian):
            heads = joined(found, _one_face(self._eyes, retina, known, bool(regions)), expected)
            # Its confidence is no log odds, so its answer is taken as it is.
            return [replace(head, score=_SURE) if head.face else head for head in heads]
        if regions and self._closer_faces >= 0:
            regions += [
                around(self._size, self._closer_faces, point, _SURROUND) for point in closer
            ]
        return joined(found, _faces(self._eyes, retina, known, found, regions), expected)

    def _plan(self, width: int, height: int) -> None:
        self._size, side = (width, height), max(width, height)
        # Eyes are found from about a fortieth of the width apart, and heads from a sixtieth wide.
        octave = max(math.ceil(math.log2(side / _FACE_SIDE)), (side > 200) + (side > 400))
        self._face_sweep = Sweep(whole_picture(width, height, octave), _PERIOD, _FACE_SLICE)
        self._closer_faces = octave - 1  # the octave that is searched about an interest point
        octave = max(math.ceil(math.log2(side / _HEAD_SIDE)), side > 200)
        self._head_sweep = Sweep(whole_picture(width, height, octave), _PERIOD, _HEAD_SLICE)
        self._finest = max(octave - 1, 0)
        fine = whole_picture(width, height, self._finest)[: octave - self._finest]
        self._fine_sweep = Sweep(fine, _FINE_PERIOD, _HEAD_SLICE)

    def _heads(self, retina: Retina, expected: Sequence[Head], regions: list[Region]) -> Heads:
        finder = self._finder
        sides = np.array([head.centre + head.width * LEVEL_EYES for head in expected]).reshape(
            -1, 2
        )
        # A turned face suggests too small a head, so a wider one is tried until it is found.
        wider = [
            head.centre + _WIDER * head.width * LEVEL_EYES for head in expected if head.guessed
        ]
        held = finder.examine(retina, np.vstack([sides, *wider]), _EXPECTED, -np.inf)
        held = held[held.scores > _HELD_HEAD]
        for lost in sides[_apart(held.sides, sides, SAME_HEAD)]:  # it may have moved further
            octave = max(round(math.log2(abs(axes(lost)) / TYPICAL_WIDTH)), 0)
            if min(self._size) >> octave:
                regions.append(around(self._size, octave, complex(middles(lost)), _SURROUND))
        guesses, odds = finder.propose(retina, regions, _PROPOSED, _MOST_PROPOSALS)
        new = _apart(held.sides, guesses, SAME_HEAD)
        return (held + finder.examine(retina, guesses[new], odds[new])).best(_HELD_HEAD)


def _faces(
    model: Cascade, retina: Retina, known: np.ndarray, found: Heads, regions: list[Region]
) -> Sightings:
    eyes, scores = model.fixate(retina, known)
    held = scores > _HELD_FACE
    guesses = np.concatenate([known[~held], found.legible_eyes, model.propose(retina, regions)])
    eyes, scores = eyes[held], scores[held]
    guesses = model.glance(retina, guesses[_apart(eyes, guesses, _SAME_FACE)])[0]
    new, new_scores = model.confirm(retina, guesses)
    accepted = new_scores > cascade.ACCEPTED
    eyes = np.concatenate([eyes, new[accepted]])
    scores = np.concatenate([scores, new_scores[accepted]])
    best = distinct(eyes, scores, _HELD_FACE, _SAME_FACE)
    return model.sightings(retina, eyes[best], scores[best], careful=False)


def _one_face(model: Hebbian, retina: Retina, known: np.ndarray, search: bool) -> Sightings:
    found = model.follow(retina, known[0]) if len(known) else NOTHING
    if search and not len(found.eyes):
        found = model.find(retina)
    return found


def _apart(taken: np.ndarray, guesses: np.ndarray, reach: float) -> np.ndarray:
    """Which guesses are more than `reach` times a taken pair's length from each of those."""
    away = np.abs(middles(guesses)[:, None] - middles(taken))
    return (away > reach * np.abs(axes(taken))).all(axis=1)
