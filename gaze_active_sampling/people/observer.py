"""The heads in one frame of a stream, given where the tracker expects some."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from .cascade import ACCEPTED, Cascade, confidence
from .hebbian import Hebbian
from .retina import Retina, axes, middles
from .search import EyeSearch
from .sightings import NOTHING, Sightings, distinct
from .sweep import Sweep
from .track import Head

_HELD = -1.0  # a known face needs a lower score than a new one
_SAME_FACE = 1.3  # eye distances


class Observer:
    """Looks again at each expected head, and spreads the search for others over time."""

    def __init__(self, search: EyeSearch) -> None:
        self._model = search.model
        self._sweep = Sweep(0, 0)

    def restart(self) -> None:
        """Search the whole of the next frame."""
        self._sweep = Sweep(0, 0)

    def look(
        self, retina: Retina, expected: Sequence[Head], seconds: float, points: np.ndarray
    ) -> list[Head]:
        """The heads in a frame that is `seconds` after the last; `points` are interest points."""
        if self._sweep.size != (retina.width, retina.height):
            self._sweep = Sweep(retina.width, retina.height)
        regions = self._sweep.due(seconds, points)
        guesses = np.array([head.eyes for head in expected]).reshape(-1, 2)
        model = self._model
        if isinstance(model, Hebbian):
            found = model.follow(retina, guesses[0]) if len(guesses) else NOTHING
            if regions and not len(found.eyes):
                found = model.find(retina)
            scores = np.full(len(found.eyes), 7.0)
        else:
            eyes, scores = _refixate(model, retina, guesses)
            new = model.propose(retina, regions)
            for pair in eyes[scores > _HELD]:
                new = new[np.abs(middles(new) - middles(pair)) > _SAME_FACE * abs(axes(pair))]
            more, others = model.confirm(retina, model.glance(retina, new)[0])
            eyes, scores = np.concatenate([eyes, more]), np.concatenate([scores, others])
            best = distinct(eyes, scores, _HELD, _SAME_FACE)
            eyes, scores = eyes[best], scores[best]
            eyes, hidden = model.pupils(retina, eyes, mirror=False)
            found = Sightings(
                eyes, [max(confidence(score), 0.3) for score in scores.tolist()], hidden
            )
        return [
            Head.about(face, score - ACCEPTED)
            for face, score in zip(found.faces(), scores.tolist(), strict=True)
        ]


def _refixate(model: Cascade, retina: Retina, guesses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    eyes, scores = model.fixate(retina, guesses)
    slipped = np.flatnonzero(scores < _HELD)
    if len(slipped):  # a glance has the wider field
        again, chosen = model.glance(retina, guesses[slipped])
        eyes[slipped[chosen]], scores[slipped[chosen]] = model.confirm(retina, again)
    return eyes, scores
