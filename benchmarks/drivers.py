"""How well each kind of driver follows walkers: `python -m benchmarks.drivers`."""

from __future__ import annotations

import argparse
import math
from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np

from gaze_active_sampling import GazeSampler
from gaze_active_sampling.control.parameters import LimitParameters
from gaze_active_sampling.signals import SECOND, Frame, Gaze
from gaze_active_sampling.sim.loop import closed_loop
from gaze_active_sampling.sim.virtual_head import VirtualHead, VirtualHeadParameters

from .clips import print_table
from .search import HEAD, LIMITS, ON_TARGET, Scenario

_PEOPLE = Scenario('people')
_SLOW = {'encoder_period': 1.0, 'picture_age': 0.3}
_ROUGH = {'encoder_step': math.radians(1), 'command_delay': 0.1, 'motor_lag': 0.1}

# Each head's driver, and how its virtual hardware behaves.
HEADS: dict[str, tuple[str, dict[str, Any]]] = {
    'A head without faults': ('joint_trajectory', {}),
    'A trajectory controller with its defaults, and a servo that lags and sags': (
        'joint_trajectory',
        {'trajectory_controller': True, 'motor_lag': 0.1, 'sag': 0.02},
    ),
    'An action, as on Stretch': ('follow_joint_trajectory', {}),
    'An action; joints at 1 Hz, pictures 0.3 s late': ('follow_joint_trajectory', _SLOW),
    'Velocities': ('velocity', {}),
    'Velocities; joints at 1 Hz, pictures 0.3 s late': ('velocity', _SLOW),
    'The same in whole degrees, answering 0.2 s late and 30% too fast': (
        'velocity',
        _SLOW | _ROUGH | {'velocity_gain': 1.3},
    ),
}


def _reported_once(head: VirtualHead, sampler: GazeSampler, end: float) -> Iterator[Gaze]:
    """The closed loop, for a driver that publishes each reading once, as axis_camera does."""
    every = max(round(head.params.encoder_period * head.params.frame_rate), 1)
    for count, stamp in enumerate(range(0, round(end * SECOND), head.period)):
        head.advance(stamp)
        joints = None if count % every else head.joints()
        if (image := head.picture()) is not None:
            gaze = sampler.process(Frame(image, stamp, joints, head.camera))
            if gaze.command:
                head.obey(gaze.command)
            yield gaze


def run(name: str, seed: int, share: float, repeats: bool) -> list[float]:
    """The shares of time on a walker and held, and how far the head passed a limit, in degrees."""
    driver, faults = HEADS[name]
    limits = LimitParameters(driver=driver, **LIMITS)
    head = VirtualHead(_PEOPLE.scene(seed), VirtualHeadParameters(**HEAD | faults), limits, seed)
    sampler = GazeSampler(seed=seed, drive=True, driver=driver, **_PEOPLE.settings())
    end = head.scene.duration * share
    repeating = (gaze for _, gaze in closed_loop(head, sampler, end))
    errors, held, poses = [], [], []
    for gaze in repeating if repeats else _reported_once(head, sampler, end):
        held.append(gaze.mode == 'holding')
        poses.append(head.pose)
        if (error := head.error()) is not None:
            errors.append(error)
    beyond = np.abs(poses) - (limits.pan_limits[1], limits.tilt_limits[1])
    on_target = np.mean(np.less_equal(errors, ON_TARGET))
    return [float(on_target), float(np.mean(held)), math.degrees(max(beyond.max(), 0))]


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--dev', action='store_true', help='only the first third of the clip')
    parser.add_argument('--seeds', type=int, default=3)
    parser.add_argument('--repeats', action='store_true', help='repeat each reading on every frame')
    args = parser.parse_args()
    cv2.setNumThreads(1)
    share = 1 / 3 if args.dev else 1.0

    def row(name: str) -> list[object]:
        runs = [run(name, seed, share, args.repeats) for seed in range(args.seeds)]
        return [name, *np.mean(runs, axis=0)[:2], np.max(runs, axis=0)[2]]

    print_table(['Head', 'On a walker', 'Held', 'Farthest past a limit, °'], map(row, HEADS))


if __name__ == '__main__':
    main()
