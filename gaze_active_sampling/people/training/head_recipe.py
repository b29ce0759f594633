"""The head finder's training: three networks in turn, each on the mistakes of those before."""

from __future__ import annotations

from itertools import islice
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import pad, softplus

from ..heads import FIXATIONS, HeadFinder
from ..retina import Field, Retina
from ..sheet import whole_picture
from . import head_examples
from .crowds import Crowds
from .descent import Forward, Loss, descend, miss, schedule, untrained
from .examples import Pool
from .head_examples import TILES, Style
from .plan import Plan

_BATCH = 256
_SHEETS = 8
_EASY_HEAD, _EASY_OTHER = 0.25, 0.02  # see `Pool`
_UNLABELLED = 3.0  # log odds above which a look-alike among people is more likely a head
_ROUNDS = 4  # each network mines its own mistakes anew for each


class _Phase(NamedTuple):
    shares: dict[str, float]  # of the steps, for each network
    style: Style
    steps_a_view: int  # of mining, in each round
    kept: int  # look-alikes from one view, for the close network


# Harsh views teach a new network quickly. Mild ones, and more look-alikes, then sharpen it.
_LEARNING = _Phase({'wide': 0.55, 'glimpse': 0.5, 'close': 1.0}, Style(), 4, 2)
_FINISHING = _Phase({'wide': 0.15, 'glimpse': 0.6, 'close': 1.0}, Style(0.6, 0.22, 0.3), 3, 5)


def train(crowds: Crowds, plan: Plan, start: HeadFinder | None = None) -> HeadFinder:
    """Train the close network for `plan.steps` and the others for fewer, from `start` or anew."""
    rng = np.random.default_rng(plan.seed)
    layers, phase = HeadFinder.layers, _LEARNING if start is None else _FINISHING
    networks = dict(start.networks) if start else {n: untrained(layers[n], rng) for n in layers}
    finder = HeadFinder(networks)

    def proposals(retina: Retina) -> np.ndarray:
        regions = whole_picture(retina.width, retina.height, 0)
        return finder.propose(retina, regions, -np.inf, most=24)[0]

    def glimpsed(retina: Retina) -> np.ndarray:
        return finder.glimpse(retina, proposals(retina), 0.0, -np.inf).sides[: phase.kept + 3]

    def survivors(retina: Retina) -> np.ndarray:
        heads = finder.fixate(retina, guesses := glimpsed(retina))
        return guesses[np.argsort(-heads.scores)[: phase.kept]]

    searches = {
        'wide': (proposals, proposals),
        'glimpse': (proposals, glimpsed),
        'close': (glimpsed, survivors),
    }
    for name, (first, later) in searches.items():
        count = max(int(phase.shares[name] * plan.steps), 1)
        heads, others = Pool(_EASY_HEAD), Pool(_EASY_OTHER)
        heads.add(crowds.numbers, crowds.sides)
        rates = iter(schedule(name, count, plan.rate))
        for search in [first] + [later] * (_ROUNDS - 1):
            views = count // phase.steps_a_view + 20
            others.add(*head_examples.look_alikes(crowds, rng, search, views))
            if name in FIXATIONS:
                loss = fixation_loss(crowds, rng, FIXATIONS[name].field, heads, others, phase.style)
            else:
                loss = wide_loss(crowds, rng, heads, others)
            networks[name] = descend(networks[name], loss, islice(rates, count // _ROUNDS + 1))
    return finder


def wide_loss(crowds: Crowds, rng: np.random.Generator, heads: Pool, others: Pool) -> Loss:
    """Fit the outputs on heads, the best of each head above all, and the worst of the others."""
    count = _SHEETS * TILES**2
    true, mined = count // 2, count * 4 // 10

    def loss(forward: Forward) -> torch.Tensor:
        drawn, false = heads.draw(rng, true), others.draw(rng, mined)
        numbers, sides = head_examples.random_places(crowds, rng, count - true - mined)
        numbers = np.concatenate([heads.numbers[drawn], others.numbers[false], numbers])
        sides = np.concatenate([heads.eyes[drawn], others.eyes[false], sides])
        order = rng.permutation(count)
        sheets, labels, wanted = head_examples.mosaics(crowds, rng, numbers[order], sides[order])
        side = labels.shape[1]
        answers = forward(sheets).reshape(_SHEETS, TILES, side, TILES, side, -1).transpose(2, 3)
        answers = answers.reshape(count, side, side, -1)
        on, off = torch.from_numpy(labels == 1), torch.from_numpy(labels == 0)
        scores = answers[..., 0]
        best = scores.masked_fill(~on, -30).amax(dim=(1, 2))
        worst = scores.masked_fill(~off, -30).amax(dim=(1, 2)).detach().numpy()
        tiles = np.argsort(order)
        others.rate(false, worst[tiles[true : true + mined]])
        missed = softplus(-best[on.any(dim=(1, 2))]).sum() + 0.3 * softplus(-scores[on]).sum()
        wrong = softplus(scores[off].topk(min(3 * count, int(off.sum()))).values).sum()
        placed = miss(pad(answers[on][:, 1:], (0, 1)), wanted[labels == 1])
        return (1.5 * missed + 0.6 * wrong) / true + 3 * placed

    return loss


def fixation_loss(
    crowds: Crowds,
    rng: np.random.Generator,
    field: Field,
    heads: Pool,
    others: Pool,
    style: Style,
) -> Loss:
    """Tell heads from look-alikes, and place each part of a head that its label gives."""
    half = _BATCH // 2

    def loss(forward: Forward) -> torch.Tensor:
        true, false = heads.draw(rng, half), others.draw(rng, half)
        views, wanted = head_examples.head_views(crowds, rng, field, true, others, false, style)
        answers = forward(views)[:, 0, 0]
        wrongness = torch.cat([-answers[:half, 0], answers[half:, 0]])
        heads.rate(true, wrongness[:half].detach().numpy())
        # Labellers miss heads, and mining finds just those. They must not be drawn the most.
        peopled = torch.tensor([len(crowds.present[n]) > 0 for n in others.numbers[false]])
        excused = softplus(wrongness[half:] - _UNLABELLED) * peopled
        others.rate(false, (wrongness[half:] - 4 * excused).detach().numpy())
        wrong = (softplus(wrongness).sum() - excused.sum()) / half
        weights = np.isfinite(wanted).astype(np.float32)
        weights[:, :2] = crowds.trust[true, None]
        parts = torch.cat([pad(answers[:half, 1:4], (0, 1)), answers[:half, 4:]], dim=1)
        return wrong + 6 * miss(parts, np.nan_to_num(wanted), weights)

    return loss
