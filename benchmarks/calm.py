"""How calmly the head moves: `python -m benchmarks.calm`."""

from __future__ import annotations

import argparse
import math

import cv2
import numpy as np

from gaze_active_sampling import GazeSampler
from gaze_active_sampling.control.parameters import LimitParameters
from gaze_active_sampling.sim.loop import closed_loop
from gaze_active_sampling.sim.square import Square
from gaze_active_sampling.sim.virtual_head import VirtualHead, VirtualHeadParameters
from harness.motion_measures import AT_REST, longest_unseen, reversals, rms_jerk, speeds

from .clips import print_table
from .search import ON_TARGET, Scenario

_SETTLED, _END = 20, 140  # s


def empty_room(preset: str, seed: int, rate: int = 15) -> tuple[float, float, float]:
    """The share of time at rest, the mean speed in °/s, and the longest that a place is unseen."""
    scene = Square(seed)
    scene.duration = 1.0  # loops before anything happens
    params = VirtualHeadParameters(image_size=(320, 240), frame_rate=rate)
    head = VirtualHead(scene, params, LimitParameters(), seed)
    loop = closed_loop(head, GazeSampler(preset, seed, drive=True), _END)
    poses = np.array([head.pose for _ in loop])[_SETTLED * rate :]
    speed = speeds(poses, rate)
    unseen = longest_unseen(poses, rate, head.camera, (1.0, 0.5))
    return np.mean(speed < AT_REST), math.degrees(speed.mean()), unseen


def following(preset: str, seed: int, rate: int = 30) -> tuple[float, float, float]:
    """Among the PETS walkers: the share of time on one, RMS jerk, and tilt reversals a second."""
    scenario = Scenario('people', {'frame_rate': rate})
    head, sampler = (
        scenario.head(seed),
        GazeSampler(preset, seed, drive=True, **scenario.settings()),
    )
    duration = head.scene.duration
    rows = [(*head.pose, head.error() or 0) for _ in closed_loop(head, sampler, duration)]
    poses, errors = np.hsplit(np.array(rows), [2])
    return np.mean(errors <= ON_TARGET), rms_jerk(poses, rate), reversals(poses[:, 1]) / duration


def main() -> None:
    """Print the tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--seeds', type=int, default=3)
    seeds = range(parser.parse_args().seeds)
    cv2.setNumThreads(1)
    for header, measure in (
        (['An empty room', 'At rest', 'Mean speed, °/s', 'Longest unseen, s'], empty_room),
        (['Following walkers', 'On one', 'RMS jerk, rad/s³', 'Tilt reversals a second'], following),
    ):
        print_table(
            header,
            (
                [f'`{preset}`', *np.mean([measure(preset, seed) for seed in seeds], axis=0)]
                for preset in ('default', 'patrol')
            ),
        )


if __name__ == '__main__':
    main()
