"""The head finder: a wide network proposes heads in any pose, and two fixations confirm them.

A head is a pair of points, as eyes are: its left and its right side, level with its centre.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from .fixations import Fixation
from .network import Layer, NetworkSet
from .retina import LEVEL_EYES, Field, Retina, adapt, axes, middles, zoomed
from .sheet import Region, Scanner, whole_picture
from .sightings import distinct

# Answers with a score (the log odds of a head), the shift to its centre and the log of its width.
WIDE = (
    Layer(4, 2, 8),
    Layer(3, 2, 24),
    Layer(3, 2, 40),
    Layer(3, 1, 48),
    Layer(1, 1, 48),
    Layer(1, 1, 4),
)
SCANNER = Scanner(field=32, stride=8, margin=12, gap=8, surround=15)
WIDTHS = (9.0, 21.0)  # in an octave's pixels; more than an octave, so that they overlap
TYPICAL_WIDTH = 14.0

# Both answer with the same, then with the shifts to the middle of the face and to each eye.
GLIMPSE = Fixation(
    Field(28, 12.0, drop=0.15),
    (
        Layer(4, 2, 16),
        Layer(3, 2, 32),
        Layer(3, 1, 48),
        Layer(3, 1, 64),
        Layer(2, 1, 96),
        Layer(1, 1, 10),
    ),
)
CLOSE = Fixation(
    Field(48, 20.0, drop=0.2),
    (
        Layer(4, 2, 16),
        Layer(3, 2, 32),
        Layer(3, 1, 48),
        Layer(3, 1, 64),
        Layer(3, 2, 96),
        Layer(3, 1, 128),
        Layer(1, 1, 10),
    ),
)
FIXATIONS = {'glimpse': GLIMPSE, 'close': CLOSE}
LAYERS = {'wide': WIDE, 'glimpse': GLIMPSE.layers, 'close': CLOSE.layers}
ASPECT = 1.21  # a head's height over its width
SAME_HEAD = 0.5  # widths between two answers, below which they are one head

# A head's score is a weighted sum of the three networks' log odds. The weights and thresholds
# were chosen on Hard Hat's `valid` pictures.
_WIDE_SAY, _GLIMPSE_SAY, _CLOSE_SAY = 0.35, 0.25, 0.6
PROPOSED = 0.1  # the wide network's log odds
GLIMPSED = 0.4  # the sum so far that earns a close look
ACCEPTED = 2.8
_DOUBTFUL = (1.0, 4.5)  # a head with such a score is looked at again, in the mirror
_SHADOW, _SHADOW_REACH = 3.0, 0.9  # the score lost beside a better head, and within how many widths
# In a single picture, a head under so many px wide loses so much of its log odds an octave.
_SMALL, _SMALLNESS = 32, 2.5
_CLOSE_CALL = 1.3  # in a single picture, a score this near to `ACCEPTED` gets more looks
_MORE_SAY, _MORE_CREDIT = 0.4, 0.45  # a steadier score needs less of a margin
_MORE_LOOKS = (
    (0.85, 'close', False),
    (1.18, 'close', True),
    (0.9, 'glimpse', True),
    (1.1, 'glimpse', False),
)
_MOST_PROPOSALS = 1000
_LEGIBLE = 18  # px wide


@dataclass(frozen=True)
class Heads:
    """What the close network makes of some places."""

    sides: np.ndarray  # complex (N, 2)
    scores: np.ndarray
    faces: np.ndarray  # complex (N,): the middle of the face, which in profile is off the centre
    eyes: np.ndarray  # complex (N, 2): where the eyes are if the head faces the camera

    def __len__(self) -> int:
        return len(self.scores)

    def __getitem__(self, chosen: np.ndarray) -> Heads:
        return Heads(self.sides[chosen], self.scores[chosen], self.faces[chosen], self.eyes[chosen])

    def __add__(self, other: Heads) -> Heads:
        return Heads(
            *map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True))
        )

    def best(self, threshold: float) -> Heads:
        """One answer for each head with a score above `threshold`.

        A view that is off a head still shows it, so an answer beside a better one counts for less.
        """
        heads = self[distinct(self.sides, self.scores, threshold, SAME_HEAD)]
        if len(heads) < 2:
            return heads
        centres, widths = middles(heads.sides), axes(heads.sides).real
        away = np.abs(centres[:, None] - centres) / np.maximum(widths[:, None], widths)
        shadows = np.tril((_SHADOW_REACH - away) / (_SHADOW_REACH - SAME_HEAD), -1).max(axis=1)
        heads = replace(heads, scores=heads.scores - _SHADOW * shadows)
        return heads[heads.scores > threshold]

    @property
    def legible_eyes(self) -> np.ndarray:
        """The `eyes` of the heads that are large enough to show any."""
        return self.eyes[axes(self.sides).real >= _LEGIBLE]


NO_HEADS = Heads(
    np.empty((0, 2), complex), np.empty(0), np.empty(0, complex), np.empty((0, 2), complex)
)


class HeadFinder(NetworkSet):
    """Finds any number of upright heads: facing, in profile, from behind, masked or under a hat."""

    kind = 'heads'
    layers = LAYERS

    def find(self, retina: Retina, finest: int, threshold: float = ACCEPTED) -> Heads:
        """Every head from about 10 pixels of the octave `finest` up."""
        regions = whole_picture(retina.width, retina.height, finest)
        guesses, odds = self.propose(retina, regions)
        odds = odds - _SMALLNESS * np.log2(np.maximum(_SMALL / axes(guesses).real, 1))
        heads = self.examine(retina, guesses[odds > PROPOSED], odds[odds > PROPOSED])
        heads = heads[distinct(heads.sides, heads.scores, threshold, SAME_HEAD)]
        close_calls = np.abs(heads.scores - ACCEPTED) < _CLOSE_CALL
        if close_calls.any():
            heads.scores[close_calls] = self._reconsider(retina, heads[close_calls])
        return heads.best(threshold)

    def propose(
        self,
        retina: Retina,
        regions: Sequence[Region],
        threshold: float = PROPOSED,
        most: int = _MOST_PROPOSALS,
    ) -> tuple[np.ndarray, np.ndarray]:
        """The rough sides of what may be heads in these regions, best first, and their log odds."""
        if not regions:
            return NO_HEADS.sides, NO_HEADS.scores
        scan = SCANNER.scan(self.networks['wide'], retina, regions)
        scores = scan.responses[..., 0].ravel()
        cells = np.flatnonzero(scores > threshold)
        answers, centres, zooms = scan.at(cells[np.argsort(-scores[cells], kind='stable')[:most]])
        sides = zoomed(_corrected(centres, TYPICAL_WIDTH, answers), zooms[:, None])
        best = distinct(sides, answers[:, 0], threshold, SAME_HEAD / 2)
        return sides[best], answers[best, 0]

    def glimpse(
        self, retina: Retina, guesses: np.ndarray, odds: np.ndarray | float, threshold: float
    ) -> Heads:
        """The guesses that are worth a close look, corrected; `odds` are the wide network's."""
        heads = self.fixate(retina, guesses, 'glimpse')
        heads = replace(heads, scores=_WIDE_SAY * odds + _GLIMPSE_SAY * heads.scores)
        return heads[distinct(heads.sides, heads.scores, threshold, 0.7 * SAME_HEAD)]

    def fixate(
        self, retina: Retina, guesses: np.ndarray, name: str = 'close', mirror: bool = False
    ) -> Heads:
        """One look at each guess. A guess outside the picture is first moved to its edge."""
        if not len(guesses):
            return NO_HEADS
        centres, widths = retina.inside(middles(guesses)), np.abs(axes(guesses))
        views = adapt(FIXATIONS[name].field.look(retina, centres, widths))
        answers = self.networks[name](views[:, :, ::-1] if mirror else views)[:, 0, 0]
        if mirror:
            answers = answers[:, [0, 1, 2, 3, 4, 5, 8, 9, 6, 7]]
            answers[:, [1, 4, 6, 8]] *= -1
        parts = np.ascontiguousarray(answers[:, 4:], float).view(complex)
        parts = centres[:, None] + widths[:, None] * parts
        sides = _corrected(centres, widths, answers)
        return Heads(sides, answers[:, 0].astype(float), parts[:, 0], parts[:, 1:])

    def examine(
        self,
        retina: Retina,
        guesses: np.ndarray,
        odds: np.ndarray | float,
        threshold: float = GLIMPSED,
    ) -> Heads:
        """A `glimpse`, a close look, and another if in doubt."""
        glimpsed = self.glimpse(retina, guesses, odds, threshold)
        heads = self.fixate(retina, glimpsed.sides)
        scores = glimpsed.scores + _CLOSE_SAY * heads.scores
        again = (scores > _DOUBTFUL[0]) & (scores < _DOUBTFUL[1])
        if again.any():
            second = self.fixate(retina, heads.sides[again], mirror=True)
            scores[again] += _CLOSE_SAY * (second.scores - heads.scores[again]) / 2
            heads.sides[again], heads.faces[again] = second.sides, second.faces
            heads.eyes[again] = second.eyes
        return replace(heads, scores=scores)

    def _reconsider(self, retina: Retina, heads: Heads) -> np.ndarray:
        """The scores after looks at other sizes, which stand in for a stream's further frames."""
        centres, halves = middles(heads.sides)[:, None], axes(heads.sides)[:, None] * LEVEL_EYES
        looks = [
            self.fixate(retina, centres + zoom * halves, name, mirror).scores
            for zoom, name, mirror in _MORE_LOOKS
        ]
        return heads.scores + _MORE_SAY * (np.mean(looks, axis=0) - heads.scores) + _MORE_CREDIT


def _corrected(centres: np.ndarray, widths: np.ndarray | float, answers: np.ndarray) -> np.ndarray:
    centres = centres + widths * (answers[:, 1] + 1j * answers[:, 2])
    return centres[:, None] + (widths * np.exp(answers[:, 3].clip(-1, 1)))[:, None] * LEVEL_EYES
