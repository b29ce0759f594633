"""Where the gaze goes on fixed cameras: `python -m benchmarks.attention`."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

import cv2
import numpy as np

from gaze_active_sampling import GazeSampler
from gaze_active_sampling.scoring import paths
from gaze_active_sampling.scoring.labels import read_boxes, read_fixations
from gaze_active_sampling.scoring.measures import fit_alpha
from gaze_active_sampling.signals import SECOND, Frame, Gaze, Pixel, Regime

from .clips import CLIPS, frames, print_table
from .peers import PEERS, peak

PETS = 'pets2009/s2l1'
CROWDS = 'ucf_crowd/341-46', 'ucf_crowd/637-147', 'ucf_crowd/688-10'
FACES = 'find/011', 'find/012', 'find/021', 'find/022', 'find/023', 'find/025'
# Model-labelled: the first and last frame of each stretch with nobody in it.
EMPTY = (1, 59), (205, 226), (454, 501), (706, 743), (876, 919), (1209, 1233), (1368, 1390)

Maker = Callable[[int], GazeSampler]  # from a seed
PRESETS: dict[str, Maker] = {
    '`default`': lambda seed: GazeSampler(seed=seed),
    '`paper`': lambda seed: GazeSampler('paper', seed),
}
PEOPLE: dict[str, Maker] = {
    'With `faces`': lambda seed: GazeSampler(seed=seed, faces=True),
    'Without': lambda seed: GazeSampler(seed=seed),
}


@dataclass
class Watched:
    """One pass over a clip: by name, a path for each seed, and each sampler's gazes."""

    size: tuple[int, int] = (0, 0)
    fps: float = 0.0
    paths: dict[str, list[dict[int, Pixel]]] = field(default_factory=dict)
    gazes: dict[str, list[list[Gaze]]] = field(default_factory=dict)

    def mean(self, measure: Callable[[dict[int, Pixel]], float]) -> list[float]:
        """A measure of a path, for each name, over the seeds."""
        return [float(np.mean([measure(path) for path in each])) for each in self.paths.values()]


def watch(
    clip: str | Iterable[Frame], makers: Mapping[str, Maker], seeds: int, peers: bool = True
) -> Watched:
    """Show a clip to every sampler and peer."""
    samplers = {name: [make(seed) for seed in range(seeds)] for name, make in makers.items()}
    mappers = {name: make() for name, make in PEERS.items() if peers}
    gazes = {name: [[] for _ in range(seeds)] for name in samplers}
    peaks, stamps = {name: [] for name in mappers}, []
    for frame in frames(clip) if isinstance(clip, str) else clip:
        stamps.append(frame.stamp)
        for name, each in samplers.items():
            for sampler, run in zip(each, gazes[name], strict=True):
                run.append(sampler.process(frame))
        for name, mapper in mappers.items():
            peaks[name].append(peak(mapper, frame.image))
    found = {
        name: [{number: (g.x, g.y) for number, g in enumerate(run)} for run in runs]
        for name, runs in gazes.items()
    }
    found |= {name: [dict(enumerate(points))] for name, points in peaks.items()}
    fps = (len(stamps) - 1) * SECOND / (stamps[-1] - stamps[0])
    return Watched(frame.image.shape[1::-1], fps, found, gazes)


def mover_scores(clip: str, run: Watched) -> list[list[float]]:
    """On a mover, noticed, and jumps a second: each for every name."""
    boxes = read_boxes(CLIPS / f'{clip}.boxes.csv')
    return [
        run.mean(lambda path: paths.on_mover(path, boxes, run.size)),
        run.mean(lambda path: paths.noticed(path, boxes, run.size, run.fps)),
        run.mean(lambda path: paths.jumps(path, run.size, run.fps)),
    ]


def fitted_alpha(runs: list[list[Gaze]], regime: Regime) -> float | str:
    """The α that the report fits to one regime's shifts."""
    steps = [
        (after.pan - before.pan, after.tilt - before.tilt)
        for run in runs
        for before, after in pairwise(run)
        if after.shifted and after.regime is regime
    ]
    return fit_alpha(steps) or 'too few'


def levy_rows(seeds: int) -> Iterator[list[object]]:
    """The share of frames in the Lévy regime."""
    for clip in PETS, 'intel/one_by_one', *CROWDS:
        spans = EMPTY if 'intel' in clip else ((paths.WARM_UP, 10**9),)
        shares = [
            np.mean([g.regime == 'levy' for run in runs for a, b in spans for g in run[a : b + 1]])
            for runs in watch(clip, PRESETS, seeds, peers=False).gazes.values()
        ]
        yield [clip + ', empty frames' * (spans is EMPTY), *shares]


def face_rows(seeds: int) -> Iterator[list[object]]:
    """The gaze score and the jumps a second."""
    rows = []
    for clip in FACES:
        fixations, run = read_fixations(CLIPS / f'{clip}.gaze.csv'), watch(clip, PEOPLE, seeds)
        fixations = {frame: points for frame, points in fixations.items() if frame % 5 == 0}
        scores = run.mean(lambda path: paths.gaze_score(path, fixations, run.size))  # noqa: B023
        jumps = run.mean(lambda path: paths.jumps(path, run.size, run.fps))  # noqa: B023
        rows.append(np.transpose([scores, jumps]))
        yield [clip, *(f'{score:.2f} ({jumps:.1f})' for score, jumps in rows[-1])]
    yield ['Mean', *(f'{score:.2f} ({jumps:.1f})' for score, jumps in np.mean(rows, 0))]


def main() -> None:
    """Print the tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--seeds', type=int, default=3)
    parser.add_argument('--only', choices=('movers', 'regime', 'faces', 'walkers'))
    args = parser.parse_args()
    cv2.setNumThreads(1)
    if args.only in (None, 'movers'):
        run = watch(PETS, PRESETS, args.seeds)
        titles = 'On a mover', 'Movers noticed', 'Jumps a second'
        rows = [[title, *row] for title, row in zip(titles, mover_scores(PETS, run), strict=True)]
        rows += [
            [f'α of the {law} shifts', *(fitted_alpha(runs, law) for runs in run.gazes.values())]
            for law in Regime
        ]
        print_table(['PETS', *run.paths], rows)
    if args.only in (None, 'regime'):
        print_table(['Lévy share', *PRESETS], levy_rows(args.seeds))
    if args.only in (None, 'faces'):
        print_table(['Gaze score (jumps a second)', *PEOPLE, *PEERS], face_rows(args.seeds))
    if args.only in (None, 'walkers'):
        run = watch('eth/sunnyday', PEOPLE, args.seeds)
        print_table(
            ['On a walker', *run.paths], [['sunnyday', *mover_scores('eth/sunnyday', run)[0]]]
        )


if __name__ == '__main__':
    main()
