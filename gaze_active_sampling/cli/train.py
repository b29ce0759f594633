"""`gaze train`: an eye model from labelled images."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import cast

from ..errors import InputError
from .options import whole_number

_TUNING_STEPS = 500
_FULL_STEPS = 30_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    add = parser.add_argument
    add(
        'labels',
        type=Path,
        nargs='+',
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
        choices=('default', 'hebbian'),
        default='default',
        help="default needs PyTorch; hebbian is the paper's network",
    )
    add(
        '--seed',
        type=whole_number(0, 2**31 - 1),
        default=0,
        metavar='N',
        help='the same seed gives the same model (default: 0)',
    )
    add = parser.add_argument_group('for the default kind').add_argument
    add(
        '--from-scratch',
        action='store_true',
        help='start from random weights, not from the shipped model; needs thousands of faces',
    )
    add(
        '--steps',
        type=whole_number(1, 10**6),
        metavar='N',
        help=f'for each network (default: {_TUNING_STEPS}, or {_FULL_STEPS} from scratch)',
    )
    add(
        '--backgrounds',
        type=Path,
        nargs='+',
        default=[],
        metavar='INPUT',
        help='videos, folders or bags without faces, to learn what is not one',
    )


def run(args: argparse.Namespace) -> int:
    """Train, save, and print the accuracy on the labels that were held out."""
    from ..files import replacing
    from ..people.accuracy import THRESHOLDS, score
    from ..people.cascade import Cascade
    from ..people.labels import read_labels
    from ..people.model_file import Model, load_model, save_model
    from ..people.search import EyeSearch
    from ..people.training.models import split, train_default, train_hebbian

    if args.out.suffix.lower() != '.npz':
        raise InputError(f'--out must name a .npz file, not {args.out}')
    if args.kind == 'hebbian' and (args.steps or args.backgrounds):
        raise InputError('--steps and --backgrounds are only for --kind default')
    labels = [label for path in args.labels for label in read_labels(path)]
    trained, held_out = split(labels)
    for label in held_out:  # a bad image should not wait until the training is over
        label.read()

    with replacing(args.out) as draft:  # entered first, to fail now if it cannot be written
        model: Model
        if args.kind == 'hebbian':
            model = train_hebbian(trained, args.seed)
        else:
            start = None if args.from_scratch else cast(Cascade, load_model('default'))
            steps = args.steps or (_TUNING_STEPS if start else _FULL_STEPS)
            model = train_default(trained, args.backgrounds, steps, args.seed, start)
        save_model(model, draft)
    print(f'Wrote {args.out}, trained on {len(trained)} faces.')
    if held_out:
        scores = score(EyeSearch(args.out), held_out)
        shares = ' / '.join(f'{scores[f"within_{e:.2f}_percent"]:.1f}' for e in THRESHOLDS)
        limits = ' / '.join(f'{e:.2f}' for e in THRESHOLDS)
        print(f'Of {len(held_out)} faces held out, {shares}% are within {limits} eye distances.')
    return 0
