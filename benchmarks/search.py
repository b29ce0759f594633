"""A virtual head that follows people and searches for events: `python -m benchmarks.search`.

Choose defaults on `--dev`: the first third of the clip, and other seeds.
"""

from __future__ import annotations

import argparse
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import cv2
import numpy as np

from gaze_active_sampling import Camera, GazeSampler
from gaze_active_sampling.control.parameters import LimitParameters
from gaze_active_sampling.scoring.labels import read_boxes
from gaze_active_sampling.signals import SECOND, Mode
from gaze_active_sampling.sim.loop import closed_loop
from gaze_active_sampling.sim.scene import Scene
from gaze_active_sampling.sim.scenes import RecordedScene
from gaze_active_sampling.sim.square import Square
from gaze_active_sampling.sim.virtual_head import VirtualHead, VirtualHeadParameters
from harness.events import DISTRACTORS, Events

from .clips import CLIPS, print_table
from .trackers import TRACKERS

ON_TARGET = math.radians(4)
FOV = math.radians(40)
LIMITS: dict[str, Any] = {'pan_limits': (-0.6, 0.6), 'tilt_limits': (-0.45, 0.45), 'max_speed': 3.0}
HEAD: dict[str, Any] = {'image_size': (320, 240), 'lens_fov': FOV, 'frame_rate': 10.0}
FAULTS: dict[str, dict[str, Any]] = {
    'late pictures': {'picture_age': 0.15},
    'dropped frames': {'drop_share': 0.15},
    'coarse, slow encoders': {'encoder_step': math.radians(0.4), 'encoder_period': 0.1},
    'backlash': {'backlash': math.radians(1)},
    'a slow motor': {'motor_strength': 0.35, 'motor_lag': 0.08},
    'no calibration': {'calibrated': False},
    'lens distortion': {'lens_distortion': -0.25},
    'blur': {'exposure_time': 0.02},
    'noise': {'sensor_noise': 6.0},
    'exposure changes': {'exposure_change': 0.3},
    'flicker': {'flicker': 0.1},
    'a turning base': {'base_swing': 0.25},
}
EVERY_FAULT = {name: value for fault in FAULTS.values() for name, value in fault.items()}


@dataclass(frozen=True)
class Scenario:
    """A scene in front of a head, and what is wrong with the head."""

    task: str  # 'people', 'events' or 'distracted'
    faults: Mapping[str, Any] = field(default_factory=dict)

    def scene(self, seed: int) -> Scene:
        """The PETS clip as a 90° picture, playing or frozen."""
        clip = CLIPS / 'pets2009' / 's2l1'
        pets = RecordedScene(f'{clip}.mp4', boxes=read_boxes(f'{clip}.boxes.csv'))
        if self.task == 'people':
            return pets
        distractor = list(DISTRACTORS)[seed % 3] if self.task == 'distracted' else None
        return Events(pets, (0.6, 0.45), seed, distractor=distractor)

    def head(self, seed: int) -> VirtualHead:
        """The head, in its scene."""
        params = VirtualHeadParameters(**HEAD | dict(self.faults))
        return VirtualHead(self.scene(seed), params, LimitParameters(**LIMITS), seed)

    def settings(self) -> dict[str, Any]:
        """All that the user says: the limits, and a field of view that is 15% off."""
        return LIMITS | {'horizontal_fov': 1.15 * FOV}


SCENARIOS = {
    'People': Scenario('people'),
    'People, pictures one frame late': Scenario('people', {'picture_age': 0.1}),
    'People, every fault': Scenario('people', EVERY_FAULT),
    'Events': Scenario('events'),
    'Events, every fault': Scenario('events', EVERY_FAULT),
    'Events beside a fan, screen or tree': Scenario('distracted'),
}


PRESETS = {f'`{name}`': partial(GazeSampler, name) for name in ('default', 'patrol')}
Steerer = Callable[..., Any]  # makes a sampler from its keywords, or is a tracker's class


