"""The last stage: from surprise and the regime to a gaze, and a command for the head."""

from __future__ import annotations

import math
from collections.abc import Hashable, Sequence
from dataclasses import replace

from ..control.parameters import LimitParameters
from ..control.supervisor import MotionSupervisor
from ..errors import InputError
from ..geometry.joints import JointParameters
from ..geometry.view import Angles, View, checked_angles
from ..signals import Choice, Command, Detection, Eyes, Gaze, Mode, Person
from ..stage import FrameClock, generator
from .aim import HeadAim
from .context import Cells, FrameContext
from .cues import CueSource
from .directions import distance, moved
from .events import EventLog
from .parameters import ShiftParameters, checked_number
from .people import carried
from .priority import PriorityMap
from .requests import Request, Requests
from .sources import Source, meeting_point, person_at
from .view_history import ViewHistory
from .walk import Walk
from .workspace import Workspace
from .zones import is_ignored

_ARRIVED = 0.03  # rad; more than a servo's sag or a coarse encoder's step
_PURSUIT_SPEED = 0.02  # rad/s
_LONGEST_LEAD = 0.5  # s
_DRIVING_TIME = 2.0  # s after the last travel for which the base is taken to drive
_PARKING_TIME = 1.0  # s in which a head that has arrived comes to rest


