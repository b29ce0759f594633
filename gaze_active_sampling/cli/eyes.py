"""`gaze eyes`: the eye centres in images, as JSON or CSV."""

from __future__ import annotations

import argparse
import csv
import json
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError

if TYPE_CHECKING:
    from ..signals import Face


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declare the options."""
    add = parser.add_argument
    add('images', type=Path, nargs='+', metavar='IMAGE', help='image files, or folders of them')
    add('--model', default='default', help='default, hebbian or a model file')
    add('--format', choices=('json', 'csv'), default='json', help='what to print (default: json)')
    add('--csv', dest='format', action='store_const', const='csv', help='short for --format csv')
    add('--draw', type=Path, metavar='DIR', help='draw the saccades into DIR/NAME.eyes.png')


def run(args: argparse.Namespace) -> int:
    """Print every image's faces. An unreadable image is named, and the others are still done."""
    from ..files import spare_inputs
    from ..media.images import read_image
    from ..people.search import EyeSearch
    from ..report.faces import save_saccades

    search = EyeSearch(args.model)
    paths = [path for given in args.images for path in _images_in(given)]
    if args.draw:
        spare_inputs((args.draw / name for name in _drawing_names(paths)), paths)
    results = []
    for path, drawing in zip(paths, _drawing_names(paths), strict=True):
        try:
            image = read_image(path)
        except InputError as error:
            print(f'gaze: {error}', file=sys.stderr)
            continue
        sightings = search.trace(image)
        results.append((path, sightings.faces()))
        if args.draw:
            save_saccades(args.draw / drawing, image, sightings)
    if results:
        (_print_csv if args.format == 'csv' else _print_json)(results)
    return int(len(results) < len(paths))


def _images_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    from ..media.folder import IMAGE_SUFFIXES
    from ..media.source import files_in

    images = [file for file in files_in(path, IMAGE_SUFFIXES) if '.eyes.' not in file.name]
    if not images:
        raise InputError(f'{path} holds no images (such as .jpg or .png)')
    return images


def _drawing_names(paths: Sequence[Path]) -> Iterator[str]:
    """A name for each image's drawing; images of one name are numbered."""
    taken = set()
    for path in paths:
        stem, number = path.stem, 1
        while stem.lower() in taken:
            number += 1
            stem = f'{path.stem}-{number}'
        taken.add(stem.lower())
        yield f'{stem}.eyes.png'


def _rounded(face: Face) -> dict[str, Any]:
    return {
        'left': [round(value, 2) for value in face.left],
        'right': [round(value, 2) for value in face.right],
        'confidence': round(face.confidence, 3),
        'hidden': list(face.hidden),
    }


def _print_json(results: Sequence[tuple[Path, list[Face]]]) -> None:
    entries = ({'image': str(path), 'faces': list(map(_rounded, faces))} for path, faces in results)
    print('[\n' + ',\n'.join(f'  {json.dumps(entry)}' for entry in entries) + '\n]')


def _print_csv(results: Sequence[tuple[Path, list[Face]]]) -> None:
    from ..people.labels import COLUMNS

    writer = csv.writer(sys.stdout, lineterminator='\n')
    writer.writerow([*COLUMNS, 'confidence'])
    for path, faces in results:
        # A spreadsheet would run a name such as =1+1.jpg; ./ keeps it both text and a path.
        name = f'./{path}' if str(path)[0] in '=+-@\t\r' else str(path)
        for face in map(_rounded, faces):
            writer.writerow([name, *face['left'], *face['right'], face['confidence']])
