"""`gaze sim`: the closed loop with a virtual head, and no ROS."""

from __future__ import annotations

import argparse
import math
from collections import Counter
from dataclasses import asdict

from ..errors import InputError
from .options import add_sampling_arguments
from .script import REQUESTS, Script

ON_TARGET = math.radians(4)
_LONGEST = 86_400  # s


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    add = parser.add_argument
    add(
        'input',
        nargs='?',
        help='a recording or a picture to look into (default: a generated scene)',
    )
    add_sampling_arguments(parser)
    add(
        '--duration',
        type=float,
        metavar='SECONDS',
        help="how long to run (default: the scene's length)",
    )
    add(
        '--at',
        nargs=2,
        action='append',
        default=[],
        metavar=('SECONDS', 'REQUEST'),
        help="direct the head, as in --at 5 'cue -0.8 0'. The requests are " + ', '.join(REQUESTS),
    )
    parser.epilog = "--set also takes the virtual head's parameters, as in --set picture_age=0.1"
    parser.epilog += '; scene_fov=6.28 reads the input as a 360° picture'


def run(args: argparse.Namespace) -> int:
    """Close the loop, and say how well the head kept to the scene's targets."""
    from ..report.results import writing_results
    from ..sampler import GazeSampler
    from ..settings import Settings
    from ..sim.loop import closed_loop
    from ..sim.scenes import RecordedScene, open_scene
    from ..sim.virtual_head import VirtualHead, VirtualHeadParameters
    from .console import Pass, warn
    from .session import describe, open_input, summarise

    if args.duration is not None and not 0 < args.duration <= _LONGEST:
        raise InputError(f'--duration must be above 0 and at most {_LONGEST}, not {args.duration}')
    if not args.input and (args.topic or args.fps):
        raise InputError('--topic and --fps describe an input, but none is given')
    script = Script(args.at)
    values = {name: value for name, value in args.set if name not in VirtualHeadParameters.specs()}
    settings = Settings.load(args.preset, values)
    hardware = VirtualHeadParameters.from_preset(args.preset, dict(args.set))
    description = describe(
        args, args.input or 'Generated scene', settings.values() | asdict(hardware)
    )
    recording = open_input(args, settings, description) if args.input else None
    scene = (
        RecordedScene(recording, hardware.scene_fov) if recording else open_scene(None, args.seed)
    )
    head = VirtualHead(scene, hardware, settings.limits, args.seed)
    sampler = GazeSampler(args.preset, args.seed, args.faces, drive=True, **values)
    duration = args.duration or scene.duration

    # Frames in each phase of the scene: all, in the Lévy regime, with a target, and on it.
    seen, levy, chances, hits = (Counter[str]() for _ in range(4))
    loop = Pass(closed_loop(head, sampler, duration), math.ceil(duration * 1e9 / head.period))
    with loop, writing_results(args.out, description, args.video) as results:
        for frame, gaze in loop:
            for refusal in script.run(sampler, head.time):
                description.notes.append(refusal)
                warn(refusal)
            results.add(frame.stamp // head.period, frame, [gaze])
            phase = scene.phase(head.time)
            seen[phase] += 1
            levy[phase] += gaze.regime == 'levy'
            if (error := head.error()) is not None:
                chances[phase] += 1
                hits[phase] += error <= ON_TARGET
        if reason := sampler.controller.hold_reason(frame.stamp):
            description.notes.append(f'the head ended up held: {reason}')
            warn(description.notes[-1])
        description.on_target = hits.total() / chances.total() if chances else None
        description.skipped = recording.skipped if recording else 0
        description.damage = str(loop.damage) if loop.damage else None

    for phase, count in seen.items() if chances else ():
        aim = f', on target {hits[phase] / chances[phase]:4.0%}' if chances[phase] else ''
        print(f'{phase:{max(map(len, seen))}}  Levy {levy[phase] / count:4.0%}{aim}')
    print(summarise(description, results.digest, args.out))
    loop.raise_damage()
    return 0
