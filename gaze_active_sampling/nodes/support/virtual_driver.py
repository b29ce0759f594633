"""The virtual head's side of each kind of driver."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from rclpy.action import ActionServer, CancelResponse, GoalResponse
from sensor_msgs.msg import JointState
from trajectory_msgs.msg import JointTrajectory

from ...control.drivers import COMMAND_TOPICS, Waypoint
from ...control.parameters import LimitParameters
from ...errors import InputError
from ...geometry.view import Angles, checked_angles
from ...signals import SECOND
from ...sim.virtual_head import VirtualHead
from .base import GazeNode
from .driver_messages import message_type, topic_suffixes, trajectory_action
from .trajectory_goals import action_beside

_STRETCH_INTERVAL = 0.2  # s; Stretch rejects a goal that comes sooner after an active one


class VirtualDriver:
    """Hands commands to a virtual head: those of its `driver`, and always `joint_trajectory`.

    `catch_up` is called before each command, and `on_command` after it.
    """

    def __init__(
        self,
        node: GazeNode,
        head: VirtualHead,
        names: Sequence[str],
        limits: LimitParameters,
        catch_up: Callable[[], object],
        on_command: Callable[[], object],
    ) -> None:
        self._head, self._names, self._driver = head, list(names), limits.driver
        self._catch_up, self._on_command = catch_up, on_command
        self._positions: dict[int, float] = {}  # with one topic a joint, those that have come
        self._goal: Any = None  # the active one
        self._goal_start = self._goal_end = 0.0
        self._endings: dict[bytes, str] = {}  # how each goal is about to end, by its id
        self._server: ActionServer | None = None

        def listen(kind: type, topic: str, take: Callable[[Any], object]) -> None:
            node.listen(kind, topic, take, 5, latched=node.lockstep)

        listen(JointTrajectory, 'joint_trajectory', self._take_trajectory)
        topic = COMMAND_TOPICS[limits.driver]
        if limits.driver == 'follow_joint_trajectory':
            self._serve(node, node.resolve_topic_name(topic))
        elif limits.driver == 'joint_trajectory':
            if head.params.trajectory_controller:
                self._serve(node, action_beside(node.resolve_topic_name(topic)))
        elif limits.driver == 'float64':
            for axis, end in enumerate(topic_suffixes(limits.driver)):
                name = node.resolve_topic_name(topic) + end
                listen(message_type(limits), name, self._one_joint(axis))
        else:
            listen(message_type(limits), topic, self._take_pair)

    def tick(self) -> None:
        """End the active goal when its time is up or it is cancelled."""
        if self._goal and self._goal.is_cancel_requested:
            self._head.command(self._head.joints(), 0.0)
            self._end_goal('canceled')
        elif self._goal and self._head.time >= self._goal_end:
            self._end_goal('succeed')

    def _take_trajectory(self, trajectory: JointTrajectory) -> None:
        path = self._path(trajectory)
        # The real controller, too, reports success to a client whose goal is replaced in this way.
        self._end_goal('succeed')
        self._do(lambda: self._head.follow(path))

    def _take_pair(self, message: Any) -> None:
        if isinstance(message, JointState):
            position = checked_angles(message.position, 'position')
            speed = checked_angles(message.velocity, 'velocity')
            self._do(lambda: self._head.go(position, speed))
            return
        values = message.data if hasattr(message, 'data') else (message.pan, message.tilt)
        pair = checked_angles(values, 'the command')
        if self._driver == 'velocity':
            self._do(lambda: self._head.turn(pair))
        else:
            self._do(lambda: self._head.command(pair, 0.0))

    def _one_joint(self, axis: int) -> Callable[[Any], None]:
        def take(message: Any) -> None:
            self._positions[axis] = message.data
            if len(self._positions) == 2:
                pair = self._positions.pop(0), self._positions.pop(1)
                self._do(lambda: self._head.command(pair, 0.0))

        return take

    def _do(self, move: Callable[[], object]) -> None:
        self._catch_up()
        move()
        self._on_command()

    def _path(self, trajectory: JointTrajectory) -> list[Waypoint]:
        names, points = list(trajectory.joint_names), trajectory.points
        if sorted(names) != sorted(self._names):
            raise InputError(f'it names the joints {names}, not {self._names}')
        if not points or any(len(point.positions) != len(names) for point in points):
            raise InputError('it has no position for each joint')
        times = [p.time_from_start.sec + p.time_from_start.nanosec / SECOND for p in points]
        if times != sorted(set(times)):
            raise InputError('the times of its points do not increase')
        order = [names.index(name) for name in self._names]
        positions: list[Angles] = [
            checked_angles([point.positions[i] for i in order], 'position') for point in points
        ]
        return list(zip(times, positions, strict=True))

    def _serve(self, node: GazeNode, action: str) -> None:
        self._action = trajectory_action()
        self._server = ActionServer(
            node,
            self._action,
            action,
            self._finish,
            goal_callback=self._judge_goal,
            handle_accepted_callback=self._begin_goal,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
        )

    def _judge_goal(self, goal: Any) -> GoalResponse:
        try:
            self._path(goal.trajectory)
        except InputError:
            return GoalResponse.REJECT
        self._catch_up()
        too_soon = self._goal and self._head.time - self._goal_start < _STRETCH_INTERVAL
        rejected = too_soon and not self._head.params.trajectory_controller
        return GoalResponse.REJECT if rejected else GoalResponse.ACCEPT

    def _begin_goal(self, goal: Any) -> None:
        self._end_goal('abort')
        path = self._path(goal.request.trajectory)
        self._goal, self._goal_start = goal, self._head.time
        self._goal_end = self._goal_start + path[-1][0]
        self._do(lambda: self._head.take_goal(path))

    def _end_goal(self, how: str) -> None:
        goal, self._goal = self._goal, None
        if goal is not None:
            self._endings[bytes(goal.goal_id.uuid)] = how
            goal.execute()

    def _finish(self, goal: Any) -> Any:
        how = self._endings.pop(bytes(goal.goal_id.uuid))
        getattr(goal, 'canceled' if goal.is_cancel_requested else how)()
        return self._action.Result()
