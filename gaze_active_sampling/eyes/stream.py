"""Eyes in a stream: known faces are followed, and new ones are looked for a slice at a time."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..signals import SECOND, Eyes, FrameInfo, Salience
from .cascade import ACCEPTED, SAME_FACE, Cascade, confidence
from .hebbian import Hebbian
from .periphery import Region
from .retina import Retina, axes, middles
from .search import EyeSearch
from .sightings import NOTHING, Sightings, distinct
from .sweep import Sweep

_HELD = -1.0  # a known face needs less than a new one, so that it may turn away somewhat
_TRUSTED = 1.5  # the evidence that it must keep up, or a look-alike would be followed for ever
_EVIDENCE_TIME = 1.0  # s
_LOST_TIME = 0.5  # s for which a face is looked for where it was last seen


@dataclass
class _Track:
    eyes: np.ndarray
    evidence: float  # the recent mean of its score
    lost: float = 0.0  # s


class EyeStream:
    """Finds the faces in each frame of one camera. The same frames give the same answers."""

    def __init__(self, search: EyeSearch) -> None:
        self._model = search.model
        self._last: FrameInfo | None = None
        self._tracks: list[_Track] = []

    def step(self, image: np.ndarray, salience: Salience) -> Eyes:
        """The faces in the grey or BGR uint8 image that `salience` was made from."""
        info, last, retina = salience.info, self._last, Retina(image)
        if last is None or last.resets != info.resets or image.shape[:2] != self._shape:
            last, self._tracks, self._sweep = info, [], Sweep(retina)
            self._shape: tuple[int, ...] = image.shape[:2]
        self._last = info
        seconds = max(info.stamp - last.stamp, 0) / SECOND
        self._carry(last, info)
        regions = self._sweep.due(retina, seconds, salience.points)
        if isinstance(self._model, Cascade):
            sightings = self._follow_all(self._model, retina, regions, seconds)
        else:
            sightings = self._follow_one(self._model, retina, regions)
        return Eyes(info, tuple(sightings.faces()))

    def _carry(self, last: FrameInfo, info: FrameInfo) -> None:
        """Move the tracks as the turn of the head and of its base has moved the picture."""
        if not self._tracks or (last.view, last.base_turn) == (info.view, info.base_turn):
            return
        pixels = self._eyes().view(float).reshape(-1, 2)
        angles = last.view.angles(pixels) + np.subtract(last.base_turn, info.base_turn)
        for track, eyes in zip(
            self._tracks, info.view.pixels(angles).reshape(-1, 2, 2), strict=True
        ):
            track.eyes = eyes @ (1, 1j)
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
        evidence = np.array([track.evidence - 100 * bool(track.lost) for track in self._tracks])
        order = distinct(self._eyes(), evidence, -np.inf, SAME_FACE)
        self._tracks = [self._tracks[index] for index in order]
        seen = sum(not track.lost for track in self._tracks)
        if not seen:
            return NOTHING
        pupils = model.pupils(retina, self._eyes()[:seen])
        return Sightings(pupils, confidence(evidence[order[:seen]]))

    def _refixate(self, model: Cascade, retina: Retina, seconds: float) -> None:
        before = self._eyes()
        eyes, scores = model.confirm(retina, before)
        slipped = np.flatnonzero(scores < _HELD)
        if len(slipped):  # a glance has the wider field
            guesses, chosen = model.glance(retina, before[slipped])
            eyes[slipped[chosen]], scores[slipped[chosen]] = model.confirm(retina, guesses)
        weight = min(seconds / _EVIDENCE_TIME, 1)
        for track, pair, score in zip(self._tracks, eyes, scores.tolist(), strict=True):
            if score < _HELD:
                track.lost += max(seconds, 1e-3)
            else:
                track.eyes, track.lost = pair, 0.0
                track.evidence += weight * (score - track.evidence)
        self._tracks = [t for t in self._tracks if t.lost < _LOST_TIME and t.evidence > _TRUSTED]

    def _discover(self, model: Cascade, retina: Retina, guesses: np.ndarray) -> None:
        for track in self._tracks:
            if not track.lost:
                away = np.abs(middles(guesses) - middles(track.eyes))
                guesses = guesses[away > SAME_FACE * abs(axes(track.eyes))]
        if len(guesses):
            guesses, _ = model.glance(retina, guesses)
        if len(guesses):
            eyes, scores = model.confirm(retina, guesses)
            found = distinct(eyes, scores, ACCEPTED, SAME_FACE)
            self._tracks += [_Track(eyes[index], float(scores[index])) for index in found]

    def _follow_one(self, model: Hebbian, retina: Retina, regions: list[Region]) -> Sightings:
        sightings = model.find(retina, self._tracks[0].eyes[0]) if self._tracks else NOTHING
        if regions and not len(sightings.eyes):
            sightings = model.find(retina)
        self._tracks = [_Track(eyes, 0.0) for eyes in sightings.eyes]
        return sightings

    def _eyes(self) -> np.ndarray:
        return np.array([track.eyes for track in self._tracks])