def _steps(
    make: Steerer, scenario: Scenario, head: VirtualHead, seed: int, end: float
) -> Iterator[object]:
    if make not in TRACKERS.values():
        yield from closed_loop(head, make(seed=seed, drive=True, **scenario.settings()), end)
        return
    camera = head.camera or Camera.from_fov(320, 240, scenario.settings()['horizontal_fov'])
    tracker = make(camera, LimitParameters(**LIMITS))
    for stamp in range(0, round(end * SECOND), head.period):
        head.advance(stamp)
        if (image := head.picture()) is not None:
            if goal := tracker.step(image, head.joints()):
                head.command(goal, 0.0)
            yield goal


def run(make: Steerer, scenario: Scenario, seed: int, share: float = 1.0) -> tuple[float, float]:
    """The share of time on target, and the head's travel in rad/s."""
    head = scenario.head(seed)
    end = head.scene.duration * (share if scenario.task == 'people' else 1)
    errors, poses = [], []
    for _ in _steps(make, scenario, head, seed, end):
        poses.append(head.pose)
        if (error := head.error()) is not None:
            errors.append(error)
    travel = np.hypot(*np.diff(poses, axis=0).T).sum() / end
    return float(np.mean(np.less_equal(errors, ON_TARGET))), float(travel)


def time_to_find_a_face(seed: int, limit: float = 30.0) -> float:
    """Seconds until a head with the default limits rests on a portrait that starts out of view."""
    random = np.random.default_rng(seed)
    face = random.choice((-1, 1)) * random.uniform(0.5, 0.95), random.uniform(-0.45, 0.45)
    square = Square(seed, face)
    square.duration = 1.0  # loops before anything happens
    head = VirtualHead(square, VirtualHeadParameters(frame_rate=15.0), LimitParameters(), seed)
    for _, gaze in closed_loop(head, GazeSampler(seed=seed, faces=True, drive=True), limit):
        if gaze.mode is Mode.EYE_CONTACT and math.dist(head.pose, face) < ON_TARGET:
            return head.time
    return math.inf


def main() -> None:
    """Print the tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--dev', action='store_true', help='only the runs that were tuned on')
    parser.add_argument('--seeds', type=int, default=6)
    parser.add_argument('--only', choices=('ours', 'peers', 'faults', 'face'))
    args = parser.parse_args()
    cv2.setNumThreads(1)
    seeds = [100 * args.dev + seed for seed in range(args.seeds)]

    def cell(name: str, scenario: Scenario, seeds: list[int]) -> str:
        # Only the sampler, the events and the faults draw random numbers.
        if name in TRACKERS and scenario.task == 'people' and scenario.faults != EVERY_FAULT:
            seeds = seeds[:1]
        runs = [
            run((PRESETS | TRACKERS)[name], scenario, seed, 1 / 3 if args.dev else 1)
            for seed in seeds
        ]
        return '{:.2f} ({:.2f})'.format(*np.mean(runs, axis=0))

    if args.only in (None, 'ours', 'peers'):
        names = [*{'ours': PRESETS, 'peers': TRACKERS, None: PRESETS | TRACKERS}[args.only]]
        print_table(
            ['Share of time within 4° (travel, rad/s)', *names],
            ([title, *(cell(n, each, seeds) for n in names)] for title, each in SCENARIOS.items()),
        )
    if args.only in (None, 'faults'):
        print_table(
            ['One fault, two seeds', 'People', 'Events'],
            (
                [
                    title,
                    *(
                        cell('`default`', Scenario(t, fault), seeds[:2])
                        for t in ('people', 'events')
                    ),
                ]
                for title, fault in FAULTS.items()
            ),
        )
    if args.only in (None, 'face'):
        times = [time_to_find_a_face(seed) for seed in seeds]
        rows = [['A motionless face out of view', np.median(times), max(times)]]
        print_table(['Seconds to find', 'median', 'longest'], rows)


if __name__ == '__main__':
    main()
