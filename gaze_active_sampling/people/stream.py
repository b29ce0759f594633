"""Eyes in a stream: known faces are followed, and new ones are looked for a slice at a time."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from ..signals import SECOND, Eyes, FrameInfo, Salience
from .cascade import ACCEPTED, Cascade
from .hebbian import Hebbian
from .periphery import Region
from .retina import Retina, axes, middles
from .search import EyeSearch
from .sightings import NOTHING, Sightings, distinct
from .sweep import Sweep
from .track import Track

_STILL = 1e-3  # rad; the next fixation takes up a smaller turn
_SAME_HEAD = 1.3  # eye distances; the track of a turned face is rough


class EyeStream:
    """Finds the faces in each frame of one camera. The same frames give the same answers."""

    def __init__(self, search: EyeSearch) -> None:
        self._model = search.model
        self._last: FrameInfo | None = None
        self._tracks: list[Track] = []
        self._sweep = Sweep(0, 0)

    def step(self, image: np.ndarray, salience: Salience) -> Eyes:
        """The faces in the grey or BGR uint8 image that `salience` was made from."""
        info, last, retina = salience.info, self._last, Retina(image)
        size = retina.width, retina.height
        if last is None or last.resets != info.resets or size != self._sweep.size:
            last, self._tracks, self._sweep = info, [], Sweep(*size)
        self._last = info
        seconds = max(info.stamp - last.stamp, 0) / SECOND
        self._carry(last, info)
        regions = self._sweep.due(seconds, salience.points)
        if isinstance(self._model, Cascade):
            sightings = self._follow_all(self._model, retina, regions, seconds)
        else:
            sightings = self._follow_one(self._model, retina, regions)
        pairs = zip(sightings.faces(), self._tracks, strict=False)
        return Eyes(info, tuple(replace(face, lip_motion=t.lip_motion) for face, t in pairs))

    def _carry(self, last: FrameInfo, info: FrameInfo) -> None:
        """Move the tracks as the turn of the head and of its base has moved the picture."""
        if not self._tracks or math.dist(_heading(last), _heading(info)) < _STILL:
            return
        pixels = self._eyes().view(float).reshape(-1, 2)
        angles = last.view.angles(pixels) + np.subtract(last.base_turn, info.base_turn)
        carried = info.view.pixels(angles).reshape(-1, 2, 2) @ (1, 1j)
        for track, eyes in zip(self._tracks, carried, strict=True):
            track.eyes = eyes
        contains = info.view.camera.contains
        self._tracks = [t for t in self._tracks if any(contains((e.real, e.imag)) for e in t.eyes)]

    def _follow_all(
        self, model: Cascade, retina: Retina, regions: list[Region], seconds: float
    ) -> Sightings:
        if self._tracks:
            self._refixate(model, retina, seconds)
        if regions:
            self._discover(model, retina, model.propose(retina, regions))
        if not self._tracks:
            return NOTHING
        ranks = np.array([track.confidence - track.lost for track in self._tracks])
        order = distinct(self._eyes(), ranks, -np.inf, _SAME_HEAD)
        self._tracks = [self._tracks[index] for index in order]
        # In order of confidence, facing tracks come first, then turned ones, then the rest.
        seen = [track for track in self._tracks if track.confidence]
        eyes, facing = self._eyes()[: len(seen)], sum(not track.turned for track in seen)
        if facing:
            eyes[:facing] = model.pupils(retina, eyes[:facing], mirror=False)
        return Sightings(retina.inside(eyes), [track.confidence for track in seen])

    def _refixate(self, model: Cascade, retina: Retina, seconds: float) -> None:
        before = self._eyes()
        eyes, scores = model.fixate(retina, before)
        least = [-np.inf if track.turned else track.least_score for track in self._tracks]
        slipped = np.flatnonzero(scores < least)
        if len(slipped):  # a glance has the wider field
            guesses, chosen = model.glance(retina, before[slipped])
            eyes[slipped[chosen]], scores[slipped[chosen]] = model.confirm(retina, guesses)
        for track, pair, score in zip(self._tracks, eyes, scores.tolist(), strict=True):
            track.update(retina, pair, score, seconds)
        self._tracks = [track for track in self._tracks if track.alive]

    def _discover(self, model: Cascade, retina: Retina, guesses: np.ndarray) -> None:
        for track in self._tracks:
            if not (track.lost or track.turned):
                away = np.abs(middles(guesses) - middles(track.eyes))
                guesses = guesses[away > _SAME_HEAD * abs(axes(track.eyes))]
        if len(guesses):
            guesses, _ = model.glance(retina, guesses)
        if len(guesses):
            eyes, scores = model.confirm(retina, guesses)
            found = distinct(eyes, scores, ACCEPTED, _SAME_HEAD)
            self._tracks += [Track(retina, eyes[index], float(scores[index])) for index in found]

    def _follow_one(self, model: Hebbian, retina: Retina, regions: list[Region]) -> Sightings:
        sightings = model.follow(retina, self._tracks[0].eyes) if self._tracks else NOTHING
        if regions and not len(sightings.eyes):
            sightings = model.find(retina)
        self._tracks = [Track(retina, eyes, 0.0) for eyes in sightings.eyes]
        return sightings

    def _eyes(self) -> np.ndarray:
        return np.array([track.eyes for track in self._tracks])


def _heading(info: FrameInfo) -> tuple[float, float]:
    return info.view.pan + info.base_turn[0], info.view.tilt + info.base_turn[1]
