"""Eye search beside its peers: `python -m benchmarks.eyes`.

Run it in a venv made from benchmarks/eye-requirements.txt; peers that are not installed are
left out.
"""

from __future__ import annotations

import os
import subprocess
import sys
import time
from collections.abc import Iterable, Iterator
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np

from gaze_active_sampling import EyeSearch, GazeSampler
from gaze_active_sampling.people.accuracy import THRESHOLDS, nearest_error

from . import eye_peers, eye_scenes
from .clips import frames, print_table
from .eye_peers import Finder
from .eye_scenes import Sample

_BATCH = 50
_WITHIN = [f'e ≤ {threshold:.2f}, %' for threshold in THRESHOLDS]


def finders(faces: int = 1) -> dict[str, Finder]:
    """Both of our models, and the installed peers set up for so many faces."""
    found: dict[str, Finder] = {name: EyeSearch(name).find for name in ('default', 'hebbian')}
    if find_spec('mediapipe'):
        found['MediaPipe'] = eye_peers.mediapipe(faces)
    if find_spec('dlib'):
        found['dlib'] = eye_peers.dlib()
    return found


def compare(samples: Iterable[Sample], rivals: dict[str, Finder]) -> Iterator[list[object]]:
    """Each finder's accuracy, its images with an answer that is no labelled face, and its time."""
    errors: dict[str, list[float]] = {name: [] for name in rivals}
    strays, seconds = dict.fromkeys(rivals, 0), dict.fromkeys(rivals, 0.0)
    samples, count = iter(samples), 0
    # In turns, so that a change in the machine's load falls on all.
    while batch := list(islice(samples, _BATCH)):
        count += len(batch)
        for name, find in rivals.items():
            find(batch[0][0])
            start = time.process_time()  # MediaPipe works in threads of its own
            answers = [find(image) for image, _ in batch]
            seconds[name] += time.process_time() - start
            for faces, (_, truth) in zip(answers, batch, strict=True):
                mine = [nearest_error(faces, eyes) for eyes in truth]
                errors[name] += mine
                strays[name] += len(faces) > np.isfinite(mine).sum()
    for name in rivals:
        shares = [
            100 * np.mean(np.less_equal(errors[name], e)) if errors[name] else ''
            for e in THRESHOLDS
        ]
        ratio = seconds[name] / seconds['MediaPipe'] if 'MediaPipe' in rivals else ''
        yield [name, *shares, f'{strays[name]} of {count}', 1e3 * seconds[name] / count, ratio]


def streamed(clip: str) -> list[object]:
    """How many frames of a faceless clip get a face from the sampler, which follows faces."""
    sampler = GazeSampler(faces=True)
    seen = [bool(sampler.process(frame).faces) for frame in frames(clip)]
    return [clip, f'{sum(seen)} of {len(seen)}']


def by_size() -> Iterator[list[object]]:
    """The library's and the command's time for a scene with faces, at several sizes."""
    search = EyeSearch()
    scene, _ = next(sample for sample in eye_scenes.pasted() if len(sample[1]) == 2)
    for size in (160, 90), (640, 360), (1280, 720), (1920, 1080), (3840, 2160):
        image = cv2.resize(scene, size, interpolation=cv2.INTER_AREA)
        start = time.process_time()
        for _ in range(20):
            search.find(image)
        library = (time.process_time() - start) / 20
        with TemporaryDirectory() as folder:
            path = str(Path(folder, 'scene.jpg'))
            cv2.imwrite(path, image)
            before = sum(os.times()[2:4])
            command = [sys.executable, '-m', 'gaze_active_sampling.cli', 'eyes', path]
            subprocess.run(command, check=True, capture_output=True)
        yield ['{}×{}'.format(*size), 1e3 * library, sum(os.times()[2:4]) - before]


def main() -> None:
    """Print every table."""
    cv2.setNumThreads(1)
    header = [*_WITHIN, 'Images with a false face', 'CPU ms', 'Over MediaPipe']
    rivals = finders()
    print_table(['BioID', *header], compare(eye_scenes.bioid(), rivals))
    print_table(['Canada, shifted and scaled', *header], compare(eye_scenes.canada(), rivals))
    print_table(['Faces pasted in 720p', *header], compare(eye_scenes.pasted(), finders(faces=5)))
    faceless = ((frame.image, []) for clip in eye_scenes.FACELESS for frame in frames(clip))
    print_table(['Faceless footage', *header], compare(faceless, rivals))
    print_table(['As a stream', 'Frames with a false face'], map(streamed, eye_scenes.FACELESS))
    print_table(['Two faces in', '`find`, CPU ms', '`gaze eyes`, CPU s'], by_size())


if __name__ == '__main__':
    main()
