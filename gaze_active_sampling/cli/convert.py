"""`gaze convert`: a video or a folder of frames to an MCAP bag."""

from __future__ import annotations

import argparse
from pathlib import Path

from .options import add_fps_argument


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    add = parser.add_argument
    add('input', help='a video or a folder of frames')
    add('--out', type=Path, required=True, metavar='BAG', help='a new bag folder, or a .mcap file')
    add('--topic', default='/image_raw', help='topic to write (default: /image_raw)')
    add(
        '--jpeg',
        action='store_true',
        help='write CompressedImage on TOPIC/compressed: far smaller, but lossy',
    )
    add_fps_argument(parser)


def run(args: argparse.Namespace) -> int:
    """Write the bag. A damaged input gives the frames before the damage, and then the error."""
    from ..errors import InputError
    from ..media.bag_writer import writing_bag
    from ..media.recording import open_recording
    from .console import Pass, read_ahead, warn

    recording = open_recording(args.input, fps=args.fps, warn=warn)
    if recording.topic:
        raise InputError(f'{args.input} is a bag already: give a video or a folder of frames')
    with (
        writing_bag(args.out, args.topic, args.jpeg) as bag,
        Pass(read_ahead(iter(recording)), recording.count) as frames,
    ):
        for frame in frames:
            bag.add(frame)
    skipped = f', {recording.skipped} skipped' if recording.skipped else ''
    print(f'{bag.count} frames on {bag.topic}{skipped}')
    frames.raise_damage()
    return 0
