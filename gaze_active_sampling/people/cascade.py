"""The default model: the periphery proposes, and three closer fixations confirm and refine."""

from __future__ import annotations

import math
from dataclasses import replace

import numpy as np

from . import periphery
from .fixations import COVER, FACE, GLANCE, PUPIL, centre_pupils, eye_views, saccade
from .network import NetworkSet
from .retina import Retina, axes, middles
from .sheet import Region, whole_picture
from .sightings import NOTHING, Sightings, distinct

LAYERS = {
    'periphery': periphery.LAYERS,
    'glance': GLANCE.layers,
    'face': FACE.layers,
    'pupil': PUPIL.layers,
    'cover': COVER,
}

# Scores are log odds. These were chosen on held-out MTFL faces and on faceless photographs.
PROPOSED = -2.0
GLANCED = -2.0
ACCEPTED = 3.0
_HIDDEN = 0.0
SAME_FACE = 0.8  # eye distances between two answers, below which they are one face
_DOUBTFUL = (-2.0, 6.0)  # a face with such a score is fixated a second time
_FAR_OFF = 0.15  # and so is one whose eyes moved by this many eye distances
_MOST_PROPOSALS = 2000
_LEAST_EYE_DISTANCE = 6.0  # px


class Cascade(NetworkSet):
    """Five small networks that find any number of faces, at any scale and under roll."""

    kind = 'default'
    layers = LAYERS
    optional = ('cover',)

    def find(self, retina: Retina, hints: np.ndarray = NOTHING.eyes) -> Sightings:
        """Every face in a picture. `hints` are guesses of eyes, besides the periphery's own."""
        # A quarter of the size shows eyes from about 14 px apart; small pictures get less shrunk.
        finest = min(max(min(retina.width, retina.height) // 64, 1).bit_length() - 1, 2)
        regions = whole_picture(retina.width, retina.height, finest)
        proposed = np.concatenate([hints, self.propose(retina, regions)])
        glanced, chosen = self.glance(retina, proposed)
        eyes, scores = self.confirm(retina, glanced)
        best = distinct(eyes, scores, ACCEPTED, SAME_FACE)
        found = self.sightings(retina, eyes[best], scores[best])
        path = [middles(proposed[chosen[best]]), middles(glanced[best]), middles(eyes[best])]
        return replace(found, paths=np.column_stack([*path, found.eyes]))

    def propose(self, retina: Retina, regions: list[Region]) -> np.ndarray:
        """Rough eyes wherever the periphery suspects a face in these regions."""
        eyes = periphery.propose(self.networks['periphery'], retina, regions, PROPOSED)
        return eyes[:_MOST_PROPOSALS]

    def glance(self, retina: Retina, guesses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The corrected eyes of the guesses that are worth a closer look, and their indices."""
        eyes, scores = saccade(self.networks['glance'], GLANCE.field, retina, guesses)
        chosen = distinct(eyes, scores, GLANCED, SAME_FACE / 2)
        return eyes[chosen], chosen

    def fixate(self, retina: Retina, guesses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The corrected eyes and the score of each guess, from one look at the face."""
        eyes, scores = saccade(self.networks['face'], FACE.field, retina, guesses)
        scores[axes(eyes).real < _LEAST_EYE_DISTANCE] = -np.inf
        return eyes, scores

    def confirm(self, retina: Retina, guesses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """`fixate`, and once more where the answer is doubtful or far from the guess."""
        eyes, scores = self.fixate(retina, guesses)
        moved = np.abs(eyes - guesses).max(axis=1) > _FAR_OFF * np.abs(axes(eyes))
        again = (scores > _DOUBTFUL[0]) & (moved | (scores < _DOUBTFUL[1]))
        if again.any():
            eyes[again], second = self.fixate(retina, eyes[again])
            scores[again] = (scores[again] + second) / 2
        return eyes, scores

    def sightings(
        self, retina: Retina, eyes: np.ndarray, scores: np.ndarray, careful: bool = True
    ) -> Sightings:
        """Confirmed faces, with each eye moved to its pupil's centre and kept in the picture.

        A `careful` answer is the mean of two looks, each also in the mirror. A hidden eye stays
        where the whole face suggests it.
        """
        if not len(eyes):
            return NOTHING
        views = eye_views(retina, eyes)
        pupils = centre_pupils(self.networks['pupil'], views, eyes, careful)
        if careful:
            again = centre_pupils(self.networks['pupil'], eye_views(retina, pupils), pupils, True)
            pupils = (pupils + again) / 2
        hidden = retina.inside(eyes) != eyes
        if 'cover' in self.networks:
            hidden |= self.networks['cover'](views).reshape(-1, 2) > _HIDDEN
        eyes = retina.inside(np.where(hidden, eyes, pupils))
        return Sightings(eyes, list(map(confidence, scores.tolist())), hidden)


def confidence(score: float) -> float:
    """A score on a scale from 0 to 1, where 0.5 is just enough to accept a face."""
    return 0.5 + 0.5 * math.tanh((score - ACCEPTED) / 4)


def margin(confidence: float) -> float:
    """By how much the score behind a confidence is enough to accept a face."""
    return 4 * math.atanh(min(max(2 * confidence - 1, -0.999), 0.999))
