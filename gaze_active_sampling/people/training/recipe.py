"""The default model's training: five networks in turn, each on the mistakes of those before."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice

import numpy as np
import torch
from torch.nn.functional import softplus

from .. import periphery
from ..cascade import LAYERS, Cascade
from ..fixations import FACE, GLANCE, saccade
from ..retina import Field, Retina
from ..sheet import whole_picture
from . import examples
from .collages import collages
from .descent import Forward, Loss, descend, miss, schedule, untrained
from .pictures import Pictures
from .plan import Plan

_BATCH = 192
_SHEETS = 12
_EASY_FACE, _EASY_OTHER = 0.1, 0.004  # see `examples.Pool`
_ROUNDS = 3  # the face network mines its own mistakes anew for each


def train(pictures: Pictures, plan: Plan, start: Cascade | None = None) -> Cascade:
    """Train each network for `plan.steps`, from `start` or else from random weights."""
    rng, steps = np.random.default_rng(plan.seed), plan.steps
    networks = {name: untrained(layers, rng) for name, layers in LAYERS.items()}
    networks.update(start.networks if start else {})

    def rates(name: str) -> Iterable[float]:
        return schedule(name, steps, plan.rate)

    def proposals(retina: Retina) -> np.ndarray:
        regions = whole_picture(retina.width, retina.height, 1)
        return periphery.propose(networks['periphery'], retina, regions, -np.inf)[:12]

    def best(
        name: str, field: Field, retina: Retina, guesses: np.ndarray, count: int
    ) -> np.ndarray:
        eyes, scores = saccade(networks[name], field, retina, guesses)
        return eyes[np.argsort(-scores)[:count]]

    def survivors(retina: Retina) -> np.ndarray:
        glanced = best('glance', GLANCE.field, retina, proposals(retina), 4)
        return np.concatenate([glanced[:2], best('face', FACE.field, retina, glanced, 1)])

    loss = periphery_loss(pictures, rng)
    networks['periphery'] = descend(networks['periphery'], loss, rates('periphery'))

    others = examples.Pool(_EASY_OTHER)
    others.add(*examples.look_alikes(pictures, rng, proposals, views=steps + 20))
    loss = saccade_loss(pictures, rng, GLANCE.field, 0.25, others)
    networks['glance'] = descend(networks['glance'], loss, rates('glance'))

    others, remaining = examples.Pool(_EASY_OTHER), iter(rates('face'))
    for _ in range(_ROUNDS):
        others.add(*examples.look_alikes(pictures, rng, survivors, views=steps + 20))
        loss = saccade_loss(pictures, rng, FACE.field, 0.13, others)
        networks['face'] = descend(networks['face'], loss, islice(remaining, steps // _ROUNDS + 1))

    networks['pupil'] = descend(networks['pupil'], pupil_loss(pictures, rng), rates('pupil'))
    networks['cover'] = descend(networks['cover'], cover_loss(pictures, rng), rates('cover'))
    return Cascade(networks)


def periphery_loss(pictures: Pictures, rng: np.random.Generator) -> Loss:
    """Fit every output on a collage's faces, and the worst tenth of the others."""

    def loss(forward: Forward) -> torch.Tensor:
        sheets, labels, shifts = collages(pictures, rng, _SHEETS)
        answers = forward(sheets)
        faces = answers[torch.from_numpy(labels == 1)]
        others = answers[..., 0][torch.from_numpy(labels == 0)]
        hardest = others.topk(len(others) // 10).values
        wrong = softplus(-faces[:, 0]).sum() + softplus(hardest).sum()
        return wrong / (6 * _SHEETS) + 3 * miss(faces[:, 1:], shifts[labels == 1])

    return loss


def saccade_loss(
    pictures: Pictures,
    rng: np.random.Generator,
    field: Field,
    spread: float,
    others: examples.Pool,
) -> Loss:
    """Tell faces from look-alikes, and correct guesses that are off by about `spread`."""
    half = _BATCH // 2
    faces = examples.Pool(_EASY_FACE)
    faces.add(np.arange(len(pictures.eyes)), pictures.eyes)

    def loss(forward: Forward) -> torch.Tensor:
        true, false = faces.draw(rng, half), others.draw(rng, half)
        places = others.numbers[false], others.eyes[false]
        views, shifts = examples.face_views(pictures, rng, field, spread, true, places)
        answers = forward(views)[:, 0, 0]
        wrongness = torch.cat([-answers[:half, 0], answers[half:, 0]])
        faces.rate(true, wrongness[:half].detach().numpy())
        others.rate(false, wrongness[half:].detach().numpy())
        return 2 * softplus(wrongness).mean() + 6 * miss(answers[:half, 1:], shifts)

    return loss


def cover_loss(pictures: Pictures, rng: np.random.Generator) -> Loss:
    """Tell hidden eyes from open ones.

    Labels do not say who wears sunglasses, so the uncovered eye that seems most hidden is left out.
    """

    def loss(forward: Forward) -> torch.Tensor:
        views, hidden = examples.cover_views(pictures, rng, _BATCH // 3)
        scores = forward(views)[:, 0, 0, 0]
        plain = scores[torch.from_numpy(~hidden)].sort().values[:-1]
        wrongness = torch.cat([plain, -scores[torch.from_numpy(hidden)]])
        return softplus(wrongness).mean()

    return loss


def pupil_loss(pictures: Pictures, rng: np.random.Generator) -> Loss:
    """Find the pupil from nearby."""

    def loss(forward: Forward) -> torch.Tensor:
        views, shifts = examples.pupil_views(pictures, rng, _BATCH)
        return 10 * miss(forward(views), shifts)

    return loss
