"""The two experiments of Miao et al. (2006), on BioID: `python -m benchmarks.eye_experiments`.

The paper's faces, from the University of Bern, could not be obtained.
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from gaze_active_sampling.files import replacing
from gaze_active_sampling.people.hebbian import (
    STARTS,
    Hebbian,
    at_working_size,
    even_starts,
    eyes_of,
    vote,
)
from gaze_active_sampling.people.labels import Label, read_labels
from gaze_active_sampling.people.memory import Competition, as_printed, corrected
from gaze_active_sampling.people.retina import Retina, axes, zoomed

from .clips import CLIPS, print_table

BIOID = CLIPS.parent / 'faces' / 'bioid' / 'labels.csv'
_PERCENTS = np.array([5, 10, 15, 20, 25, 50])


@dataclass(frozen=True)
class Experiment:
    """What is learnt, what is tested, and the paper's mean errors in pixels."""

    figure: int
    trained: list[Label]
    tested: list[Label]
    starts: int
    published: tuple[float, float]


@dataclass(frozen=True)
class Result:
    """The (answers, 2) errors of the left and the right eye."""

    name: str
    neurons: int
    pixels: np.ndarray
    percent: np.ndarray  # of the distance between the eyes

    def curves(self, percents: np.ndarray) -> np.ndarray:
        """The share of answers within each distance, in percent: a row for each eye."""
        return 100 * (self.percent.T[:, :, None] <= percents).mean(axis=1)


def experiments(labels: list[Label]) -> list[Experiment]:
    """Each person's first image; then ten spread over each of the first nine who have ten."""
    people: dict[str, list[Label]] = {}
    for label in labels:
        people.setdefault(label.row.text('person'), []).append(label)
    firsts = [images[0] for images in people.values()]
    rest = [label for images in people.values() for label in images[1:]]
    nine = [name for name, images in people.items() if len(images) >= 10][:9]
    tens = [people[name][i * len(people[name]) // 10] for name in nine for i in range(10)]
    others = [label for name, images in people.items() if name not in nine for label in images]
    return [
        Experiment(11, firsts, rest, 368, (5.51, 7.44)),
        Experiment(12, tens, others, 1944, (8.82, 11.10)),
    ]


def _scaled(label: Label) -> tuple[Retina, np.ndarray]:
    retina, zoom = at_working_size(Retina(label.read()))
    return retina, zoomed(label.eyes, zoom)


def run(experiment: Experiment, name: str, competition: Competition) -> Iterator[Result]:
    """Learn and test with one competition: each start alone, then the starts voting."""
    rng = np.random.default_rng(0)
    network = Hebbian(competition)
    for retina, eyes in map(_scaled, experiment.trained):
        network.learn(retina, eyes, even_starts(retina, experiment.starts), rng)
    singles, votes, distances = [], [], []
    for retina, eyes in map(_scaled, experiment.tested):
        starts = rng.uniform(0, (retina.width - 1, retina.height - 1), (STARTS, 2)) @ (1, 1j)
        paths, responses = network.search(retina, starts)
        answers = eyes_of(paths)
        singles.append(np.abs(answers - eyes))
        votes.append(np.abs(vote(answers, responses)[0] - eyes)[None])
        distances.append(abs(axes(eyes)))
    neurons = sum(map(len, network.memories))
    for way, errors in ('one start', np.array(singles)), ('starts voting', np.array(votes)):
        percent = 100 * errors / np.array(distances)[:, None, None]
        yield Result(f'{name}, {way}', neurons, errors.reshape(-1, 2), percent.reshape(-1, 2))


def report(experiment: Experiment, results: list[Result]) -> None:
    """Print the mean errors and some points of the curves."""
    title = (
        f'Fig. {experiment.figure}: {len(experiment.trained)} images learnt, '
        f'{len(experiment.tested)} tested'
    )
    within = ' / '.join(map(str, _PERCENTS))
    header = [title, 'Neurons', 'Left, px', 'Right, px', f'Left within {within}%', 'Right']
    rows: list[list[object]] = [['The paper, on other faces', '', *experiment.published, '', '']]
    for result in results:
        curves = [' / '.join(f'{share:.0f}' for share in eye) for eye in result.curves(_PERCENTS)]
        rows.append([result.name, result.neurons, *result.pixels.mean(axis=0), *curves])
    print_table(header, rows)


def plot(outcomes: list[tuple[Experiment, list[Result]]], path: Path) -> None:
    """Draw Figs. 11 and 12."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(11, 4.2), layout='constrained')
    percents = np.linspace(0, 50, 101)
    for panel, (experiment, results) in zip(figure.subplots(1, 2), outcomes, strict=True):
        for number, result in enumerate(results):
            left, right = result.curves(percents)
            panel.plot(percents, left, f'C{number}', label=result.name)
            panel.plot(percents, right, f'C{number}--')
        panel.set_title(f'Fig. {experiment.figure} on BioID: left eye solid, right eye dashed')
        panel.set(xlabel='error, % of the distance between the eyes', ylabel='located, %')
        panel.legend(loc='center right')
    with replacing(path) as draft:
        figure.savefig(draft)
    print(f'\nThe curves are in {path}.')


def main() -> None:
    """Run both experiments with both competitions."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--out', type=Path, default=Path('out/eye_experiments.png'))
    path = parser.parse_args().out
    cv2.setNumThreads(1)
    outcomes = []
    for experiment in experiments(read_labels(BIOID)):
        results = [next(run(experiment, 'As printed', as_printed))]
        results += run(experiment, 'Corrected', corrected)
        report(experiment, results)
        outcomes.append((experiment, results))
    plot(outcomes, path)


if __name__ == '__main__':
    main()
