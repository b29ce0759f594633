"""The gaze's walk, Eq. 1: shifts drawn from the regime's law and chosen by the priority map."""

from __future__ import annotations

import math

import numpy as np

from ..geometry.view import Angles
from ..signals import Regime
from .context import FrameContext
from .directions import distance
from .parameters import ShiftParameters
from .priority import NOTICEABLE, PriorityMap
from .stable import StableLaw

_GREED = 8.0  # a candidate's chance goes with this power of its priority
_EARLY = 0.25  # of `fixation_time`: how often a fixation may be cut short
_STARTLE = 4.0  # how far something must outweigh the target to cut its fixation short
_ARRIVED = 1.5  # FOA between the head's axis and where it was sent
_GLANCE, _FACE_GLANCE = 0.05, 0.25  # s of clear frames that it takes to see a mover, and a face
_LIVELY = 0.6  # the worth of something that keeps the head from settling
_SETTLED_REST, _SETTLED_PACE = 9.0, 0.5  # times `fixation_time`, and times `max_speed`


class Walk:
    """Decides when the gaze shifts, and where to. Nothing else makes it jump by itself."""

    def __init__(self, params: ShiftParameters, random: np.random.Generator) -> None:
        self._random = random
        self._next_check = self._patience = 0.0  # ages of the fixation, in s
        self.configure(params)
        self.restart()

    def configure(self, params: ShiftParameters) -> None:
        """Take new parameters."""
        self._params = params
        self._brownian, self._levy = (
            StableLaw(alpha, scale, params.isotropic, self._random)
            for alpha, scale in (
                (params.brownian_alpha, params.brownian_scale),
                (params.levy_alpha, params.levy_scale),
            )
        )

    def restart(self) -> None:
        """Begin a fixation, and search briskly again."""
        self._quiet = 0.0  # s since anything happened
        self._looked = 0.0  # s of clear frames since the head arrived
        self._on_target = False
        self._begin(0.0)
        self._age = -math.inf  # the present frame is this fixation's first

    @property
    def pace(self) -> float:
        """The share of its top speed at which the head should turn."""
        return _SETTLED_PACE if self._settled else 1.0

    def step(
        self,
        priority: PriorityMap,
        regime: Regime,
        frame: FrameContext,
        head_goal: Angles,
        faces: bool,
    ) -> Regime | None:
        """Shift the gaze if it is time, and return the regime whose law the shift came from."""
        target, params = priority.targets.current, self._params
        self._age = max(self._age + frame.seconds, 0.0)
        self._quiet += frame.seconds
        if target.sighted and target.worth > _LIVELY:
            self._quiet *= math.exp(-frame.seconds / 0.2)
        if frame.info.clear and distance(head_goal, frame.info.view.axis) < _ARRIVED * frame.foa:
            self._looked += frame.seconds

        if params.candidates == 1:
            if self._age <= self._duration:
                return None
            law = self._levy if regime is Regime.LEVY else self._brownian
            pan, tilt = frame.workspace.walk(target.direction, law.draw(1)).angles[0].tolist()
            priority.targets.shift((pan, tilt), 0.0, frame.foa)
            self._begin(0.0)
            return regime

        self._on_target |= target.worth > NOTICEABLE
        lost = self._on_target and target.worth < NOTICEABLE / 2
        # A head that never arrives, or a picture that never clears, must not stop the walk.
        seen = self._looked > (_FACE_GLANCE if faces else _GLANCE) or self._age > self._patience
        due = lost or (self._age > self._duration and (seen or not frame.driven))
        if not due and self._age < self._next_check:
            return None
        self._next_check = self._age + _EARLY * params.fixation_time
        startling = max(_STARTLE * target.worth, NOTICEABLE)
        if not (due or frame.driven or priority.in_view.max() > startling):
            return None
        direction, worth, regime = self._draw(priority, regime, frame)
        if not (due or worth > startling):
            return None

        if not self._looked:
            priority.mark_seen()
        if priority.targets.shift(direction, worth, frame.foa):
            self._looked, self._on_target = 0.0, worth > NOTICEABLE
        self._begin(frame.driven * self._quiet)
        return regime

    def _begin(self, quiet: float) -> None:
        params = self._params
        self._settled = not self._on_target and 0 < params.settle_time < quiet
        rest = _SETTLED_REST if self._settled else 1.0
        self._duration = rest * params.fixation_time * self._random.uniform(0.6, 1.4)
        self._next_check = _EARLY * params.fixation_time
        self._patience = self._duration + 2.0
        self._age = 0.0

    def _draw(
        self, priority: PriorityMap, regime: Regime, frame: FrameContext
    ) -> tuple[Angles, float, Regime]:
        """One shift: where it leads, the worth of what is there, and its law."""
        count, random = self._params.candidates, self._random
        shifts = np.concatenate([[(0, 0)], self._levy.draw(count), self._brownian.draw(count // 4)])
        places = frame.workspace.walk(priority.targets.gaze, shifts)
        values, worths = priority.at(places)
        # As a forager leaves a used-up patch, the coin leans to Lévy where a flight would pay.
        if random.random() * values[: 1 + count].max() > values[0]:
            regime = Regime.LEVY
        odds = (values / max(values.max(), 1e-9)).astype(np.float64) ** _GREED
        odds[np.s_[1 + count :] if regime is Regime.LEVY else np.s_[1 : 1 + count]] = 0
        total = odds.cumsum()
        chosen = int(total.searchsorted(random.random() * total[-1]))
        pan, tilt = places.angles[chosen].tolist()
        return (pan, tilt), float(worths[chosen]), regime
