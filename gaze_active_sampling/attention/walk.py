"""The gaze's walk, Eq. 1: shifts drawn from the regime's law and chosen by the priority map."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ..geometry.view import Angles
from ..signals import Regime
from .context import FrameContext
from .directions import distance
from .parameters import ShiftParameters
from .priority import PriorityMap
from .sources import GONE, NOTICEABLE, STARTLE
from .stable import StableLaw

_GREED = 8.0  # a candidate's chance goes with this power of its priority
_EARLY = 0.25  # of `fixation_time`: how often a fixation may be cut short
_ARRIVED = 1.5  # FOA between the head's axis and where it was sent
# Seconds of clear frames that it takes to see a mover, tell one from parallax, and see a face.
_GLANCE, _DRIVING_GLANCE, _FACE_GLANCE = 0.05, 0.22, 0.3
_PATIENCE = 2.0  # s for a head that never arrives, or a picture that never clears
_LIVELY = 0.6  # the worth of something that keeps the head from settling
_ROUSING_TIME = 0.2  # s for which it must be seen
_SETTLED_REST, _SETTLED_PACE = 13.0, 0.5  # times `fixation_time`, and times `max_speed`


@dataclass
class _Fixation:
    length: float  # in units of `fixation_time`
    on_target: bool = False  # there is or was something here
    looked: float = 0.0  # s of clear frames since the head arrived
    settled: bool = False
    age: float = 0.0  # s
    checked: float = 0.0  # the age at which a shift was last drawn


class Walk:
    """Decides when the gaze shifts, and where to. Nothing else makes it jump by itself."""

    def __init__(self, params: ShiftParameters, random: np.random.Generator) -> None:
        self._random = random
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
        """Begin a fixation with the next frame, and search briskly again."""
        self._quiet = 0.0  # s since anything happened
        self._fixation = _Fixation(1.0, age=-math.inf)

    @property
    def pace(self) -> float:
        """The share of its top speed at which the head should turn."""
        return _SETTLED_PACE if self._fixation.settled else 1.0

    def step(
        self, priority: PriorityMap, regime: Regime, frame: FrameContext, head_goal: Angles
    ) -> Regime | None:
        """Shift the gaze if it is time, and return the regime whose law the shift came from."""
        params, fixation, target = self._params, self._fixation, priority.targets.current
        self._watch(priority, frame, head_goal)
        due = self._is_due(target.worth, frame)
        # Between times a shift is drawn too, but is made only if it finds something startling.
        startling = max(STARTLE * target.worth, NOTICEABLE)
        if not due:
            if fixation.age < fixation.checked + _EARLY * params.fixation_time or params.blind:
                return None
            fixation.checked = fixation.age
            if not frame.driven and priority.strongest < startling:
                return None
        # As a forager leaves a patch, the coin leans to Lévy as the target is used up or gone.
        left = 1 - target.used if due and target.worth > GONE else 0.0
        if self._random.random() > left and not params.blind:
            regime = Regime.LEVY
        if (shift := self._draw(priority, regime, frame, -1 if due else startling)) is None:
            return None
        direction, worth = shift

        if not fixation.looked:
            priority.mark_seen()
        new = self._fixation = _Fixation(self._random.uniform(0.6, 1.4), worth > NOTICEABLE)
        if not priority.targets.shift(direction, worth, frame.foa):
            new.on_target, new.looked = fixation.on_target, fixation.looked
        new.settled = frame.driven and not new.on_target and 0 < params.settle_time < self._quiet
        return regime

    def _watch(self, priority: PriorityMap, frame: FrameContext, head_goal: Angles) -> None:
        fixation, target, seconds = self._fixation, priority.targets.current, frame.seconds
        fixation.age = max(fixation.age + seconds, 0.0)
        fixation.on_target |= target.worth > NOTICEABLE
        if frame.info.clear and distance(head_goal, frame.info.view.axis) < _ARRIVED * frame.foa:
            fixation.looked += seconds
        self._quiet += seconds
        if target.sighted and target.worth > _LIVELY:
            self._quiet *= math.exp(-seconds / _ROUSING_TIME)

    def _is_due(self, worth: float, frame: FrameContext) -> bool:
        fixation = self._fixation
        if fixation.on_target and worth < GONE:
            return True  # the target has vanished
        rest = _SETTLED_REST if fixation.settled else 1.0
        overdue = fixation.age - rest * fixation.length * self._params.fixation_time
        seen = fixation.looked > (
            _FACE_GLANCE if frame.faces else _DRIVING_GLANCE if frame.driving else _GLANCE
        )
        return overdue > (0 if seen or not frame.driven or self._params.blind else _PATIENCE)

    def _draw(
        self, priority: PriorityMap, regime: Regime, frame: FrameContext, least: float
    ) -> tuple[Angles, float] | None:
        """A shift by a regime's law to more than the `least` worth: its end, and that worth."""
        law = self._levy if regime is Regime.LEVY else self._brownian
        shifts = law.draw(self._params.candidates)
        if self._params.blind:  # Eq. 10
            pan, tilt = frame.workspace.walk(priority.targets.gaze, shifts).angles[0].tolist()
            return (pan, tilt), 0.0
        # Few flights are short enough to stay on a target, so to stay is always a candidate.
        places = frame.workspace.walk(priority.targets.gaze, np.vstack([(0, 0), shifts]))
        values, worths = priority.at(places)
        if worths.max() <= least:
            return None
        values *= worths > least
        odds = ((values / max(values.max(), 1e-9)).astype(np.float64) ** _GREED).cumsum()
        chosen = int(odds.searchsorted(self._random.random() * odds[-1]))
        pan, tilt = places.angles[chosen].tolist()
        return (pan, tilt), float(worths[chosen])
