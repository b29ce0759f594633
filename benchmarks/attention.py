"""Where the gaze goes on fixed cameras: `python -m benchmarks.attention [--dev]`.

Choose defaults on `--dev`, which holds only part of the footage; docs/figures.md says which.
"""

from __future__ import annotations

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

import cv2
import numpy as np

from gaze_active_sampling import GazeSampler
from gaze_active_sampling.scoring.labels import read_boxes, read_fixations
from gaze_active_sampling.scoring.measures import MAP_WIDTH, inside, near, nss, scoring_map
from gaze_active_sampling.signals import Pixel

from .clips import CLIPS, frames, print_table

SKIPPED = 25
SHAKE = 0.03  # of the width, each way, drawn anew for every frame
MOVERS = {'pets2009/s2l1': 265, 'cdnet/highway': 900, 'cdnet/fall': 0}  # frames in --dev
CROWDS = 'ucf_crowd/341-46', 'ucf_crowd/637-147', 'ucf_crowd/688-10'
FACES = 'find/011', 'find/012', 'find/021', 'find/022', 'find/023', 'find/025'
# Model-labelled: the first and last frame of each stretch with nobody in it.
EMPTY = (1, 59), (205, 226), (454, 501), (706, 743), (876, 919), (1209, 1233), (1368, 1390)

Mapper = Callable[[np.ndarray], np.ndarray]


def frame_difference() -> Mapper:
    """The absolute change of each pixel."""
    last = []

    def step(image: np.ndarray) -> np.ndarray:
        last.append(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY))
        del last[:-2]
        return cv2.absdiff(last[0], last[-1])

    return step


def mog2() -> Mapper:
    """OpenCV's background subtractor, with its defaults."""
    return cv2.createBackgroundSubtractorMOG2().apply


PEERS = {'frame difference': frame_difference, 'MOG2': mog2}


def peer_map(peer: Mapper, image: np.ndarray) -> np.ndarray:
    """A peer's map as it is scored."""
    size = image.shape[1::-1]
    small = MAP_WIDTH, round(MAP_WIDTH * size[1] / size[0])
    return scoring_map(peer(cv2.resize(image, small, interpolation=cv2.INTER_AREA)), size)


def _peak(peer: Mapper, image: np.ndarray) -> Pixel:
    x, y = cv2.minMaxLoc(peer_map(peer, image))[3]
    scale = image.shape[1] / MAP_WIDTH
    return (x + 0.5) * scale - 0.5, (y + 0.5) * scale - 0.5


def _samplers(seeds: int) -> list[tuple[str, GazeSampler]]:
    return [(p, GazeSampler(p, seed)) for p in ('default', 'paper') for seed in range(seeds)]


def mover_rows(clip: str, stop: int | None, shake: float, seeds: int) -> Iterator[list[object]]:
    """The share of labelled frames with the gaze near a mover, and inside one."""
    boxes, samplers = read_boxes(CLIPS / f'{clip}.boxes.csv'), _samplers(seeds)
    peers = {name: make() for name, make in PEERS.items()}
    random, hits = np.random.default_rng(0), defaultdict(list)
    for number, frame in enumerate(frames(clip, stop)):
        image, size = frame.image, frame.image.shape[1::-1]
        offset = random.uniform(-1, 1, 2) * shake * size[0]
        if shake:
            move = np.column_stack([np.eye(2), offset])
            image = cv2.warpAffine(image, move, size, borderMode=cv2.BORDER_REFLECT)
        gazes = [(name, s.process(replace(frame, image=image))) for name, s in samplers]
        points = [(name, (gaze.x, gaze.y)) for name, gaze in gazes]
        points += [(name, _peak(peer, image)) for name, peer in peers.items()]
        if number >= SKIPPED and number in boxes:
            for name, point in points:
                place, movers = np.subtract(point, offset), boxes[number]
                hits[name].append((near(place, movers, size)[0], inside(place, movers)[0]))
    shares = [np.mean(found, axis=0) for found in hits.values()]
    yield [f'{clip}{", shaken" if shake else ""}', *(f'{a:.2f} / {b:.2f}' for a, b in shares)]


def levy_row(
    clip: str, stop: int | None, seeds: int, spans: tuple[tuple[int, int], ...] = ()
) -> list[object]:
    """The share of frames in the Lévy regime, and the median disorder."""
    samplers, levy, disorder = _samplers(seeds), defaultdict(list), defaultdict(list)
    for number, frame in enumerate(frames(clip, stop)):
        for name, sampler in samplers:
            gaze = sampler.process(frame)
            if any(a <= number <= b for a, b in spans) if spans else number >= SKIPPED:
                levy[name].append(gaze.regime == 'levy')
                disorder[name].append(gaze.disorder)
    cells = (f'{np.mean(levy[name]):.2f} ({np.median(disorder[name]):.2f})' for name in levy)
    return [f'{clip}{", empty frames" if spans else ""}', *cells]


def face_rows(clips: tuple[str, ...]) -> Iterator[list[object]]:
    """NSS against human fixations, on every fifth frame."""
    means = []
    for clip in clips:
        fixations, scores = read_fixations(CLIPS / f'{clip}.gaze.csv'), []
        samplers = GazeSampler(faces=True), GazeSampler()
        peers = [make() for make in PEERS.values()]
        for number, frame in enumerate(frames(clip)):
            size = frame.image.shape[1::-1]
            priorities = [sampler.process(frame).priority for sampler in samplers]
            maps = [peer_map(peer, frame.image) for peer in peers]
            if number >= SKIPPED and number % 5 == 0 and number in fixations:
                maps[:0] = (scoring_map(priority, size) for priority in priorities)
                scores.append([nss(each, fixations[number], size) for each in maps])
        means.append(np.mean(scores, axis=0))
        yield [clip, *means[-1]]
    yield ['mean', *np.mean(means, axis=0)]


def main() -> None:
    """Print the tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--dev', action='store_true', help='only the footage that was tuned on')
    parser.add_argument('--seeds', type=int, default=5)
    parser.add_argument('--only', choices=('movers', 'regime', 'faces'))
    args = parser.parse_args()
    cv2.setNumThreads(1)
    stops = {clip: n if args.dev else None for clip, n in MOVERS.items() if n or not args.dev}
    if args.only in (None, 'movers'):
        print_table(
            ['Gaze near / inside a mover', '`default`', '`paper`', *PEERS],
            (
                row
                for shake in (0, SHAKE)
                for clip, stop in stops.items()
                for row in mover_rows(clip, stop, shake, args.seeds)
            ),
        )
    if args.only in (None, 'regime'):
        runs = [('pets2009/s2l1', stops['pets2009/s2l1'], ())]
        runs += [('intel/one_by_one', 502 if args.dev else None, EMPTY)]
        runs += [(clip, None, ()) for clip in CROWDS]
        print_table(
            ['Lévy share (median Δ)', '`default`', '`paper`'],
            (levy_row(clip, stop, args.seeds, spans) for clip, stop, spans in runs),
        )
    if args.only in (None, 'faces'):
        header = ['NSS of the priority map', 'with `faces`', 'without', *PEERS]
        print_table(header, face_rows(FACES[: 2 if args.dev else None]))


if __name__ == '__main__':
    main()
