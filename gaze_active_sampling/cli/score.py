"""`gaze score`: a run against labels, or an eye model against labelled images."""

from __future__ import annotations

import argparse
import json
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..errors import InputError
from .options import whole_number

_HEADINGS = {
    'gaze_score': 'gaze score',
    'nss': 'NSS',
    'auc': 'AUC',
    'shift_median': 'median shift px',
    'shift_90th': '90th percentile',
    'shift_ks': 'KS from people',
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    parser.add_argument(
        'source',
        type=Path,
        metavar='RUN|LABELS.csv',
        help="a run's --out folder, or labelled images: image,left_x,left_y,right_x,right_y",
    )
    add = parser.add_mutually_exclusive_group().add_argument
    add(
        '--fixations',
        type=Path,
        metavar='CSV',
        help='score a run on human gaze: frame,observer,x,y',
    )
    add('--boxes', type=Path, metavar='CSV', help='score a run on targets: frame,x,y,w,h')
    add = parser.add_argument
    add(
        '--skip',
        type=whole_number(0, 10**9),
        default=0,
        metavar='N',
        help='leave out the first N frames',
    )
    add('--model', default='default', help='for labelled images: default, hebbian or a model file')
    add('--json', action='store_true', help='print JSON instead of a table')


def run(args: argparse.Namespace) -> int:
    """Print the scores."""
    if args.fixations or args.boxes:
        scores = _score_run(args)
        text = _table(scores['frames'], scores['rows'])
    elif args.source.is_dir() or args.source.name == 'scanpath.csv':
        raise InputError(f'say what to score {args.source} on: --fixations CSV or --boxes CSV')
    else:
        from ..people.accuracy import score_labels

        scores = score_labels(args.source, args.model)
        text = '\n'.join(f'{name:20} {value:.5g}' for name, value in scores.items())
    print(json.dumps(scores, indent=2) if args.json else text)
    return 0


def _score_run(args: argparse.Namespace) -> dict[str, Any]:
    from ..scoring import run_files
    from ..scoring.labels import read_boxes, read_tracks
    from ..scoring.scores import score_boxes, score_fixations

    folder = args.source.parent if args.source.name == run_files.SCANPATH else args.source
    size = run_files.read_size(folder)
    tracks = [
        {frame: point for frame, point in track.items() if frame >= args.skip}
        for track in read_tracks(folder / run_files.SCANPATH)
    ]
    if args.boxes:
        return asdict(score_boxes(tracks, read_boxes(args.boxes), size))
    people = read_tracks(args.fixations)
    return asdict(score_fixations(tracks, run_files.read_maps(folder), people, size))


def _table(frames: int, rows: Mapping[str, Mapping[str, float | None]]) -> str:
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    lines = [[f'{frames} frames', *(_HEADINGS.get(column, column) for column in columns)]]
    for name, row in rows.items():
        lines.append([name, *(_cell(row.get(column)) for column in columns)])
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    return '\n'.join(
        '  '.join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in lines
    )


def _cell(value: float | None) -> str:
    return '-' if value is None else f'{value:.3f}' if abs(value) < 20 else f'{value:.1f}'
