"""The memory of what the gaze has been on, and the drift −∇U of Eq. 1 that follows it."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ..geometry.view import Angles
from .context import FrameContext
from .directions import Directions, distance, moved, turn_between
from .parameters import ShiftParameters
from .sources import GONE, NOTICEABLE, OUT_OF_VIEW_WIDTH, STARTLE

_MOST_TARGETS = 8
_FAINT = 0.01  # worth below this is nothing
# σ in cells of the window of mean shift. A head takes in more of a body, and so stays steadier.
_CLIMBING_WIDTH, _HEAD_CLIMBING_WIDTH = 1.8, 3.4
_RIM = 4.0  # cells
_FARTHEST = 8.0  # cells; to get any further takes a shift
_CLIMBING_TIME, _HEAD_CLIMBING_TIME = 0.17, 0.13  # s; a head's own lag smooths the rest
_PANNING_TIME = 0.15  # s for which a turn of the camera must last to be meant
_SAME_TARGET, _ONE_BODY = 1.0, 3.0  # FOA
_USED_WIDTH, _PEAK_WIDTH = 0.9, 0.5  # FOA
_USED_UP = 0.2  # what is left of the worth of a target that has been watched for `dwell_time`
_SHORTEST_PAUSE = 0.15  # s for which any target may go unseen in plain view
_DRIVING_PAUSE = 0.5  # s; the same while near things pass in front of it
_DIM = 0.5
_FALSE_ALARM = 0.15  # s
_PARALLAX_PROOF = 0.4  # worth × s, which a crossing of two edges seldom reaches
_FADING_TIME = 0.03  # s in which it fades after that
_GAZE_DWELL = 0.1  # of `dwell_time`, for a gaze that has no head to turn
_NOISE_TIME = 0.5  # s
_COURSE_TIME = 2.0  # s over which a target's usual speed is taken
_WALKING, _SLOWED = 0.5, 0.7  # FOA/s of that, and the share of it below which it is stopping
_FORGETTING_TIME = 4.0  # s in which one fades that cannot be seen
_SPEED_TIME, _WORTH_TIME = 0.2, 0.3  # s over which a target's speed and its worth are remembered


@dataclass(eq=False)
class Target:
    """A place that the gaze is on or has been on, which moves with whatever is there."""

    direction: Angles
    worth: float = 0.0  # of what was lately seen there, before the memory weighs it
    used: float = 0.0  # from 0 to 1
    velocity: Angles = (0.0, 0.0)  # rad/s
    course: Angles = (0.0, 0.0)  # the same over the last seconds
    followed: float = 0.0  # s for which it has been sighted
    proof: float = 0.0  # its sightings' worth, summed over time
    noise: float = 0.0  # rad by which its sightings scatter
    patience: float = _SHORTEST_PAUSE  # s of clear frames for which it may go unseen
    placed: bool = False  # it has been sighted since a shift landed near it
    sighted: bool = False  # in the last frame
    dim: bool = True  # the last frame showed much less than its worth, or nothing
    hidden: bool = False  # out of view in the last frame

    def is_stopping(self, frame: FrameContext) -> bool:
        """Whether it has come some way, and has slowed down."""
        usual = math.hypot(*self.course)
        return usual > _WALKING * frame.foa and math.hypot(*self.velocity) < _SLOWED * usual

    def is_confirmed(self, frame: FrameContext) -> bool:
        """Whether something is there that has been seen for longer than a false alarm lasts."""
        lasting = self.proof > _PARALLAX_PROOF if frame.driving else self.followed > _FALSE_ALARM
        return self.worth > NOTICEABLE and lasting


class Targets:
    """A target's worth is used up while it is watched, and comes back while it is not."""

    def __init__(self, direction: Angles) -> None:
        self.current = Target(direction)
        self._earlier: list[Target] = []
        self._panning = (0.0, 0.0)  # rad/s
        self._offset = (0.0, 0.0)  # of the gaze from the centre of its target

    @property
    def gaze(self) -> Angles:
        """Where the last shift landed, drawn towards the centre of the target since."""
        return moved(self.current.direction, self._offset, 1)

    def shift(self, direction: Angles, worth: float, foa: float) -> bool:
        """Put the gaze on a direction, and say whether that is another target than before."""
        old, known = self.current, [self.current, *self._earlier]
        nearest = min(known, key=lambda target: distance(target.direction, direction))
        same = distance(nearest.direction, direction) < _SAME_TARGET * foa
        self.current = nearest if same and nearest.worth > _FAINT else Target(direction, worth)
        self._offset = turn_between(self.current.direction, direction)
        self._earlier = [target for target in known if target is not self.current][:_MOST_TARGETS]
        if self.current is old:
            return False
        if distance(old.direction, direction) < _ONE_BODY * foa:  # from the legs to the arms, say
            self.current.followed = max(self.current.followed, old.followed)
            self.current.proof = max(self.current.proof, old.proof)
        # Each visit is a whole turn, unless the target was lost or something far stronger came.
        if old.worth > max(GONE, worth / STARTLE):
            old.used = 1.0
        self.current.used = 0.0
        return True

    def place(self, direction: Angles) -> None:
        """Say exactly where the present target is."""
        self.current.direction, self._offset = direction, (0.0, 0.0)

    def advance(self, frame: FrameContext, params: ShiftParameters) -> None:
        """Let a frame's time pass."""
        seconds, current = frame.seconds, self.current
        turn = frame.base_turn
        if not frame.info.has_joints:
            # Whoever pans a camera is following something, so only its shake carries a target off.
            turn = moved(turn, self._panning, -seconds)
            self._panning = moved(self._panning, turn, 1 / max(seconds, _PANNING_TIME))
        for target in current, *self._earlier:
            ahead = moved(target.direction, target.velocity, seconds)
            target.direction = moved(ahead, turn, -1)
        self._offset = moved((0, 0), self._offset, math.exp(-seconds / _CLIMBING_TIME))
        if current.sighted:
            dwell_time = params.dwell_time * (1 if frame.driven else _GAZE_DWELL)
            current.used = min(current.used + seconds / max(dwell_time, 1e-3), 1.0)
        for target in self._earlier:
            target.used = max(target.used - seconds / params.inhibition_time, 0.0)
        self._earlier = [
            target
            for target in self._earlier
            if target.worth > _FAINT
            and distance(target.direction, current.direction) > _SAME_TARGET * frame.foa / 2
        ]

    def climb(self, values: np.ndarray, frame: FrameContext, least: float, patience: float) -> None:
        """Move each target up a map over the frame, where it finds more than `least` worth."""
        shortest = _DRIVING_PAUSE if frame.driving and frame.driven else _SHORTEST_PAUSE
        view, seconds, visible = frame.cells.view, frame.seconds, []
        for target in self.current, *self._earlier:
            cell = view.pixel(target.direction)
            target.hidden = not view.camera.contains(cell)
            if not target.hidden:
                visible.append((target, cell))
            else:
                if not frame.driven:  # no head can go after it
                    target.patience = 0.0
                self._coast(target, frame)
        if not visible:
            return
        share = -math.expm1(-seconds / (_HEAD_CLIMBING_TIME if frame.driven else _CLIMBING_TIME))
        width = _HEAD_CLIMBING_WIDTH if frame.driven else _CLIMBING_WIDTH
        found = _mean_shift(values, np.array([cell for _, cell in visible], np.float32), width)
        for (target, cell), (x, y, worth) in zip(visible, found.tolist(), strict=True):
            if worth < max(least, _FAINT, 0.1 * target.worth):
                # At the edge, it has probably left the view, and a head can go after it.
                edge = min(*cell, values.shape[1] - 1 - cell[0], len(values) - 1 - cell[1])
                target.hidden = frame.driven and edge < _RIM and target is not self.current
                target.patience -= seconds * (frame.info.clear and not target.hidden)
                self._coast(target, frame)
                continue
            step = turn_between(target.direction, view.direction((x, y)))
            if not target.placed:
                # The first sighting places a target. The way there is neither speed nor scatter.
                if target is self.current:
                    self._offset = moved(self._offset, step, -1)
                target.direction = moved(target.direction, step, 1)
                target.placed = math.hypot(*step) < _SAME_TARGET * frame.foa
                step = 0.0, 0.0
            target.direction = moved(target.direction, step, share)
            if target.sighted:
                target.velocity = moved(target.velocity, step, share / (seconds + _SPEED_TIME))
                change = moved(target.velocity, target.course, -1)
                target.course = moved(target.course, change, seconds / (seconds + _COURSE_TIME))
            target.worth = max(worth, target.worth * math.exp(-seconds / _WORTH_TIME))
            target.sighted = True
            target.dim = worth < _DIM * target.worth
            # What fades out has probably only paused; what ends at full strength has gone.
            pause = max(min(_SHORTEST_PAUSE / target.worth, patience), shortest)
            if target.is_stopping(frame):
                pause = max(patience, shortest)
            target.followed += seconds
            target.proof += worth * seconds
            target.patience = min(_SHORTEST_PAUSE + target.followed / 2, pause)
            noise = math.hypot(*step) - target.noise
            target.noise += noise * seconds / (seconds + _NOISE_TIME)

    def _coast(self, target: Target, frame: FrameContext) -> None:
        fading_time = _FORGETTING_TIME if target.patience > 0 else _FADING_TIME
        target.worth *= math.exp(-frame.seconds / fading_time - frame.travel / frame.foa)
        # Out of view it has probably walked on. In plain view it has probably stopped.
        speed_time = _FORGETTING_TIME if target.hidden else _SPEED_TIME
        target.velocity = moved((0, 0), target.velocity, math.exp(-frame.seconds / speed_time))
        target.sighted, target.dim = False, True

    def remembered(self, directions: Directions, frame: FrameContext) -> np.ndarray | float:
        """A peak on each target that the frame does not show, so that it stays on the map."""
        missed = [t for t in (self.current, *self._earlier) if t.dim and t.worth > GONE]
        if not missed:
            return 0.0
        widths = [(OUT_OF_VIEW_WIDTH if t.hidden else _PEAK_WIDTH) * frame.foa for t in missed]
        peaks = directions.peaks([target.direction for target in missed], widths)
        highest: np.ndarray = (peaks * np.array([[t.worth] for t in missed], np.float32)).max(0)
        return highest

    def left(self, directions: Directions, frame: FrameContext) -> np.ndarray | float:
        """The share of each direction's worth that is not used up."""
        used = [target for target in (self.current, *self._earlier) if target.used]
        if not used:
            return 1.0
        widths = [(2 * OUT_OF_VIEW_WIDTH if t.hidden else _USED_WIDTH) * frame.foa for t in used]
        peaks = directions.peaks([target.direction for target in used], widths)
        # Flat on top, or the rim of a used-up target would be worth more than its centre.
        np.minimum(1.5 * peaks, 1, out=peaks)
        peaks *= np.array([[target.used] for target in used], np.float32)
        left: np.ndarray = np.exp(math.log(_USED_UP) * peaks.max(0))
        return left


def _mean_shift(values: np.ndarray, cells: np.ndarray, width: float) -> np.ndarray:
    """For each of (K, 2) cells of a map, a step up it: rows of x, y and the height about there."""
    rows, columns = values.shape
    index = np.arange(max(rows, columns), dtype=np.float32)
    weights = values * values + 1e-12
    apart = np.square((cells.T[:, :, None] - index) / width)
    window = np.exp(-0.5 * np.minimum(apart, 9)) * (apart < min(3, _FARTHEST / width) ** 2)
    across, down = window[0, :, :columns], window[1, :, :rows]
    by_column, by_row = (down @ weights) * across, (across @ weights.T) * down
    heights = ((down @ (weights * values)) * across).sum(1)
    sums = np.array([by_column @ index[:columns], by_row @ index[:rows], heights])
    means: np.ndarray = (sums / by_row.sum(1)).T
    return means
