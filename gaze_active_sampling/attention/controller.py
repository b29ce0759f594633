"""The last stage: from the regime and the interest points to a gaze, and a command for the head."""

from __future__ import annotations

import math

import numpy as np

from ..head.parameters import JointParameters, LimitParameters
from ..head.pilot import Pilot
from ..head.view import Angles, checked_angles
from ..signals import Choice, Eyes, FrameInfo, Gaze, Mode
from .arena import Arena
from .curiosity import Curiosity
from .gaze_shifts import GazeShifts, Scene
from .parameters import ShiftParameters
from .people import People
from .priority import PriorityMap
from .pursuit import Pursuit
from .stage import FrameClock, generator

_DRIFT_TIME = 0.4  # s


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
        self._params, self._drive = params, drive
        self._travel_time = 1 / limits.max_speed + math.sqrt(1 / limits.max_acceleration)
        self._pilot = Pilot(joints, limits)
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
        view = info.view
        seconds, fresh = self._clock.tick(info)
        if fresh:
            self._start(info)
        else:
            self._time += seconds
        if self._drive:
            pilot.observe_frame(info, now)
        held = pilot.hold_reason(now) is not None
        driven = pilot.measured is not None and info.has_joints
        arena = Arena(view, pilot.reach if driven and not held else None)

        priority = PriorityMap(choice.salience.surprise, view.camera)
        faces = self._people.update(eyes, info, seconds)
        if faces:
            priority.add_faces(faces, self._params.face_priority, seconds)
        if arena.reach and info.clear:
            self._curiosity.see(view, self._time)

        shifts, base_turn = self._shifts, np.array(info.base_turn)
        shifts.target.advance(seconds, base_turn - self._base_turn)
        self._base_turn = base_turn
        if directed := self._direction(info):
            shifts.start_at(np.array(directed), self._time)
        else:
            seeks_faces = eyes is not None
            shifts.step(
                Scene(
                    choice,
                    arena,
                    priority,
                    self._people,
                    self._time,
                    seconds,
                    seeks_faces,
                    self._travel_time,
                )
            )

        target = shifts.target
        x, y = seen_at = view.pixels(target.direction[None])[0].tolist()
        x, y = min(max(x, 0.0), view.camera.width - 1.0), min(max(y, 0.0), view.camera.height - 1.0)
        if not arena.reach and [x, y] != seen_at:
            target.direction = view.angles(np.array([[x, y]]))[0]
        pan, tilt = (
            np.clip(target.direction, *arena.reach) if arena.reach else target.direction
        ).tolist()

        command = None
        if driven:
            # The picture is `delay` old, and the head gets there one frame from now.
            goal = self._steady_aim(target, seconds, arena.foa) + target.velocity * (
                max(info.delay, 0) + seconds
            )
            command = pilot.command(
                tuple(goal.tolist()), tuple(target.velocity.tolist()), info.stamp, now
            )
        mode = Mode.HOLDING if held else Mode.DIRECTED if directed else shifts.mode
        in_view = tuple(face for _, face in faces)
        return Gaze(choice, x, y, pan, tilt, mode, priority.values, in_view, command)

    def _start(self, info: FrameInfo) -> None:
        camera = info.view.camera
        centre = info.view.angles(np.array([[camera.width - 1, camera.height - 1]]) / 2)[0]
        self._time = 0.0
        self._aim = centre
        self._base_turn = np.array(info.base_turn)
        self._directed = None
        self._people = People()
        self._curiosity = Curiosity(self._pilot.reach)
        self._shifts = GazeShifts(self._params, self._curiosity, self._random, centre)

    def _steady_aim(self, target: Pursuit, seconds: float, foa: float) -> np.ndarray:
        """Small shifts are the gaze's alone, as they are the eyes' in people; the head drifts after."""
        aim = self._aim + target.velocity * seconds
        error = target.direction - aim
        share = seconds / _DRIFT_TIME + (math.hypot(*error.tolist()) / (1.3 * foa)) ** 4
        self._aim = aim + min(share, 1.0) * error
        return self._aim

    def _direction(self, info: FrameInfo) -> Angles | None:
        """The `look_at` direction, while it lasts."""
        if self._request:
            self._directed, self._request = self._request, None
            goal = np.clip(self._directed, *self._pilot.reach)
            travel = math.dist(goal, (info.view.pan, info.view.tilt)) * self._travel_time
            self._directed_until = self._time + travel + self._params.directed_time
        if self._directed and self._time > self._directed_until:
            self._directed = None
        return self._directed
