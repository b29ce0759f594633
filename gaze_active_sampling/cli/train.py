"""`gaze train`: an eye model or a head finder from labelled images."""

from __future__ import annotations

import argparse
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import InputError
from .options import whole_number

if TYPE_CHECKING:
    from ..people.boxes import Boxes
    from ..people.labels import Label
    from ..people.model_file import Models

_TUNING_STEPS = 500
_FULL_STEPS = 30_000
_FOR_HEADS = 'heads', 'faces', 'classes', 'poses', 'hold_out'


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    add = parser.add_argument
    add(
        'labels',
        type=Path,
        nargs='*',
        metavar='LABELS.csv',
        help='columns image,left_x,left_y,right_x,right_y; a row for each face',
    )
    add(
        '--out',
        type=Path,
        default=Path('eye_model.npz'),
        metavar='FILE',
        help='the model to write (default: eye_model.npz)',
    )
    add(
        '--kind',
        choices=('default', 'hebbian', 'heads'),
        default='default',
        help="the default eye model, the paper's network, or the head finder; all but hebbian "
        'need PyTorch',
    )
    add(
        '--seed',
        type=whole_number(0, 2**31 - 1),
        default=0,
        metavar='N',
        help='the same seed gives the same model (default: 0)',
    )
    add(
        '--start',
        metavar='FILE',
        help='a model to start from, not the shipped one; the part of it that is not trained, its '
        'eye model or its head finder, is copied',
    )
    _add_descent_arguments(parser)
    _add_head_arguments(parser)


def _add_descent_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group('for the kinds default and heads')
    add = group.add_mutually_exclusive_group().add_argument
    add(
        '--from-scratch',
        action='store_true',
        help='start from random weights; needs thousands of faces or heads',
    )
    add(
        '--resume',
        action='store_true',
        help='go on training at ten times the learning rate of tuning; needs thousands too',
    )
    group.add_argument(
        '--steps',
        type=whole_number(1, 10**6),
        metavar='N',
        help=f'for each network (default: {_TUNING_STEPS} for tuning, else {_FULL_STEPS})',
    )
    group.add_argument(
        '--backgrounds',
        type=Path,
        nargs='+',
        default=[],
        metavar='INPUT',
        help='videos, folders or bags without faces or heads, to learn what is not one',
    )


def _add_head_arguments(parser: argparse.ArgumentParser) -> None:
    about = "A SET is a folder in YOLO's layout, or a CSV file with the columns image,x,y,w,h."
    add = parser.add_argument_group('for the kind heads', about).add_argument
    for name, meaning in (
        ('--heads', 'pictures in which every head has a box'),
        ('--faces', 'pictures with boxes about faces'),
    ):
        add(name, type=Path, nargs='+', default=[], metavar='SET', help=meaning)
    add(
        '--classes',
        type=whole_number(0, 10**6),
        nargs='+',
        default=[],
        metavar='N',
        help='the YOLO classes of --heads that are heads (default: all)',
    )
    add(
        '--poses',
        action='store_true',
        help='the CSV files of --faces have the columns pan and tilt: degrees by which a face is '
        "turned to the picture's left, and up",
    )
    add(
        '--hold-out',
        nargs='+',
        default=[],
        metavar='PERSON',
        help="leave out the pictures of these values of a SET's column person",
    )


def run(args: argparse.Namespace) -> int:
    """Train, save, and print the accuracy on the labelled eyes that were held out."""
    from ..files import replacing, spare_inputs
    from ..people.boxes import read_boxes
    from ..people.labels import read_labels
    from ..people.model_file import Models, load_models, save_models
    from ..people.training.models import split

    _check(args)
    trained, held_out = split([label for path in args.labels for label in read_labels(path)])
    heads = [one for path in args.heads for one in read_boxes(path, args.classes, args.hold_out)]
    faces = [one for path in args.faces for one in read_boxes(path, (), args.hold_out, args.poses)]
    start = load_models(args.start) if args.start else Models()
    inputs = [*args.labels, *args.heads, *args.faces, *args.backgrounds]
    spare_inputs([args.out], [*inputs, args.start] if args.start else inputs)
    for label in held_out:  # a bad image should not wait until the training is over
        label.read()

    with replacing(args.out) as draft:  # entered first, to fail now if it cannot be written
        save_models(_train(args, start, trained, heads, faces), draft)
    if args.kind == 'heads':
        count = len(trained) + sum(len(boxes.given) for boxes in heads + faces)
        print(f'Wrote {args.out}, trained on {count} heads.')
    else:
        print(f'Wrote {args.out}, trained on {len(trained)} faces.')
        _validate(args.out, held_out)
    return 0


def _check(args: argparse.Namespace) -> None:
    if args.out.suffix.lower() != '.npz':
        raise InputError(f'--out must name a .npz file, not {args.out}')
    if args.kind == 'hebbian' and (args.steps or args.backgrounds or args.resume):
        raise InputError('--steps, --resume and --backgrounds are only for --kind default or heads')
    if args.kind != 'heads' and any(getattr(args, name) for name in _FOR_HEADS):
        options = ', '.join('--' + name.replace('_', '-') for name in _FOR_HEADS)
        raise InputError(f'{options} are only for --kind heads')
    if not (args.labels or args.heads or args.faces):
        others = ', --heads or --faces' if args.kind == 'heads' else ''
        raise InputError(f'there is nothing to learn from: give LABELS.csv{others}')


def _train(
    args: argparse.Namespace,
    start: Models,
    labels: list[Label],
    heads: list[Boxes],
    faces: list[Boxes],
) -> Models:
    from ..people.cascade import Cascade
    from ..people.model_file import shipped_eyes, shipped_heads
    from ..people.training.models import train_default, train_heads, train_hebbian
    from ..people.training.plan import FULL_RATE, RESUMING_RATE, TUNING_RATE, Plan

    if args.kind == 'hebbian':
        return replace(start, eyes=train_hebbian(labels, args.seed))
    rate = FULL_RATE if args.from_scratch else RESUMING_RATE if args.resume else TUNING_RATE
    steps = args.steps or (_TUNING_STEPS if rate == TUNING_RATE else _FULL_STEPS)
    plan = Plan(steps, rate, args.seed)
    if args.kind == 'heads':
        finder = None if args.from_scratch else start.heads or shipped_heads()
        finder = train_heads(heads, faces, labels, args.backgrounds, plan, finder)
        return replace(start, heads=finder)
    eyes = None if args.from_scratch else start.eyes or shipped_eyes()
    if eyes is not None and not isinstance(eyes, Cascade):
        raise InputError(
            f'{args.start} is of the kind {eyes.kind}, which cannot be trained further'
        )
    return replace(start, eyes=train_default(labels, args.backgrounds, plan, eyes))


def _validate(model: Path, held_out: list[Label]) -> None:
    from ..people.accuracy import THRESHOLDS, score
    from ..people.search import EyeSearch

    if held_out:
        scores = score(EyeSearch(model), held_out)
        shares = ' / '.join(f'{scores[f"within_{e:.2f}_percent"]:.1f}' for e in THRESHOLDS)
        limits = ' / '.join(f'{e:.2f}' for e in THRESHOLDS)
        print(f'Of {len(held_out)} faces held out, {shares}% are within {limits} eye distances.')
