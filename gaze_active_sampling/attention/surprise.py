"""The second stage: Bayesian surprise (Itti and Baldi 2009) and interest points (Eq. 4 and 5)."""

from __future__ import annotations

from functools import lru_cache

import numpy as np
from scipy.special import digamma, gammaln

from ..geometry.camera import Camera
from ..signals import Motion, Salience
from ..stage import FrameClock, generator
from .panorama import Panorama
from .parameters import SurpriseParameters
from .repeats import Repeats

# The rate expected of a place that was always still. Without it α decays to 0, and Γ(α) is NaN.
_RESTING_RATE = 0.02
_GREATEST = 1e6  # keeps a map of any legal parameters within float32


def gamma_surprise(shape: np.ndarray, rate: np.ndarray, datum: np.ndarray) -> np.ndarray:
    """KL divergence from a Gamma(shape, rate) prior to its posterior after one Poisson datum."""
    a, b = shape + datum, rate + 1
    return shape * np.log(b / rate) + gammaln(shape) - gammaln(a) + datum * digamma(a) - a / b


def draw_points(
    weights: np.ndarray, camera: Camera, count: int, random: np.random.Generator
) -> np.ndarray:
    """Pixels drawn in proportion to a map: the law of the paper's rejection sampling."""
    rows, columns = weights.shape
    draws = random.random((3, count))
    total = weights.cumsum(dtype=np.float64)
    if total[-1] > 0:
        cells = total.searchsorted(draws[0] * total[-1], side='right')
    else:
        cells = (draws[0] * weights.size).astype(np.intp)
    row, column = np.divmod(cells, columns)
    points = np.empty((count, 2), np.float32)
    points[:, 0] = (column + draws[1]) * (camera.width / columns) - 0.5
    points[:, 1] = (row + draws[2]) * (camera.height / rows) - 0.5
    return points


@lru_cache(maxsize=8)
def _decay(memories: tuple[float, ...], seconds: float) -> tuple[np.ndarray, ...]:
    """1 − ζ, ζβ and the surprise of a place that stays still: a row for each time scale."""
    fade = -np.expm1(-np.minimum(seconds / np.array(memories)[:, None], 10))
    weight = (1 - fade) / fade
    resting = gamma_surprise(_RESTING_RATE * weight, weight, np.array(_RESTING_RATE))
    return fade.astype(np.float32), weight, resting


class Surprise:
    """Keeps a Gamma belief about the rate of motion in every direction, on several time scales.

    A belief (α, β) decays by ζ and then counts one datum, so β settles at 1 / (1 − ζ). Beliefs
    start there, which leaves only their mean α / β to be stored.
    """

    def __init__(self, params: SurpriseParameters, seed: int) -> None:
        self._params = params
        self._random = generator(seed, 'surprise')
        self._clock = FrameClock()
        self._scales = 0

    def configure(self, params: SurpriseParameters) -> None:
        """Take new parameters. The beliefs are kept unless the number of time scales changes."""
        self._params = params

    def step(self, motion: Motion) -> Salience:
        """How much this frame's motion changes the beliefs, and points drawn from that."""
        params, scales = self._params, len(self._params.surprise_memories)
        seconds, fresh = self._clock.tick(motion.info)
        if fresh or scales != self._scales:
            self._scales = scales
            self._panorama, self._repeats = Panorama(scales), Repeats()
        elapsed = params.surprise_period or self._repeats.time_to_take(
            motion.energy, motion.info, seconds
        )
        if elapsed is not None:
            self._latest = self._surprise(motion, params.surprise_period or seconds, elapsed)
        return Salience(motion.info, *self._latest)

    def _surprise(
        self, motion: Motion, period: float, elapsed: float
    ) -> tuple[np.ndarray, np.ndarray]:
        params = self._params
        state = self._panorama.recall(motion.info, motion.energy.shape)

        seen = motion.energy.ravel() >= 0
        rate = np.maximum(motion.energy, 0)
        if params.motion_saturation:
            rate /= rate + params.motion_saturation
        surprise = self._learn(state, rate.ravel(), seen, period, elapsed).reshape(rate.shape)

        camera, count = motion.info.view.camera, params.interest_points
        points = draw_points(surprise + params.surprise_floor, camera, count, self._random)
        return surprise, points

    def _learn(
        self, means: np.ndarray, rate: np.ndarray, seen: np.ndarray, period: float, elapsed: float
    ) -> np.ndarray:
        params = self._params
        fade = _decay(params.surprise_memories, elapsed)[0]
        _, weight, resting = _decay(params.surprise_memories, period)
        data = rate
        if params.cascade:
            data = np.tile(rate, (len(means), 1))
            for scale in range(1, len(means)):
                mean = means[scale - 1]
                data[scale] = mean + fade[scale - 1] * (data[scale - 1] - mean)

        cells = (rate if params.onsets_only else seen).nonzero()[0]
        expected = np.add(means.take(cells, axis=1), _RESTING_RATE, dtype=np.float64)
        observed = np.add(data.take(cells, axis=-1), _RESTING_RATE, dtype=np.float64)
        divergence = gamma_surprise(expected * weight, weight, observed)
        # Even a datum that equals the belief narrows it. That is no news, and in the still cells
        # it would outweigh a small mover.
        divergence -= resting
        # Times β: a long memory is moved less by one frame, and must not count for less.
        divergence *= weight
        if params.onsets_only:
            divergence *= observed > expected
        surprise = np.zeros(len(rate), np.float32)
        mean = np.maximum(divergence.sum(0) / len(means), 0)
        surprise[cells] = np.minimum(mean**params.surprise_exponent, _GREATEST)

        means += (data - means) * seen * fade
        # Left to decay for ever, the means turn denormal, and arithmetic on them crawls.
        np.maximum(means, 1e-12, out=means)
        return surprise
