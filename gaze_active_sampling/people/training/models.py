"""From labelled images to a model of either kind."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from tqdm import tqdm

from ...errors import InputError
from ...media.libraries import require
from ...media.recording import open_recording
from ..boxes import Boxes
from ..cascade import Cascade
from ..heads import HeadFinder
from ..hebbian import SIDE, Hebbian, at_working_size
from ..labels import Label
from ..retina import Retina, zoomed
from .crowds import Crowds
from .pictures import Pictures
from .plan import Plan

_HELD_OUT = 20  # one label in so many
_FRAMES = 30  # of each background recording
_CAPACITY = 1600  # neurons a memory, which keeps a Hebbian model under 10 MB


def split(labels: Sequence[Label]) -> tuple[list[Label], list[Label]]:
    """Labels to train on, and every twentieth to validate on."""
    trained = [label for number, label in enumerate(labels, 1) if number % _HELD_OUT]
    return trained, list(labels[_HELD_OUT - 1 :: _HELD_OUT])


def train_default(
    labels: Sequence[Label],
    backgrounds: Sequence[Path],
    plan: Plan,
    start: Cascade | None = None,
) -> Cascade:
    """The default model; `backgrounds` are recordings in which no face can be made out."""
    require('torch', 'training this kind')
    from .recipe import train

    scenes = _scenes(backgrounds)
    labelled = ((label.read(), label.eyes) for label in labels)
    return train(Pictures(labelled, scenes, np.random.default_rng(plan.seed)), plan, start)


def train_heads(
    heads: Sequence[Boxes],
    faces: Sequence[Boxes],
    eyes: Sequence[Label],
    backgrounds: Sequence[Path],
    plan: Plan,
    start: HeadFinder | None = None,
) -> HeadFinder:
    """A head finder, from boxes about heads, boxes about faces, and labelled eyes."""
    require('torch', 'training this kind')
    from .head_recipe import train

    crowds = Crowds(heads, faces, eyes, _scenes(backgrounds), np.random.default_rng(plan.seed))
    if not len(crowds.numbers):
        raise InputError('no labelled head is large enough to learn from: 9 px wide is the least')
    return train(crowds, plan, start)


def train_hebbian(labels: Sequence[Label], seed: int) -> Hebbian:
    """The paper's network. The fewer the images, the more starts each one is learnt from."""
    rng = np.random.default_rng(seed)
    network = Hebbian()
    count = min(max(4 * _CAPACITY // len(labels), 2), 368)
    for index in tqdm(rng.permutation(len(labels)), 'hebbian', unit=' images', mininterval=5):
        label = labels[index]
        side = SIDE * math.exp(rng.normal(0, 0.1))
        retina, zoom = at_working_size(Retina(label.read()), side)
        starts = rng.uniform(0, (retina.width, retina.height), (count, 2)) @ (1, 1j)
        network.learn(retina, zoomed(label.eyes, zoom), starts, rng, _CAPACITY)
    return network


def _scenes(paths: Sequence[Path]) -> list[np.ndarray]:
    return [image for path in paths for image in _some_frames(path)]


def _some_frames(path: Path) -> Iterator[np.ndarray]:
    recording = open_recording(path)
    step = max((recording.count or 0) // _FRAMES, 1)
    return (frame.image for frame in islice(recording, 0, step * _FRAMES, step))
