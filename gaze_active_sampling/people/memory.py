"""Cognizing neurons, their competition, the four muscles, and one-shot Hebbian learning."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from .cells import SHAPE

LEARNING_RATE = 0.01  # α
INPUTS = math.prod(SHAPE)
_PULLS = np.array([1, -1, 1j, -1j])  # the muscles: right, left, down, up
_CONTRASTS = (np.arange(INPUTS) % SHAPE[-1] > 0).astype(np.float32)
_BLOCK = 256

# What is done to both weights and responses before their inner product.
Competition = Callable[[np.ndarray], np.ndarray]


def as_printed(vectors: np.ndarray) -> np.ndarray:
    """R = Σ w R′. The brightest memory wins, whatever is seen."""
    return vectors


def corrected(vectors: np.ndarray) -> np.ndarray:
    """The cosine over the contrast cells, so that the most similar memory wins.

    The square root keeps one strong edge in the background from outweighing a whole face.
    """
    contrasts = np.sqrt(vectors * _CONTRASTS)
    contrasts /= np.linalg.norm(contrasts, axis=1, keepdims=True) + 1e-6
    return contrasts


class Memory:
    """The cognizing neurons that lead to one eye from one visual field."""

    def __init__(self, competition: Competition = corrected) -> None:
        self._competition = competition
        self._size = 0
        self._synapses = np.empty((0, INPUTS), np.float32)
        self._tuning = np.empty((0, INPUTS), np.float32)
        self._muscles = np.empty((0, 4), np.float32)

    def __len__(self) -> int:
        return self._size

    @property
    def synapses(self) -> np.ndarray:
        """Each neuron's weights from the complex cells."""
        return self._synapses[: self._size]

    @property
    def muscles(self) -> np.ndarray:
        """Each neuron's weights to the four muscles."""
        return self._muscles[: self._size]

    def add(self, synapses: np.ndarray, muscles: np.ndarray) -> None:
        """Take on neurons with these weights."""
        start, self._size = self._size, self._size + len(synapses)
        if self._size > len(self._synapses):
            spare = ((0, self._size + start // 2 - len(self._synapses)), (0, 0))
            self._synapses, self._tuning, self._muscles = (
                np.pad(array, spare) for array in (self._synapses, self._tuning, self._muscles)
            )
        self._synapses[start : self._size] = synapses
        self._tuning[start : self._size] = self._competition(synapses)
        self._muscles[start : self._size] = muscles

    def recall(self, responses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each row of responses, the winning neuron's gaze shift and its own response."""
        if not self._size:
            return np.zeros(len(responses), complex), np.full(len(responses), -np.inf)
        excitation = self._competition(responses) @ self._tuning[: self._size].T
        winners = excitation.argmax(axis=1)
        shifts = self._muscles[winners] @ _PULLS / LEARNING_RATE
        return shifts, excitation[np.arange(len(winners)), winners]

    def learn(self, responses: np.ndarray, shifts: np.ndarray, tolerance: float) -> None:
        """Go through examples in order, and add a neuron for each that is perceived wrongly.

        The new neuron fires with R = 1, so Hebb's rule w = α Rᵢ Rⱼ copies what its partners do.
        """
        for start in range(0, len(shifts), _BLOCK):
            seen, wanted = responses[start : start + _BLOCK], shifts[start : start + _BLOCK]
            synapses = LEARNING_RATE * seen
            answers, best = self.recall(seen)
            rivals = self._competition(synapses) @ self._competition(seen).T
            wrong = []
            for index, shift in enumerate(wanted):
                if best[index] == -np.inf or abs(answers[index] - shift) > tolerance:
                    wrong.append(index)
                    answers[rivals[index] > best] = shift
                    best = np.maximum(best, rivals[index])
            pulls = np.maximum((wanted[wrong, None] * _PULLS.conj()).real, 0)
            self.add(synapses[wrong], LEARNING_RATE * pulls)
