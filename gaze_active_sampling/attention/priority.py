"""The one map that steers the gaze: the sum of the sources, weighed by the memory."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..errors import InputError
from ..geometry.view import Angles
from .context import FrameContext
from .coverage import Coverage
from .cues import CueSource
from .directions import Directions
from .habituation import Habituation
from .parameters import ShiftParameters
from .repeats import Repeats
from .sources import PeopleSource, Source, SurpriseSource
from .targets import Targets
from .zones import is_ignored

_FLOOR = 3e-4  # the worth of a place with nothing in it
_DRIVING_CURIOSITY = 5.0  # a driving robot meets more that is new, and more that only seems to move
_HIGHEST = 1e6


class PriorityMap:
    """How much each direction, in view or not, deserves the gaze.

    The memory has three parts: `targets` for things, `Habituation` for places that keep moving,
    and `Coverage` for places that have been seen.
    """

    def __init__(self, start: Angles, cues: CueSource, others: Sequence[Source]) -> None:
        self.targets = Targets(start)
        self._habituation, self._coverage = Habituation(), Coverage()
        self._surprise, self._people, self._cues = SurpriseSource(), PeopleSource(), cues
        self._others, self._repeats = others, Repeats()

    def update(self, surprise: np.ndarray, frame: FrameContext, params: ShiftParameters) -> None:
        """Take in a frame. The targets, and the gaze with them, climb what it shows."""
        self._frame, self._params = frame, params
        cells, targets = frame.cells, self.targets
        self._curiosity = (
            params.curiosity * frame.driven * (_DRIVING_CURIOSITY if frame.driving else 1)
        )
        seconds: float | None = frame.seconds
        if not (frame.people or frame.travel or frame.driven):
            seconds = self._repeats.time_to_take(surprise, frame.info, frame.seconds)
        if seconds:
            self._see(surprise, replace(frame, seconds=seconds))

        targets.advance(frame, params)
        if not params.blind:
            # The climb ignores what is used up: that would push the gaze off its own target.
            targets.climb(
                self._stimulus.reshape(cells.shape), frame, self._curiosity, params.patience
            )
        if seconds:
            priority = self._weigh(self._stimulus, cells)[0]
            self.in_view = priority.reshape(cells.shape).astype(np.float32)

    def _see(self, surprise: np.ndarray, frame: FrameContext) -> None:
        cells, target, params = frame.cells, self.targets.current, self._params
        if zones := params.ignore_zones:
            surprise = surprise * ~is_ignored((cells.pan, cells.tilt), zones).reshape(cells.shape)
        self._surprise.see(self._habituation.weigh(surprise, target, frame, params), frame)
        self._people.see(target.direction, frame, params.face_priority)
        self._cues.advance(frame, zones)
        self._stimulus = self._sum(cells)
        self.strongest = float(self._stimulus.max())  # the greatest worth in view
        self._coverage.advance(frame)
        if frame.info.clear:
            self.mark_seen()
        if frame.driven:
            self._coverage.survey(frame, zones)

    def mark_seen(self) -> None:
        """Count the present view as seen."""
        if self._frame.driven:
            self._coverage.see(self._frame)

    def at(self, directions: Directions) -> tuple[np.ndarray, np.ndarray]:
        """The priority of each direction, and the worth of what is there that is not used up."""
        return self._weigh(self._sum(directions), directions)

    def _sum(self, directions: Directions) -> np.ndarray:
        frame = self._frame
        total = self._surprise.worth(directions, frame)
        for own in self._people, self._cues:
            total = total + own.worth(directions, frame)
        for source in self._others:
            total = total + _checked(source.worth(directions, frame), source, len(directions))
        return total

    def _weigh(self, stimulus: np.ndarray, directions: Directions) -> tuple[np.ndarray, np.ndarray]:
        frame, params, targets = self._frame, self._params, self.targets
        stimulus = np.maximum(stimulus, targets.remembered(directions, frame))
        priority = stimulus = stimulus * targets.left(directions, frame)
        if frame.driven:
            priority = priority + self._curiosity * self._coverage.worth(directions, frame)
        priority = priority * frame.workspace.ease(directions, targets.current.direction) + _FLOOR
        if params.ignore_zones:
            priority[is_ignored((directions.pan, directions.tilt), params.ignore_zones)] = 0
        return priority, stimulus


def _checked(worth: np.ndarray | float, source: Source, count: int) -> np.ndarray:
    values = np.asarray(worth, np.float32)
    if values.shape not in ((), (count,)) or not 0 <= values.min() <= values.max() <= _HIGHEST:
        raise InputError(
            f'the source {type(source).__name__} must give one worth from 0 to {_HIGHEST:.0f} '
            f'for each of the {count} directions, or one for all'
        )
    return values
