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


def saccade(
    network: Network, field: Field, retina: Retina, eyes: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Fixate each of (N, 2) guesses; return the corrected eyes and their N scores."""
    axis = axes(eyes)
    answers = network(adapt(field.look(retina, middles(eyes), axis)))[:, 0, 0]
    return eyes + axis[:, None] * eye_shifts(answers), answers[:, 0]


def centre_pupils(network: Network, retina: Retina, eyes: np.ndarray, mirror: bool) -> np.ndarray:
    """Move each eye to its pupil; with `mirror`, by the mean answer to both mirror images."""
    axis = axes(eyes).repeat(2)
    views = adapt(PUPIL.field.look(retina, eyes.ravel(), axis))
    answers = network(np.concatenate([views, views[:, :, ::-1]]) if mirror else views)
    shifts = answers.view(np.complex64).reshape(-1, len(axis))
    shift = (shifts[0] - shifts[1].conj()) / 2 if mirror else shifts[0]
    return eyes + (axis * shift).reshape(-1, 2)
