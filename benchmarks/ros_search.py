"""The search scenarios through the four executables: `python -m benchmarks.ros_search`."""

from __future__ import annotations

import argparse
import math
import sys

import numpy as np

from gaze_active_sampling import msg
from gaze_active_sampling.nodes.support import arguments
from gaze_active_sampling.nodes.support.inputs import profile
from gaze_active_sampling.nodes.support.spinning import spin
from gaze_active_sampling.nodes.virtual_head import VirtualHeadNode
from harness.session import Session, parameter_arguments

from .clips import print_table
from .search import HEAD, ON_TARGET, SCENARIOS

_TITLES = 'People', 'People, every fault', 'Events'


def run(title: str, seed: int, lockstep: bool) -> tuple[float, float]:
    """The share of time on target, and the head's travel in rad/s."""
    scenario = SCENARIOS[title]
    duration = scenario.scene(seed).duration
    shared = scenario.settings() | {'seed': seed, 'lockstep': lockstep}
    own = (
        HEAD | dict(scenario.faults) | {'duration': duration, 'best_effort': bool(scenario.faults)}
    )
    with Session() as session:
        truths = session.record(msg.GroundTruth, 'ground_truth', profile(1000, kept=True))
        if not lockstep:
            session.start_stages(**shared)
            session.wait(lambda: session.node.count_publishers('gaze'))
        command = sys.executable, '-m', __spec__.name, '--head', title, '--seeds', str(seed)
        head = session.run(*command, '--ros-args', *parameter_arguments(shared | own))
        if lockstep:
            # The head waits for the stages, and the run could be over before discovery is.
            session.meet('virtual_head')
            session.start_stages(**shared)
        session.wait(lambda: head.poll() is not None, 10 * duration, 'the virtual head')
        if head.returncode:
            raise RuntimeError(head.output)
    errors = [truth.error for truth in truths if not math.isnan(truth.error)]
    travel = np.hypot(*np.diff([(truth.pan, truth.tilt) for truth in truths], axis=0).T).sum()
    return float(np.mean(np.less_equal(errors, ON_TARGET))), float(travel / duration)


def main() -> None:
    """Print the table, or be the virtual head for one run."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--seeds', type=int, default=1, help='in lock step')
    parser.add_argument('--live-seeds', type=int, default=1, help='in real time, 80 s each')
    parser.add_argument('--head', help=argparse.SUPPRESS)
    parser.add_argument('--ros-args', nargs=argparse.REMAINDER, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.head:
        arguments.init(sys.argv)
        spin(VirtualHeadNode(SCENARIOS[args.head].scene(args.seeds)))
        return

    def cell(title: str, seeds: int, lockstep: bool) -> str:
        runs = [run(title, seed, lockstep) for seed in range(seeds)]
        return '{:.2f} ({:.2f})'.format(*np.mean(runs, axis=0)) if runs else ''

    print_table(
        ['Share of time within 4° (travel, rad/s), four executables', 'Lock step', 'Real time'],
        ([t, cell(t, args.seeds, True), cell(t, args.live_seeds, False)] for t in _TITLES),
    )


if __name__ == '__main__':
    main()
