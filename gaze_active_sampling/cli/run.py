"""`gaze run`: a recording to a scanpath and a report."""

from __future__ import annotations

import argparse

from .options import add_sampling_arguments, whole_number


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.add_argument('input', help='a video, a folder of frames, or a ROS 2 or ROS 1 bag')
    add_sampling_arguments(parser)
    parser.add_argument(
        '--observers',
        type=whole_number(1, 200),
        metavar='N',
        help='sample N scanpaths, with the seeds from --seed up',
    )


def run(args: argparse.Namespace) -> int:
    """Sample every frame. A damaged input gives its results, and then the error."""
    from ..report.results import writing_results
    from ..sampler import GazeSampler
    from ..settings import Settings
    from .console import Pass, read_ahead
    from .session import describe, open_input, summarise

    values = dict(args.set)
    settings = Settings.load(args.preset, values)
    description = describe(args, args.input, settings.values())
    recording = open_input(args, settings, description)
    description.stretch = recording.stretch
    seeds = range(args.seed, args.seed + description.observers)
    samplers = [GazeSampler(args.preset, seed, args.faces, **values) for seed in seeds]
    with (
        Pass(read_ahead(recording.numbered()), recording.count) as frames,
        writing_results(args.out, description, args.video) as results,
    ):
        for number, frame in frames:
            results.add(number, frame, [sampler.process(frame) for sampler in samplers])
        description.skipped = recording.skipped
        description.damage = str(frames.damage) if frames.damage else None
    print(summarise(description, results.digest, args.out))
    frames.raise_damage()
    return 0
