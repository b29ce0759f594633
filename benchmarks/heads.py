"""The head finder and the tracker beside YuNet: `python -m benchmarks.heads [TABLE...]`.

The environment names what is not in ../shared/data; a table that lacks something is left out.
HARD_HAT is the folder `test` of Hard Hat Workers, FACE_MASKS the folder `data` of Face Mask
Detection, and YUNET is YuNet's ONNX file, which needs OpenCV 4.14 or newer.
"""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterator
from itertools import islice

import cv2
import numpy as np

from gaze_active_sampling import EyeSearch, GazeSampler
from gaze_active_sampling.media.images import read_image
from gaze_active_sampling.media.tables import read_table
from gaze_active_sampling.people.boxes import read_boxes

from .clips import frames, print_table
from .eye_scenes import FACES
from .heads_scenes import HELD_OUT, turning_beside_a_walker

Finder = Callable[[np.ndarray], np.ndarray]  # a BGR picture to rows of centre x, y and width
Rows = Iterator[list[object]]

_VGA = 640, 480
_EMPTY = 'cdnet/highway', 'cdnet/fall', 'intel/cars', 'still/kitchen'
_TIMED = 'find/021', 'find/022', 'intel/one_by_one', 'eth/sunnyday', 'cdnet/highway'


def finders() -> dict[str, Finder]:
    """Ours, with the eye search on each head, and YuNet if it is there."""
    search = EyeSearch()

    def ours(image: np.ndarray) -> np.ndarray:
        rows = [(head.centre.real, head.centre.imag, head.width) for head in search.heads(image)]
        return np.reshape(rows, (-1, 3))

    if not (path := os.environ.get('YUNET')):
        return {'Ours': ours}
    detector = cv2.FaceDetectorYN.create(path, '', _VGA, 0.6)

    def yunet(image: np.ndarray) -> np.ndarray:
        if tuple(detector.getInputSize()) != image.shape[1::-1]:
            detector.setInputSize(image.shape[1::-1])
        found = detector.detect(image)[1]
        x, y, width, height = np.empty((4, 0)) if found is None else found[:, :4].T
        return np.column_stack([x + width / 2, y + height / 2, width])

    return {'Ours': ours, 'YuNet': yunet}


