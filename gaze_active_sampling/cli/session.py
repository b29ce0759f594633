"""What `gaze run` and `gaze sim` share: the description of a run, its input and its summary."""

from __future__ import annotations

import argparse
import json
import shlex
from pathlib import Path
from typing import Any

from ..media.recording import open_recording
from ..media.source import Recording
from ..report.digest import Digest
from ..report.page import clock
from ..report.results import Run
from ..settings import Settings
from .console import warn


def describe(args: argparse.Namespace, title: str, parameters: dict[str, Any]) -> Run:
    """The description of a run of `gaze run` or `gaze sim` that is about to start."""
    words = ['gaze', args.command]
    if args.input:
        words.append(f'./{args.input}' if args.input.startswith('-') else args.input)
    for option in (
        'out',
        'preset',
        'seed',
        'topic',
        'observers',
        'fps',
        'duration',
        'faces',
        'video',
    ):
        value = getattr(args, option, None)
        if value is True:
            words.append(f'--{option}')
        elif value is not None and value is not False:
            dashed = str(value).startswith('-')  # as a word of its own it would be an option
            words += [f'--{option}={value}'] if dashed else [f'--{option}', str(value)]
    for request in getattr(args, 'at', ()):
        words += ['--at', *request]
    changed = list(dict(args.set))
    if 'eye_model' in changed and not args.faces:
        warn('eye_model has no effect without --faces')
    for name in changed:
        value = json.dumps(parameters[name], separators=(',', ':'), ensure_ascii=False)
        words += ['--set', f'{name}={value}']
    return Run(
        command=shlex.join(words),
        input=title,
        topic=args.topic,
        preset=args.preset,
        seed=args.seed,
        observers=getattr(args, 'observers', None) or 1,
        faces=args.faces,
        parameters=parameters,
        changed=changed,
    )


def open_input(args: argparse.Namespace, settings: Settings, run: Run) -> Recording:
    """The recording that `args` name. Its warnings go to the terminal and into the report."""

    def note(text: str) -> None:
        if text not in run.notes:
            run.notes.append(text)
            warn(text)

    recording = open_recording(
        args.input, args.topic, joints=settings.joints, fps=args.fps, warn=note
    )
    run.topic = recording.topic
    return recording


def summarise(run: Run, digest: Digest, folder: Path) -> str:
    """A few lines for the terminal."""
    skipped = f', {run.skipped} skipped' if run.skipped else ''
    report = str(folder / 'report.html').encode(errors='replace').decode()
    return (
        f'{digest.frames} frames{skipped}, {clock(digest.duration)}: {digest.shifts.seen} shifts, '
        f'{digest.levy_share:.0%} of the time in the Levy regime\nReport: {report}'
    )
