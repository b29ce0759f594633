"""Options that several subcommands share."""

from __future__ import annotations

import argparse
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any


def whole_number(low: int, high: int) -> Callable[[str], int]:
    """An argument type for a whole number within limits."""

    def convert(text: str) -> int:
        with suppress(ValueError):
            if low <= int(text) <= high:
                return int(text)
        raise argparse.ArgumentTypeError(f'must be a whole number from {low} to {high}, not {text}')

    return convert


def assignment(text: str) -> tuple[str, Any]:
    """The name and value in NAME=VALUE. A list is written a,b or [a, b]."""
    name, equals, value = (part.strip() for part in text.partition('='))
    if not (name and equals):
        raise argparse.ArgumentTypeError(f'must be NAME=VALUE, not {text!r}')
    if name == 'eye_model':  # a path, whatever it looks like
        return name, value.strip('\'"')
    if ',' in value or value.startswith('['):
        items = value.strip('[] ')
        return name, [_scalar(item.strip()) for item in items.split(',')] if items else []
    return name, _scalar(value)


def _scalar(text: str) -> Any:
    for kind in int, float:
        with suppress(ValueError):
            return kind(text)
    return {'true': True, 'false': False}.get(text.lower(), text.strip('\'"'))


def add_sampling_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of `gaze run` and `gaze sim`."""
    add = parser.add_argument
    add('--out', type=Path, required=True, metavar='DIR', help='folder for the results')
    add(
        '--preset',
        default='default',
        help='default, patrol to search briskly, or paper for the procedure as published',
    )
    add(
        '--seed',
        type=whole_number(0, 2**31 - 1),
        default=0,
        metavar='N',
        help='the same seed gives the same path (default: 0)',
    )
    add('--faces', action='store_true', help='look for people, and meet their eyes')
    add('--topic', help='image topic, for a bag that has several cameras')
    add_fps_argument(parser)
    add('--video', action='store_true', help='also write overlay.mp4')
    add(
        '--set',
        type=assignment,
        action='append',
        default=[],
        metavar='NAME=VALUE',
        help='change a parameter, as in --set eye_model=mine.npz --set joint_names=yaw,pitch',
    )


def add_fps_argument(parser: argparse.ArgumentParser) -> None:
    """The rate of a folder of frames."""
    parser.add_argument('--fps', type=float, help='frame rate of a folder of frames (default: 30)')