def matched(found: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    """Which boxes (centre and sides) get an answer of their own.

    Either's centre must lie within the other, and their widths be within a factor of three.
    """
    taken = np.zeros(len(boxes), bool)
    for x, y, width in found:
        away = (np.abs(boxes[:, :2] - (x, y)) / np.maximum(boxes[:, 2:], width)).max(axis=1)
        away[taken | (np.abs(np.log(boxes[:, 2] / width)) > np.log(3))] = np.inf
        if away.min(initial=np.inf) < 0.5:
            taken[away.argmin()] = True
    return taken


def pointing() -> Rows:
    """The share of heads found, by pose, of the people who were not trained on."""
    columns = 'x', 'y', 'w', 'h', 'pan', 'tilt'
    table = read_table(FACES / 'pointing/heads.csv', ('image', 'person', *columns))
    rows = [row for row in table if row.text('person') in HELD_OUT]
    x, y, width, height, pan, tilt = np.array([list(map(row.number, columns)) for row in rows]).T
    boxes = np.column_stack([x + width / 2, y + height / 2, width, height])
    pan, tilt = np.abs(pan), np.abs(tilt)
    poses = pan >= 0, pan <= 30, (pan > 30) & (pan <= 60), pan > 60, tilt >= 60
    images = [_colour(read_image(FACES / 'pointing' / row.text('image'))) for row in rows]
    search = EyeSearch()
    hits = {
        name: [matched(find(image), box[None])[0] for image, box in zip(images, boxes, strict=True)]
        for name, find in finders().items()
    }
    hits['Ours, with eyes'] = [any(head.face for head in search.heads(image)) for image in images]
    for name, found in hits.items():
        yield [name, *(f'{np.mean(found, where=pose):.3f}' for pose in poses)]


def hard_hat() -> Rows:
    """The share of heads found, by width, and the answers that are no labelled head."""
    if not (folder := os.environ.get('HARD_HAT')):
        return
    for name, find in finders().items():
        widths, hits, false = [], [], []
        for labelled in read_boxes(folder, classes=(0, 1)):
            image = _colour(read_image(labelled.path))
            boxes, found = labelled.pixels(*image.shape[1::-1]), find(image)
            hits.append(matched(found, boxes))
            widths.append(boxes[:, 2])
            false.append(len(found) - hits[-1].sum())
        hit, width = np.concatenate(hits), np.concatenate(widths)
        sizes = (32, np.inf), (0, 20), (20, 32), (32, 64), (64, np.inf)
        shares = [hit[(width >= low) & (width < high)].mean() for low, high in sizes]
        yield [name, *(f'{value:.3f}' for value in (*shares, np.mean(false)))]


def masks() -> Rows:
    """The share of real faces, from 48 px wide, with eyes found in the upper part of their box."""
    if not (folder := os.environ.get('FACE_MASKS')):
        return
    search = EyeSearch()
    for name, kind in ('With a mask', 1), ('Without', 0):
        hits = []
        for labelled in read_boxes(folder, classes=(kind,)):
            image = read_image(labelled.path)
            boxes = labelled.pixels(*image.shape[1::-1])
            if len(boxes := boxes[boxes[:, 2] >= 48]):
                eyes = np.reshape([(f.left, f.right) for f in search.find(image)], (-1, 2, 2))
                places = ((eyes - box[:2]) / box[2:] + (0, 0.25) for box in boxes)
                hits += [(np.abs(place) < (0.55, 0.35)).all(axis=(1, 2)).any() for place in places]
        yield [name, len(hits), np.mean(hits)]


def empty() -> Rows:
    """The frames in which the sampler reports a person, on footage without any."""
    for clip in _EMPTY:
        sampler = GazeSampler(faces=True)
        seen = [bool(sampler.process(frame).people) for frame in frames(clip)]
        yield [clip, f'{sum(seen)} of {len(seen)}']


def identity() -> Rows:
    """How often someone who turns to each profile, as a walker passes, has their first id."""
    for person in HELD_OUT:
        for in_front in False, True:
            sampler, ids = GazeSampler(faces=True), []
            for seconds, image, (x, y) in turning_beside_a_walker(person, in_front):
                people = sampler.step(image, seconds).people
                ids.append({p.id for p in people if np.hypot(p.x - x, p.y - y) < 0.7 * p.size})
            first = min(next(filter(None, ids), {0}))
            side = 'in front' if in_front else 'behind'
            yield [person, side, f'{np.mean([first in near for near in ids]):.3f}']


def speed() -> Rows:
    """CPU ms at 640×480: heads and eyes in one picture, a step with `faces`, and YuNet."""
    rivals = finders()
    for clip in _TIMED:
        sampler, spent = GazeSampler(faces=True), np.zeros(3)
        for frame in islice(frames(clip), 50, 250):
            image = _vga(frame.image)
            jobs = rivals['Ours'], lambda image: sampler.step(image, frame.stamp / 1e9)  # noqa: B023
            for index, job in enumerate([*jobs, *list(rivals.values())[1:]]):
                start = time.thread_time()
                job(image)
                spent[index] += time.thread_time() - start
        ratios = spent[:2] / spent[2] if spent[2] else ('', '')
        yield [clip, *(1e3 * spent / 200), *ratios]


def _colour(image: np.ndarray) -> np.ndarray:
    return cv2.cvtColor(image, cv2.COLOR_GRAY2BGR) if image.ndim == 2 else image


def _vga(image: np.ndarray) -> np.ndarray:
    width = round(image.shape[1] * _VGA[1] / image.shape[0])
    image = cv2.resize(_colour(image), (width, _VGA[1]), interpolation=cv2.INTER_AREA)
    return np.ascontiguousarray(image[:, (width - _VGA[0]) // 2 :][:, : _VGA[0]])


TABLES = {
    pointing: ['`pointing`', 'All', 'Pan to 30°', '45° to 60°', '75° to 90°', 'Tilt from 60°'],
    hard_hat: ['Hard Hat', 'From 32 px', 'Under 20', '20 to 32', '32 to 64', 'From 64', 'False'],
    masks: ['Real faces', 'Count', 'Eyes found'],
    empty: ['Without people', 'Frames with a false person'],
    identity: ['Person', 'The walker passes', 'Frames with the first id'],
    speed: ['Clip', 'One picture', 'A step', 'YuNet', 'Picture over YuNet', 'Step over YuNet'],
}


def main() -> None:
    """Print the tables that are named on the command line, or all."""
    cv2.setNumThreads(1)
    for table, header in TABLES.items():
        if table.__name__ in sys.argv[1:] or not sys.argv[1:]:
            print_table(header, table())


if __name__ == '__main__':
    main()
