"""What a camera and a head publish, made usable. Messages come from rclpy or from a bag."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

from ..geometry.joints import JointParameters
from ..geometry.view import Angles
from ..signals import SECOND

_MAX_JOINT = 1e4  # rad; beyond it a value is a driver's placeholder
_MAX_SKEW = SECOND  # stamps whose ages differ by more are not on one clock
# Seconds by which joints may be ahead of the frames that arrive with them, if both are on one
# clock: pictures can be slow to come, but joints are not. Two ranges avoid dithering.
_LEAD_TO_KEEP, _LEAD_TO_REGAIN = (-0.15, 1.0), (-0.03, 0.8)
_YOUNG = 60 * SECOND  # a clock that was once seen so low began at zero, and may do so again
_MIN_STEP = SECOND // 1000
_DRIFT = 0.01  # share of a longer delay that is believed at each frame


def stamp_of(message: Any) -> int:
    """A message's header stamp in nanoseconds; 0 if it is unset."""
    stamp = message.header.stamp
    return max(int(stamp.sec) * SECOND + int(stamp.nanosec), 0)


class JointReader:
    """Finds pan and tilt in JointState messages, which may list any joints in any order."""

    def __init__(self, params: JointParameters) -> None:
        self._params = params
        self._values: dict[str, float] = {}
        self._fresh: set[str] = set()

    def read(self, message: Any) -> Angles | None:
        """Pan and tilt, once both have been reported since the last answer.

        So two drivers may each publish one joint, and a joint that falls silent or turns to NaN
        makes the pose go stale instead of seeming to stand still.
        """
        pan, tilt = self._params.joint_names
        for name, value in zip(message.name, message.position, strict=False):
            if name in (pan, tilt) and math.fabs(value) < _MAX_JOINT:
                self._values[name] = float(value)
                self._fresh.add(name)
        if len(self._fresh) < 2:
            return None
        self._fresh.clear()
        return self._params.to_angles((self._values[pan], self._values[tilt]))


class Timeline:
    """Puts frames and joints on one clock, the camera's, whatever their stamps say.

    `arrival` is when a message came, in nanoseconds: a steady clock's reading, or a bag's time of
    recording. Good stamps pass unchanged, and so does a jump back, which resets the stages.
    `warn` is called once for each kind of repair.
    """

    def __init__(self, warn: Callable[[str], object]) -> None:
        self._warn = warn
        self._warned: set[str] = set()
        self._last_frame: int | None = None
        self._frame_clock: int | None = None  # the frames' time minus arrival time
        self._frames_stamped = self._joints_stamped = True
        self._time = 0
        self._from_zero = False

    def frame(self, stamp: int, arrival: int) -> int:
        """The time of a frame."""
        last, self._last_frame = self._last_frame, stamp
        self._frames_stamped = (stamp > 0 or self._from_zero) and stamp != last
        self._from_zero |= 0 < stamp < _YOUNG
        clock, known = stamp - arrival, self._frame_clock
        if last is None or known is None:  # a recording or a simulation may well begin at zero
            self._frame_clock, self._time = clock, stamp
        elif not self._frames_stamped:
            self._say('image stamps are zero or do not advance: using arrival time')
            self._time = max(arrival + known, self._time + _MIN_STEP)
        else:
            # The quickest frames show the clock best; the others were held up on the way.
            late = known - clock
            self._frame_clock = known - int(late * _DRIFT) if 0 < late < _MAX_SKEW else clock
            # A repaired time that ran a little ahead must not look like a jump back.
            overtaken = last < stamp <= self._time < stamp + _MAX_SKEW
            self._time = self._time + _MIN_STEP if overtaken else stamp
        return self._time

    def joints(self, stamp: int, arrival: int) -> int | None:
        """The time of a joint state on the frames' clock; None before the first frame."""
        if self._frame_clock is None or self._last_frame is None:
            return None
        arrived = arrival + self._frame_clock
        # In a paused or slow simulation arrival time runs ahead, but the stamps still agree.
        leads = stamp - arrived, stamp - self._last_frame
        low, high = _LEAD_TO_KEEP if self._joints_stamped else _LEAD_TO_REGAIN
        self._joints_stamped = any(low <= lead / SECOND <= high for lead in leads)
        stamped = stamp > 0 and (self._frames_stamped or self._time == 0)
        if (stamped and self._joints_stamped) or stamp == self._time:
            return stamp
        if self._frames_stamped:
            self._say("joint stamps are zero or not on the images' clock: using arrival time")
        return arrived

    def _say(self, text: str) -> None:
        if text not in self._warned:
            self._warned.add(text)
            self._warn(text)
