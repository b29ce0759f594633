"""The network of Miao, Chen, Gao and Chen (2006): saccades from coarse to fine, eye by eye."""

from __future__ import annotations

import math
from collections.abc import Mapping

import cv2
import numpy as np

from .cells import CELL_SIZES, perceive
from .memory import INPUTS, Competition, Memory, corrected
from .retina import Retina, axes, zoomed
from .sightings import NOTHING, Sightings

SIDE = 320  # px: the paper's pictures are this wide, and the network knows no other scale
STARTS = 48
_FOLLOWERS = 8  # starts that follow a known face
_SACCADES = [(eye, cell_size) for eye in (0, 1) for cell_size in CELL_SIZES]
_LANDINGS = 64  # starts that go on to the finer fields while learning; more would only repeat
_AGREEMENT = 5.0  # px within which two starts vote for the same eyes
_QUORUM = 0.05  # share of the starts
_FAMILIAR = 0.8  # mean cosine of the winning neurons, below which there is no face
_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_LEAST_SIDE = 48  # px; enlarged, anything smaller is a blur that resembles every memory
_LEVELS = 37.0  # a stored weight is the byte √w × this; the brightest cell gives w = 45.9


class Hebbian:
    """One memory for each eye and visual field."""

    kind = 'hebbian'

    def __init__(self, competition: Competition = corrected) -> None:
        self.memories = [Memory(competition) for _ in _SACCADES]

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Hebbian:
        """The inverse of `arrays`. Raises KeyError or ValueError if they do not fit."""
        network = cls()
        for index, memory in enumerate(network.memories):
            synapses, muscles = arrays[f'synapses_{index}'], arrays[f'muscles_{index}']
            if synapses.shape[1:] != (INPUTS,) or muscles.shape != (len(synapses), 4):
                raise ValueError(f'memory {index} has the wrong shape')
            memory.add((synapses.astype(np.float32) / _LEVELS) ** 2, muscles)
        return network

    def arrays(self) -> dict[str, np.ndarray]:
        """What a model file holds."""
        arrays = {}
        for index, memory in enumerate(self.memories):
            arrays[f'synapses_{index}'] = np.rint(memory.synapses**0.5 * _LEVELS).astype(np.uint8)
            arrays[f'muscles_{index}'] = memory.muscles
        return arrays

    def learn(
        self,
        retina: Retina,
        eyes: np.ndarray,
        starts: np.ndarray,
        rng: np.random.Generator,
        capacity: float = math.inf,
    ) -> None:
        """Section III for one picture: learn each saccade, then go on from near the true eye."""
        gazes = rng.permutation(starts)
        count = min(len(starts), _LANDINGS)
        for (eye, cell_size), memory in zip(_SACCADES, self.memories, strict=True):
            if len(memory) < capacity:
                tolerance = 1.25 * max(cell_size, 1.5)
                memory.learn(perceive(retina, gazes, cell_size), eyes[eye] - gazes, tolerance)
            # A field places the eye no better than its cells do; the next must mend that.
            scatter = rng.uniform(-1.5, 1.5, (count, 2)) @ (1, 1j)
            gazes = eyes[eye] + max(cell_size, 1.5) * scatter

    def search(self, retina: Retina, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each start's 11 gaze points (the eyes are numbers 5 and 10), and its mean response."""
        path, response = self._saccades(retina, starts, range(len(_SACCADES)))
        return np.column_stack([starts, *path]), response

    def find(self, retina: Retina) -> Sightings:
        """The one face that starts from all over the picture vote for, if it is familiar."""
        if min(retina.width, retina.height) < _LEAST_SIDE:
            return NOTHING
        small, zoom = at_working_size(retina)
        paths, responses = self.search(small, even_starts(small, STARTS))
        return _elect(retina, zoom, paths, eyes_of(paths), responses)

    def follow(self, retina: Retina, eyes: np.ndarray) -> Sightings:
        """`find` from where each eye was, with only the three finest fields."""
        small, zoom = at_working_size(retina)
        (left, to_left), (right, to_right) = (
            self._saccades(small, np.full(_FOLLOWERS, eye), range(last - 3, last))
            for eye, last in zip(zoomed(eyes, zoom), (len(CELL_SIZES), len(_SACCADES)), strict=True)
        )
        answers = np.column_stack([left[-1], right[-1]])
        return _elect(retina, zoom, answers, answers, (to_left + to_right) / 2)

    def _saccades(
        self, retina: Retina, gazes: np.ndarray, numbers: range
    ) -> tuple[list[np.ndarray], np.ndarray]:
        # Starts that have met would err together. A tremor of up to one cell keeps them apart.
        order = np.arange(len(gazes))
        tremor = np.sqrt((order + 0.5) / len(gazes)) * np.exp(1j * _GOLDEN_ANGLE * order)
        path, responses = [], []
        for number in numbers:
            cell_size = _SACCADES[number][1]
            gazes = gazes + cell_size * np.roll(tremor, 7 * number)
            shifts, response = self.memories[number].recall(perceive(retina, gazes, cell_size))
            gazes = retina.inside(gazes + shifts)
            path.append(gazes)
            responses.append(response)
        return path, np.mean(responses, axis=0)


def _elect(
    retina: Retina, zoom: float, paths: np.ndarray, answers: np.ndarray, responses: np.ndarray
) -> Sightings:
    eyes, voters = vote(answers, responses)
    share, axis = float(voters.mean()), axes(eyes)
    if share < _QUORUM or responses[voters].mean() < _FAMILIAR or axis.real <= abs(axis.imag):
        return NOTHING
    path = zoomed(np.append(paths[voters.argmax()], eyes), 1 / zoom)
    return Sightings(retina.inside(path[None]), [share])


def eyes_of(paths: np.ndarray) -> np.ndarray:
    """The (N, 2) eyes in the paths that `Hebbian.search` gives."""
    return paths[:, len(CELL_SIZES) :: len(CELL_SIZES)]


def vote(answers: np.ndarray, responses: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean of the weightiest group of (N, 2) answers that agree, and who is in it.

    Lost starts also agree with each other, so a start counts for more the more familiar its views.
    """
    weights = np.exp(1.5 * (responses - responses.max()) / (responses.std() + 1e-9))
    agree = np.abs(answers[:, None] - answers).max(axis=2) < _AGREEMENT
    voters = agree[(agree @ weights).argmax()]
    return answers[voters].mean(axis=0), voters


def even_starts(retina: Retina, count: int) -> np.ndarray:
    """Exactly `count` points on the even grid that best fits the picture."""
    ideal = math.sqrt(count * retina.height / retina.width)
    rows = min((n for n in range(1, count + 1) if count % n == 0), key=lambda n: abs(n - ideal))
    columns = count // rows
    y, x = np.indices((rows, columns)).reshape(2, -1) + 0.5
    return x * retina.width / columns - 0.5 + 1j * (y * retina.height / rows - 0.5)


def at_working_size(retina: Retina, side: float = SIDE) -> tuple[Retina, float]:
    """The picture with a longer side of `side`, and the zoom that made it."""
    zoom = max(side / max(retina.width, retina.height), 1 / min(retina.width, retina.height))
    method = cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR
    return Retina(cv2.resize(retina.octave(0), None, fx=zoom, fy=zoom, interpolation=method)), zoom
