"""`GazeSampler.step` against OpenCV's MOG2, frame by frame: `python -m benchmarks.step_speed`."""

from __future__ import annotations

import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import cv2

from gaze_active_sampling import GazeSampler
from gaze_active_sampling.signals import Frame
from gaze_active_sampling.sim.loop import closed_loop

from .clips import frames, print_table
from .search import LIMITS, Scenario

_WARM_UP = 20
_BATCH = 20


def resized(clip: str, size: tuple[int, int], count: int) -> Iterator[Frame]:
    """A clip's first frames at another size."""
    return (replace(f, image=cv2.resize(f.image, size)) for f in frames(clip, count))


def moving_head(task: str) -> list[Frame]:
    """What a 640×480 head sees at 30 frames a second as it is steered."""
    head = Scenario(task, {'image_size': (640, 480), 'frame_rate': 30.0}).head(0)
    return [frame for frame, _ in closed_loop(head, GazeSampler(drive=True, **LIMITS), 10.0)]


def compare(stream: Iterable[Frame], **options: Any) -> tuple[float, float, float]:
    """Mean CPU milliseconds a frame, ours and MOG2's, and their ratio."""
    sampler, mog2 = GazeSampler(**options), cv2.createBackgroundSubtractorMOG2()
    ours = theirs = count = 0
    stream = iter(stream)
    # In turns, so that a change in the machine's load falls on both.
    while batch := [frame for _, frame in zip(range(_BATCH), stream, strict=False)]:
        start = time.thread_time()
        for frame in batch:
            sampler.step(frame.image, frame.stamp / 1e9, frame.joints, frame.camera)
        middle = time.thread_time()
        for frame in batch:
            mog2.apply(frame.image)
        count += len(batch)
        if count > _WARM_UP:
            ours, theirs = ours + middle - start, theirs + time.thread_time() - middle
    return 1e3 * ours / (count - _WARM_UP), 1e3 * theirs / (count - _WARM_UP), ours / theirs


def rows() -> Iterator[list[object]]:
    """One row a case."""
    vga = 640, 480
    for clip in 'pets2009/s2l1', 'cdnet/fall', 'ucf_crowd/688-10':
        yield [f'640×480, {clip}', *compare(resized(clip, vga, 300))]
    yield ['640×480, moving head', *compare(moving_head('people'), drive=True, **LIMITS)]
    for clip in 'pets2009/s2l1', 'find/022':
        yield [f'640×480, `faces`, {clip}', *compare(resized(clip, vga, 300), faces=True)]
    yield ['1080p', *compare(resized('pets2009/s2l1', (1920, 1080), 100))]
    yield ['4K', *compare(resized('pets2009/s2l1', (3840, 2160), 60))]
    yield ['192×144', *compare(frames('caviar/shop_corridor'))]


if __name__ == '__main__':
    cv2.setNumThreads(1)
    print_table(['One step', 'ms', 'MOG2, ms', 'Ratio'], rows())
