"""The default model's three fixations, each closer than the last."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from .network import Layer, Network, eye_shifts
from .retina import Field, Retina, adapt, axes, middles


@dataclass(frozen=True)
class Fixation:
    """A visual field and the layers that read it."""

    field: Field
    layers: tuple[Layer, ...]


# Both answer with a score (the log odds of a face) and a shift for each eye, in eye distances.
GLANCE = Fixation(
    Field(24, 8.0, drop=0.35),
    (Layer(4, 2, 16), Layer(3, 2, 32), Layer(3, 1, 48), Layer(3, 1, 96), Layer(1, 1, 5)),
)
FACE = Fixation(
    Field(40, 15.0, drop=0.35),
    (
        Layer(4, 2, 16),
        Layer(3, 2, 32),
        Layer(3, 1, 48),
        Layer(3, 2, 64),
        Layer(3, 1, 128),
        Layer(1, 1, 5),
    ),
)
# Answers with the shift to one pupil.
PUPIL = Fixation(
    Field(32, 38.0),
    (
        Layer(4, 2, 16),
        Layer(3, 2, 32),
        Layer(3, 1, 48),
        Layer(3, 1, 48),
        Layer(3, 1, 64),
        Layer(1, 1, 2),
    ),
)
# Reads the pupil's field, and answers with the log odds that the eye is hidden.
COVER = (Layer(4, 2, 12), Layer(3, 2, 24), Layer(3, 2, 32), Layer(3, 1, 48), Layer(1, 1, 1))


def saccade(
    network: Network, field: Field, retina: Retina, eyes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Fixate each of (N, 2) guesses; return the corrected eyes and their N scores."""
    if not len(eyes):
        return eyes, np.empty(0)
    axis = axes(eyes)
    answers = network(adapt(field.look(retina, middles(eyes), axis)))[:, 0, 0]
    return eyes + axis[:, None] * eye_shifts(answers), answers[:, 0]


def eye_views(retina: Retina, eyes: np.ndarray) -> np.ndarray:
    """The 2N views of (N, 2) eyes that the pupil and the cover network read."""
    return adapt(PUPIL.field.look(retina, eyes.ravel(), axes(eyes).repeat(2)))


def centre_pupils(
    network: Network, views: np.ndarray, eyes: np.ndarray, mirror: bool
) -> np.ndarray:
    """Move each eye to its pupil; with `mirror`, by the mean answer to both mirror images."""
    answers = network(np.concatenate([views, views[:, :, ::-1]]) if mirror else views)
    shifts = answers.clip(-1, 1).view(np.complex64).reshape(1 + mirror, -1, 2)
    shift = (shifts[0] - shifts[1].conj()) / 2 if mirror else shifts[0]
    return eyes + axes(eyes)[:, None] * shift
