"""The last stage: from the regime and the interest points to a gaze, and a command for the head."""

from __future__ import annotations

import math

from ..control.parameters import LimitParameters
from ..control.supervisor import MotionSupervisor
from ..geometry.joints import JointParameters
from ..geometry.view import Angles, checked_angles
from ..signals import Choice, Eyes, FrameInfo, Gaze, Mode
from ..stage import FrameClock, generator
from .boredom import Boredom
from .curiosity import Curiosity
from .fixation import Fixation
from .gaze_shifts import GazeShifts
from .outlook import Outlook
from .parameters import ShiftParameters
from .people import People
from .priority import PriorityMap
from .pursuit import Pursuit, moved
from .workspace import Workspace

_DRIFT_TIME = 0.4  # s
_SMALL_SHIFT = 1.3  # FOA


class EyeballController:
    """Chooses the gaze, and steers the head there if it has joints and `drive` is set.

    `now` is a steady clock in nanoseconds, which only the watchdogs read.
    """

    def __init__(
        self,
        params: ShiftParameters,
        joints: JointParameters,
        limits: LimitParameters,
        seed: int,
        drive: bool,
    ) -> None:
        self._params, self._limits, self._drive = params, limits, drive
        self._pilot = MotionSupervisor(joints, limits)
        self._random = generator(seed, 'shifts')
        self._clock = FrameClock()
        self._request: Angles | None = None
        self._directed: Angles | None = None

    def observe_joints(self, angles: Angles, now: int) -> None:
        """Take the joints' latest pan and tilt."""
        if self._drive:
            self._pilot.observe_joints(angles, now)

    def look_at(self, pan: float, tilt: float) -> None:
        """Direct the gaze, from the next frame on, for `directed_time`."""
        self._request = checked_angles((pan, tilt), 'look_at')

    def enable(self, enabled: bool) -> None:
        """Hold the head or free it. Freeing it clears a fault."""
        self._pilot.enable(enabled)

    def hold_reason(self, now: int) -> str | None:
        """Why the head is being held, if it is."""
        return self._pilot.hold_reason(now)

    @property
    def faulted(self) -> bool:
        """Whether the head is held until `enable`."""
        return self._pilot.fault is not None

    def step(self, choice: Choice, eyes: Eyes | None, now: int) -> Gaze:
        """The gaze after one frame. `eyes` are the newest known; None when none are looked for."""
        info, pilot = choice.salience.info, self._pilot
        seconds = self._advance(info)
        if self._drive:
            pilot.observe_frame(info, now)
        held = pilot.hold_reason(now) is not None
        driven = pilot.measured is not None and info.has_joints
        arena = Workspace(info.view, pilot.reach if driven and not held else None, self._limits)

        priority = PriorityMap(choice.salience.surprise, info.view.camera)
        faces = self._people.update(eyes, info, seconds)
        if faces:
            priority.add_faces(faces, self._params.face_priority, seconds)
        if arena.reach:
            self._boredom.mute(priority, arena, seconds, info.clear)
            if info.clear:
                self._curiosity.see(info.view, self._time)
        people = self._people.known if eyes else None
        curiosity = self._params.curiosity if arena.reach else 0.0
        outlook = Outlook(choice, arena, priority, people, self._time, seconds, curiosity)

        if directed := self._direction(arena):
            self._shifts.begin(Fixation(directed, self._time))
        shifted = not directed and self._shifts.step(outlook)
        fixation = self._shifts.fixation
        target = fixation.target
        pixel = info.view.pixel(target.direction)
        x, y = info.view.camera.clip(pixel)
        if not arena.reach and (x, y) != pixel:
            target.direction = info.view.direction((x, y))

        command = None
        if driven:
            command = pilot.command(self._aim_at(target, outlook), target.velocity, info.stamp, now)
        mode = Mode.HOLDING if held else Mode.DIRECTED if directed else fixation.mode(outlook)
        if arena.reach and mode in (Mode.FIXATING, Mode.PURSUING):
            self._boredom.follow(target.direction, seconds, arena.foa)
        pan, tilt = arena.nearest(target.direction)
        in_view = tuple(face for _, face in faces)
        return Gaze(choice, x, y, pan, tilt, mode, priority.values, in_view, command, shifted)

    def _advance(self, info: FrameInfo) -> float:
        """Move time, and the target, on to this frame; return the seconds since the last."""
        seconds, fresh = self._clock.tick(info)
        if fresh:
            camera = info.view.camera
            centre = info.view.direction(((camera.width - 1) / 2, (camera.height - 1) / 2))
            self._time, self._aim, self._directed = 0.0, centre, None
            self._people, self._boredom = People(), Boredom(self._params.boredom_time)
            self._curiosity = Curiosity(self._pilot.reach)
            self._shifts = GazeShifts(self._params, self._curiosity, self._random, centre)
        else:
            self._time += seconds
            base_turn = moved(info.base_turn, self._base_turn, -1)
            self._shifts.fixation.target.advance(seconds, base_turn)
            self._boredom.turn(base_turn)
        self._base_turn: Angles = info.base_turn
        return seconds

    def _direction(self, arena: Workspace) -> Angles | None:
        """The `look_at` direction, while it lasts."""
        if self._request:
            self._directed, self._request = self._request, None
            wait = arena.travel_time(self._directed) + self._params.directed_time
            self._directed_until = self._time + wait
        if self._directed and self._time > self._directed_until:
            self._directed = None
        return self._directed

    def _aim_at(self, target: Pursuit, outlook: Outlook) -> Angles:
        """The head's goal. As in people, small shifts are the gaze's alone and the head drifts."""
        seconds = outlook.seconds
        aim = moved(self._aim, target.velocity, seconds)
        error = moved(target.direction, aim, -1)
        share = (
            seconds / _DRIFT_TIME + (math.hypot(*error) / (_SMALL_SHIFT * outlook.arena.foa)) ** 4
        )
        self._aim = moved(aim, error, min(share, 1.0))
        # The picture is `delay` old, and the head gets there one frame from now.
        lead = max(outlook.choice.salience.info.delay, 0) + seconds
        return moved(self._aim, target.velocity, lead)
