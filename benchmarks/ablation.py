"""What each part of the walk is worth, by taking it away: `python -m benchmarks.ablation`."""

from __future__ import annotations

import argparse
from functools import partial
from typing import Any

import cv2
import numpy as np

from gaze_active_sampling import GazeSampler
from gaze_active_sampling.attention.parameters import ShiftParameters
from gaze_active_sampling.attention.surprise import draw_points
from gaze_active_sampling.signals import Motion, Salience

from .attention import PETS, mover_scores, watch
from .clips import print_table
from .search import SCENARIOS, run


class PlainMotion:
    """Stands in for the second stage: the saturated motion energy, on the scale of surprise."""

    def __init__(self, seed: int) -> None:
        self._random = np.random.default_rng(seed)

    def step(self, motion: Motion) -> Salience:
        """The map, and points drawn from it as from surprise."""
        energy = np.maximum(motion.energy, 0)
        values = 3 * energy / (energy + 0.7)
        points = draw_points(values + 0.002, motion.info.view.camera, 50, self._random)
        return Salience(motion.info, values, points)


class WithoutSurprise(GazeSampler):
    """A sampler that is drawn by plain motion."""

    def __init__(self, seed: int, **options: Any) -> None:
        super().__init__(seed=seed, **options)
        self._surprise = PlainMotion(seed)


_USUAL = ShiftParameters()
_CHANGES: dict[str, dict[str, float]] = {
    'Nothing taken away': {},
    'Shifts of no length': {'brownian_scale': 0, 'levy_scale': 0},
    'The Brownian law alone': {
        'levy_alpha': _USUAL.brownian_alpha,
        'levy_scale': _USUAL.brownian_scale,
    },
    'The Lévy law alone': {
        'brownian_alpha': _USUAL.levy_alpha,
        'brownian_scale': _USUAL.levy_scale,
    },
    'No memory': {'dwell_time': 3600, 'habituation_time': 0, 'boredom_time': 0, 'curiosity': 0},
}
VARIANTS = {name: partial(GazeSampler, **values) for name, values in _CHANGES.items()}
VARIANTS['Plain motion in place of surprise'] = partial(WithoutSurprise)
LOOPS = 'People', 'Events', 'Events beside a fan, screen or tree'


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--seeds', type=int, default=3)
    seeds = parser.parse_args().seeds
    cv2.setNumThreads(1)
    makers = {name: lambda seed, make=make: make(seed=seed) for name, make in VARIANTS.items()}
    fixed = np.transpose(mover_scores(PETS, watch(PETS, makers, seeds, peers=False)))
    print_table(
        ['', 'On a mover', 'Noticed', 'Jumps a second', *LOOPS],
        (
            [name, *scores]
            + [np.mean([run(make, SCENARIOS[loop], s)[0] for s in range(seeds)]) for loop in LOOPS]
            for (name, make), scores in zip(VARIANTS.items(), fixed, strict=True)
        ),
    )


if __name__ == '__main__':
    main()