class EyeballController:
    """Chooses the gaze, and steers the head there if it has joints and `drive` is set.

    `now` is a steady clock in nanoseconds, which only the supervisor reads.
    """

    def __init__(
        self,
        params: ShiftParameters,
        joints: JointParameters,
        limits: LimitParameters,
        seed: int,
        drive: bool,
        sources: Sequence[Source] = (),
    ) -> None:
        self._params, self._drive, self._sources = params, drive, sources
        self.supervisor = MotionSupervisor(joints, limits)
        self._walk = Walk(params, generator(seed, 'shifts'))
        self._clock, self._requests = FrameClock(), Requests()
        self._cues, self._events = CueSource(), EventLog()
        self._views = ViewHistory()
        self._frame: FrameContext | None = None
        self._travel = self._new_travel = self._driving = 0.0
        self._max_speed, self._goal_speed = limits.max_speed, math.inf

    def configure(
        self, params: ShiftParameters, joints: JointParameters, limits: LimitParameters
    ) -> None:
        """Take new parameters, and keep what is remembered."""
        self.supervisor.configure(joints, limits)
        self._walk.configure(params)
        self._params, self._max_speed = params, limits.max_speed

    def observe_joints(self, angles: Angles, now: int) -> None:
        """Take the joints' latest pan and tilt."""
        if self._drive:
            self.supervisor.observe_joints(angles, now)

    def observe_travel(self, travel: float) -> None:
        """Take the latest `Motion.travel`."""
        self._new_travel += max(travel - self._travel, 0.0)
        self._travel = travel

    def look_at(self, pan: float, tilt: float, duration: float | None = None) -> bool:
        """Face a direction, and stay for `duration` or `directed_time` once the head is there.

        The result is False if the point must wait, because another stream of them has the head.
        """
        direction = checked_angles((pan, tilt), 'look_at')
        if duration is None:
            duration = self._params.directed_time
        return self._requests.look_at(direction, checked_number(duration, 'duration', math.inf))

    def re_aim(self, pan: float, tilt: float) -> None:
        """Move the running `look_at` without renewing it."""
        self._requests.re_aim(checked_angles((pan, tilt), 'look_at'))

    def point(self, direction: Angles | None, max_speed: float | None = None) -> None:
        """Face a goal, which outranks `look_at`, until it is replaced or set to None."""
        self._requests.point(None if direction is None else checked_angles(direction, 'the goal'))
        self._goal_speed = max_speed if direction and max_speed else math.inf

    def cue(
        self, pan: float, tilt: float, strength: float, duration: float, key: Hashable = None
    ) -> None:
        """Put a peak on the map for `duration` seconds. A new mover has strength 1."""
        self._cues.cue((pan, tilt), strength, duration, key)

    def detect(self, detections: Sequence[Detection]) -> None:
        """Put a detector's findings on the map, in place of its last."""
        self._cues.detect(detections, self._params)

    def attend(self, person: int | None) -> None:
        """Stay with one person until they leave. None releases them."""
        known = [each.id for each in self._frame.people] if self._frame else []
        if person is not None and person not in known:
            raise InputError(f'nobody has the id {person!r}; the known ids are {known}')
        self._requests.person = person

    def park(self) -> None:
        """Go to `home`, and hold there until `enable`."""
        self._requests.parking = Request(self._params.home, _PARKING_TIME)

    def enable(self, enabled: bool) -> None:
        """Hold the head or free it. Freeing it clears a fault and ends parking."""
        self.supervisor.enable(enabled)
        if enabled:
            self._requests.parking = None
            self._walk.restart()

    def hold_reason(self, now: int) -> str | None:
        """Why the head is being held, if it is."""
        reason = self.supervisor.hold_reason(now)
        return 'parked' if reason == 'disabled' and self.parked and self.arrived else reason

    @property
    def faulted(self) -> bool:
        """Whether the head is held until `enable`."""
        return self.supervisor.fault is not None

    @property
    def parked(self) -> bool:
        """Whether the head is at `home`, or on its way there, until `enable`."""
        return self._requests.parking is not None

    @property
    def looking_at(self) -> Angles | None:
        """The direction of the running `look_at`."""
        return self._requests.looking_at

    @property
    def error(self) -> float | None:
        """Radians that the joints are short of `home`, the goal or `look_at`; None without one."""
        request, measured = self._requests.current, self.supervisor.measured
        if request is None or measured is None:
            return None
        return distance(measured, self.supervisor.nearest(request.direction))

    @property
    def arrived(self) -> bool:
        """Whether `error` is as small as a head can be expected to make it."""
        return (error := self.error) is not None and error < _ARRIVED

    def can_face(self, pan: float, tilt: float) -> bool:
        """Whether a direction is within the head's limits."""
        return distance((pan, tilt), self.supervisor.nearest((pan, tilt))) < _ARRIVED / 3

    def view_at(self, stamp: int | None) -> View | None:
        """The view of a recent picture, or of the last one; None if it is not known."""
        return self._views.at(stamp)

    def step(self, choice: Choice, eyes: Eyes | None, now: int) -> Gaze:
        """The gaze after one frame. `eyes` are the newest known; None when none are looked for."""
        info = choice.salience.info
        if self._drive:
            self.supervisor.observe_frame(info, now)
        held = self.supervisor.hold_reason(now) is not None
        steered = self.supervisor.measured is not None and info.has_joints
        seen = carried(eyes, info)
        frame = self._advance(choice, seen.people if eyes else None, driven=steered and not held)

        self._map.update(choice.salience.surprise, frame, self._params)
        directed, person = self._obey(frame)
        regime = None
        if not (directed or person):
            goal = self.supervisor.nearest(self._aim.direction) if frame.driven else info.view.axis
            regime = self._walk.step(self._map, choice.regime, frame, goal)
        if regime and regime is not choice.regime:
            choice = replace(choice, regime=regime)

        target, direction = self._map.targets.current, self._map.targets.gaze
        pixel = info.view.pixel(direction)
        x, y = info.view.camera.clip(pixel)
        if not frame.driven and (x, y) != pixel:
            direction = info.view.direction((x, y))
            self._map.targets.shift(direction, 0.0, frame.foa)
        command = self._steer(frame, directed, now) if steered else None
        pan, tilt = self.supervisor.nearest(direction) if frame.driven else direction

        person = None if directed else person or person_at(target.direction, frame)
        found = not directed and (person is not None or target.is_confirmed(frame))
        return Gaze(
            choice,
            x,
            y,
            pan,
            tilt,
            self._mode(held, bool(directed), found, person),
            self._map.in_view,
            seen.faces,
            command,
            shifted=regime is not None,
            people=tuple(each for each in frame.people if each.in_view),
            attended=person.id if person else None,
            events=self._events.step(frame.people, (pan, tilt) if found else None, frame.seconds),
            zones=self._params.ignore_zones,
            cues=self._cues.directions,
        )

    def _advance(
        self, choice: Choice, people: tuple[Person, ...] | None, driven: bool
    ) -> FrameContext:
        """Move time on to a frame. After a reset, nothing is remembered."""
        info, shape, last = choice.salience.info, choice.salience.surprise.shape, self._frame
        seconds, fresh = self._clock.tick(info)
        if fresh or last is None:
            camera = info.view.camera
            centre = info.view.direction(((camera.width - 1) / 2, (camera.height - 1) / 2))
            self._map, self._aim = PriorityMap(centre, self._cues, self._sources), HeadAim(centre)
            self._walk.restart()
            self._views = ViewHistory()
            last = None
        self._views.add(info)
        unchanged = last and last.cells.frame_view == info.view and last.cells.shape == shape
        zones = self._params.ignore_zones
        self._driving = _DRIVING_TIME if self._new_travel else self._driving - seconds
        self._frame = FrameContext(
            info,
            last.time + seconds if last else 0.0,
            seconds,
            people is not None,
            tuple(each for each in people or () if not is_ignored((each.pan, each.tilt), zones)),
            Workspace(info.view, self.supervisor.reach if driven else None),
            last.cells if last and unchanged else Cells(info.view, shape),
            moved(info.base_turn, (last.info if last else info).base_turn, -1),
            self._new_travel,
            self._driving > 0,
        )
        self._new_travel = 0.0
        return self._frame

    def _obey(self, frame: FrameContext) -> tuple[Request | None, Person | None]:
        """Put the gaze where it is asked to be: in a direction, or else on a person."""
        requests = self._requests
        requests.advance(frame.seconds, self.arrived or not (frame.driven or self.parked))
        person = next((each for each in frame.people if each.id == requests.person), None)
        requests.person = person.id if person else None
        if requests.parking and requests.parking.time_left < 0:
            self.supervisor.enable(False)
        directed = requests.current
        if direction := directed.direction if directed else person and meeting_point(person, frame):
            self._map.targets.shift(direction, 0.0, frame.foa)
            self._map.targets.place(direction)
            self._walk.restart()
        return directed, person

    def _steer(self, frame: FrameContext, directed: Request | None, now: int) -> Command | None:
        aim, lead = self._aim, frame.seconds
        if directed:
            aim.obey(directed, frame.seconds)
        else:
            aim.follow(self._map.targets.current, frame.seconds, frame.foa)
            # The target was there when the picture was taken.
            lead += min(max(frame.info.delay, 0), _LONGEST_LEAD)
        goal = moved(aim.direction, aim.velocity, lead)
        pace = min(self._walk.pace, max(self._goal_speed / self._max_speed, 1e-3))
        return self.supervisor.command(goal, aim.velocity, frame.info.stamp, now, pace)

    def _mode(self, held: bool, directed: bool, found: bool, person: Person | None) -> Mode:
        if held or (self.parked and self.arrived):
            return Mode.HOLDING
        if not found:
            return Mode.DIRECTED if directed else Mode.EXPLORING
        if person and person.face:
            return Mode.EYE_CONTACT
        moving = math.hypot(*self._map.targets.current.velocity) > _PURSUIT_SPEED
        return Mode.PURSUING if moving else Mode.FIXATING
