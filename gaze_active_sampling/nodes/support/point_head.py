"""The `point_head` action. Importing this needs control_msgs."""

from __future__ import annotations

import math
import time
from dataclasses import dataclass
from functools import partial
from itertools import count
from typing import TYPE_CHECKING

from control_msgs.action import PointHead
from rclpy.action import ActionServer, CancelResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future

from ...attention.directions import distance
from ...control.parameters import LimitParameters
from ...errors import InputError
from ...geometry.view import Angles
from ...signals import SECOND
from .convert import nanoseconds
from .interface import Interface, Move
from .points import Anchor
from .waiting import NotYetError

if TYPE_CHECKING:
    from ..eyeball_controller import EyeballControllerNode

_OFF_AXIS = 0.5  # rad; more than tf and the joints differ by during a turn
_SLOWEST = 0.01  # rad/s
_RESULTS_KEPT = 10  # s
_REPLACED = 'a newer goal has replaced it'


@dataclass
class _Goal:
    handle: ServerGoalHandle
    number: int
    move: Move
    failure: Future  # gives '' on success
    anchor: Anchor | None = None
    direction: Angles = (0.0, 0.0)
    turn: float = 0.0  # rad from where the head was when the goal began


class PointHeadAction(Interface):
    """Serves one goal at a time. A goal that is refused leaves the running one alone."""

    def __init__(self, node: EyeballControllerNode) -> None:
        super().__init__(node)
        self._goal: _Goal | None = None
        self._numbers, self._newest = count(1), 0
        self._server = ActionServer(
            node,
            PointHead,
            'point_head',
            self._execute,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            callback_group=ReentrantCallbackGroup(),
            result_timeout=_RESULTS_KEPT,
        )

    def aim(self) -> None:
        """Follow the point while the head and the base move."""
        if (goal := self._goal) and goal.anchor:
            try:
                goal.direction = self._reachable(goal.anchor)
                self.stage.point(goal.direction, self._speed(goal))
            except InputError as error:
                self._finish(str(error))

    def update(self) -> None:
        """Send feedback, and end the goal on arrival, on a cancel, or if the head cannot go on."""
        super().update()
        if (goal := self._goal) is None:
            return
        if (error := self.stage.error) is not None and not self.stage.parked:
            goal.handle.publish_feedback(PointHead.Feedback(pointing_angle_error=float(error)))
        if goal.handle.is_cancel_requested:
            self._finish('it was cancelled')
        elif self.stage.parked:
            self._finish('the head is parked')
        elif (outcome := goal.move.outcome()) is not None:
            self._finish(outcome)

    async def _execute(self, handle: ServerGoalHandle) -> PointHead.Result:
        goal = _Goal(handle, next(self._numbers), Move(self.node), Future())
        self.waiting.submit(partial(self._begin, goal), goal.failure.set_result)
        failure = await goal.failure
        if handle.is_cancel_requested:
            handle.canceled()
        elif failure:
            # PointHead's result has no field for the reason.
            self.node.events.aborted(goal.direction, failure)
            if failure != _REPLACED:
                self.node.health.refuse(f'{self.node.resolve_topic_name("point_head")}: {failure}')
            handle.abort()
        else:
            handle.succeed()
        return PointHead.Result()

    def _begin(self, goal: _Goal) -> None:
        request = goal.handle.request
        if goal.number < self._newest or goal.handle.is_cancel_requested:
            raise InputError(_REPLACED)
        if not 0 <= request.max_velocity <= math.inf:
            raise InputError(f'max_velocity must be 0 or more, not {request.max_velocity}')
        if self.stage.parked:
            raise InputError('the head is parked')
        if obstacle := self.node.obstacle():
            raise NotYetError(obstacle)
        self._check_axis(request)
        goal.anchor = self.points.anchor(request.target.header, request.target.point)
        goal.direction = self._reachable(goal.anchor)

        self._finish(_REPLACED)
        self._goal, self._newest = goal, goal.number
        self.stage.point(goal.direction)
        goal.turn, goal.move.began = self.stage.error or 0.0, time.monotonic_ns()
        goal.move.begin(self._speed(goal))

    def _finish(self, failure: str) -> None:
        goal, self._goal = self._goal, None
        if goal:
            self.stage.point(None)
            if goal.anchor and not failure:
                self.node.look_at.face(goal.anchor, goal.direction)
            goal.failure.set_result(failure)

    def _reachable(self, anchor: Anchor) -> Angles:
        pan, tilt = self.points.direction(anchor)
        if not self.stage.can_face(pan, tilt):
            raise InputError(
                f'the point is out of reach: pan {pan:.2f} and tilt {tilt:.2f} rad lie beyond '
                'pan_limits or tilt_limits'
            )
        return pan, tilt

    def _speed(self, goal: _Goal) -> float:
        """The lowest of `max_speed`, `max_velocity`, and the speed that takes `min_duration`."""
        request = goal.handle.request
        speed = min(self.node.settings[LimitParameters].max_speed, request.max_velocity or math.inf)
        if (least := nanoseconds(request.min_duration)) > time.monotonic_ns() - goal.move.began:
            speed = min(speed, goal.turn * SECOND / least)
        return max(speed, _SLOWEST)

    def _check_axis(self, request: PointHead.Goal) -> None:
        """It is always the camera's axis that is pointed, so refuse a goal that means another."""
        frame, axis = request.pointing_frame.lstrip('/'), request.pointing_axis
        if not (frame and (axis.x or axis.y or axis.z)):
            return
        if frame == self.points.camera_frame:
            off = math.atan2(math.hypot(axis.x, axis.y), axis.z)
        else:
            off = distance(self.points.axis(frame, axis), self.stage.supervisor.measured or (0, 0))
        if not off < _OFF_AXIS:
            raise InputError(
                f"pointing_axis in {frame!r} is {math.degrees(off):.0f}° from the camera's axis, "
                'which is the only one that can be pointed'
            )
