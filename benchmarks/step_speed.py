"""`GazeSampler.step` against its peers, frame by frame: `python -m benchmarks.step_speed`.

The moving camera's peer is norfair's: `pip install -r benchmarks/speed-requirements.txt`.
"""

from __future__ import annotations

import argparse
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from typing import Any

import cv2
import numpy as np

from gaze_active_sampling import GazeSampler
from gaze_active_sampling.signals import SECOND, Frame
from gaze_active_sampling.sim.loop import closed_loop

from .clips import frames, print_table
from .peers import mog2, shrunk
from .search import LIMITS, Scenario
from .seeing import clips

VGA, FULL_HD = (640, 480), (1920, 1080)
RESTING = (
    *('pets2009/*', 'cdnet/highway', 'cdnet/fall', 'cdnet/canoe', 'intel/*', 'caviar/*'),
    *('find/*', 'halmstad/*', 'ucf_crowd/*', 'panorama/*'),
)
MOVING = 'davis/*', 'kitti/*', 'eth/*', 'still/*'
_BATCH = 10  # frames; the first batch is not timed

Peer = Callable[[np.ndarray], object]


def small_mog2() -> Peer:
    """MOG2 as it is scored: at 320 px, the shrinking included."""
    subtract = mog2()
    return lambda image: subtract(shrunk(image))


def motion_estimator() -> Peer:
    """norfair's, as Frigate's PTZ tracker sets it."""
    from norfair.camera_motion import MotionEstimator, TranslationTransformationGetter

    getter = TranslationTransformationGetter()
    return MotionEstimator(max_points=500, min_distance=20, transformations_getter=getter).update


def resized(clip: str, size: tuple[int, int], count: int) -> Iterator[Frame]:
    """A clip's first frames at another size."""
    return (replace(f, image=cv2.resize(f.image, size)) for f in frames(clip, count))


def moving_head(task: str) -> list[Frame]:
    """What a 640×480 head sees at 30 frames a second as it is steered."""
    head = Scenario(task, {'image_size': VGA, 'frame_rate': 30.0}).head(0)
    return [frame for frame, _ in closed_loop(head, GazeSampler(drive=True, **LIMITS), 6.0)]


def compare(stream: Iterable[Frame], peer: Peer, **options: Any) -> tuple[float, float, float]:
    """Mean CPU milliseconds a frame, ours and the peer's, and their ratio."""
    sampler, stream, batches = GazeSampler(**options), iter(stream), []
    # In turns, so that a change in the machine's load falls on both.
    while batch := list(islice(stream, _BATCH)):
        start = time.thread_time()
        for frame in batch:
            sampler.step(frame.image, frame.stamp / SECOND, frame.joints, frame.camera)
        middle = time.thread_time()
        for frame in batch:
            peer(frame.image)
        batches.append((middle - start, time.thread_time() - middle, len(batch)))
    ours, theirs, count = np.sum(batches[1:], axis=0).tolist()
    return 1e3 * ours / count, 1e3 * theirs / count, ours / theirs


def rows(
    patterns: tuple[str, ...], size: tuple[int, int], peer: Callable[[], Peer], count: int
) -> Iterator[list[object]]:
    """One row a clip, and their mean."""
    results = []
    for clip in clips(*patterns):
        results.append(compare(resized(clip, size, count), peer()))
        yield [f'`{clip}`', *results[-1]]
    if patterns is MOVING:
        results.append(compare(moving_head('people'), peer(), drive=True, **LIMITS))
        yield ['A steered head', *results[-1]]
    yield ['**Mean**', *np.mean(results, axis=0)]


CASES = {
    'resting': ('Resting camera, 640×480', 'MOG2 at 320 px', RESTING, VGA, small_mog2),
    'large': ('Resting camera, 1080p', 'MOG2 at 320 px', RESTING, FULL_HD, small_mog2),
    'moving': ('Moving camera, 640×480', 'norfair', MOVING, VGA, motion_estimator),
}


def main() -> None:
    """Print the tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--frames', type=int, default=150, help='of each clip')
    parser.add_argument('--only', choices=CASES)
    args = parser.parse_args()
    cv2.setNumThreads(1)
    for name, (title, peer, *case) in CASES.items():
        if args.only in (None, name):
            print_table([title, 'Ours, ms', f'{peer}, ms', 'Ratio'], rows(*case, args.frames))


if __name__ == '__main__':
    main()
