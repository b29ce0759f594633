"""Test pictures for eye search, made from faces and footage that no model was trained on."""

from __future__ import annotations

import cmath
import math
from collections.abc import Iterator
from itertools import islice

import cv2
import numpy as np

from gaze_active_sampling.people.labels import Label, read_labels
from gaze_active_sampling.people.retina import axes, middles, zoomed

from .clips import CLIPS, frames

FACES = CLIPS.parent / 'faces'
FACELESS = 'cdnet/highway', 'cdnet/fall', 'intel/cars'
Sample = tuple[np.ndarray, list[np.ndarray]]  # an image and the eyes of each face in it

_HD = 1280, 720
_CUT = 1.4, 1.8  # eye distances from a pasted face's centre to its side and its top


def labelled(name: str) -> list[Label]:
    """The labels of a set such as 'bioid'."""
    return read_labels(FACES / name / 'labels.csv')


def bioid() -> Iterator[Sample]:
    """BioID as it is."""
    return ((label.read(), [label.eyes]) for label in labelled('bioid'))


def canada(repeats: int = 10) -> Iterator[Sample]:
    """The aligned Canada faces at random places in 640×480, their eyes 25 to 125 px apart."""
    rng = np.random.default_rng(0)
    for label in labelled('canada') * repeats:
        distance = math.exp(rng.uniform(math.log(25), math.log(125)))
        place = complex(*rng.uniform(1.5 * distance, np.array([640, 480]) - 1.5 * distance))
        image, eyes = _placed(label, place, distance, (640, 480))
        yield image, [eyes]


def pasted(count: int = 300) -> Iterator[Sample]:
    """720p footage with one to five BioID and Canada faces, 20 to 200 px, rolled up to 30°."""
    rng = np.random.default_rng(0)
    sets = labelled('bioid'), labelled('canada')
    scenes = [frame.image for clip in FACELESS for frame in islice(frames(clip, 300), 0, None, 30)]
    for _ in range(count):
        scene = cv2.resize(scenes[rng.integers(len(scenes))], _HD)
        taken: list[tuple[complex, float]] = []
        truth = []
        wanted = rng.integers(1, 6)
        while len(truth) < wanted:
            distance = math.exp(rng.uniform(math.log(20), math.log(200)))
            place = complex(*rng.uniform(1.4 * distance, np.array(_HD) - 1.4 * distance))
            if any(abs(place - other) < _CUT[1] * (distance + size) for other, size in taken):
                continue
            taken.append((place, distance))
            labels = sets[rng.integers(2)]
            roll = rng.uniform(-30, 30)
            axis = cmath.rect(distance, math.radians(roll))
            face, eyes = _placed(labels[rng.integers(len(labels))], place, axis, _HD)
            outline = (place.real, place.imag), [2 * distance * reach for reach in _CUT], roll
            mask = cv2.ellipse(np.zeros(_HD[::-1], np.uint8), outline, (1,), -1).view(bool)
            scene[mask] = face[mask].reshape(mask.sum(), -1)
            truth.append(eyes)
        yield scene, truth


def _placed(
    label: Label, place: complex, axis: complex, size: tuple[int, int]
) -> tuple[np.ndarray, np.ndarray]:
    """The label's image with the face's centre at `place` and this axis from eye to eye."""
    zoom = min(abs(axis / axes(label.eyes)), 1)
    image = cv2.resize(label.read(), None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    eyes = zoomed(label.eyes, zoom)
    turn = axis / axes(eyes)
    shift = place - turn * (middles(eyes) + 0.3j * axes(eyes))
    matrix = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
    return cv2.warpAffine(image, matrix, size, borderMode=cv2.BORDER_REPLICATE), turn * eyes + shift
