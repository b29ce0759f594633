"""A trajectory controller's action: sending goals to it, and noticing other clients' goals."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Any

from action_msgs.msg import GoalStatus, GoalStatusArray
from rclpy.action import ActionClient
from rclpy.node import Node
from rclpy.qos import qos_profile_action_status_default
from trajectory_msgs.msg import JointTrajectory
from unique_identifier_msgs.msg import UUID

from .driver_messages import trajectory_action

_ACTIVE = GoalStatus.STATUS_ACCEPTED, GoalStatus.STATUS_EXECUTING, GoalStatus.STATUS_CANCELING
_OUR_MARK = os.urandom(8)  # the first half of the id of every goal from this process
_REJECTIONS = 3  # in a row, before they are reported


def action_beside(topic: str) -> str:
    """The name of the action of the trajectory controller that listens on `topic`."""
    return f'{topic.rpartition("/")[0]}/follow_joint_trajectory'


class GoalWatch:
    """Tells `on_change` whether a goal from another client is active."""

    def __init__(self, node: Node, action: str, on_change: Callable[[bool], object]) -> None:
        self._node, self._topic, self._on_change = node, f'{action}/_action/status', on_change
        self.has_server = False
        self._in_use = False
        node.create_subscription(
            GoalStatusArray, self._topic, self._take, qos_profile_action_status_default
        )

    def tick(self) -> None:
        """A server that has gone will never report the end of its goal."""
        had_server, self.has_server = self.has_server, self._node.count_publishers(self._topic) > 0
        if had_server and not self.has_server:
            self._set(False)

    def _take(self, statuses: GoalStatusArray) -> None:
        self.has_server = True
        active = (goal for goal in statuses.status_list if goal.status in _ACTIVE)
        self._set(any(bytes(goal.goal_info.goal_id.uuid[:8]) != _OUR_MARK for goal in active))

    def _set(self, in_use: bool) -> None:
        if in_use != self._in_use:
            self._in_use = in_use
            self._on_change(in_use)


class GoalSender:
    """Sends each trajectory as a goal, which replaces the one before."""

    def __init__(self, node: Node, action: str, patient: bool) -> None:
        self._patient = patient  # it waits for the server, since lock step may lose no goal
        self._type, self._action = trajectory_action(), action
        self._client = ActionClient(node, self._type, action)
        self._rejections = 0

    @property
    def problem(self) -> str | None:
        """Why the goals do not reach the head, if that is known."""
        if not self._client.server_is_ready():
            return f'no action server on {self._action}: check command_topic'
        if self._rejections >= _REJECTIONS:
            return f'{self._action} rejects the goals: check joint_names, and that it is active'
        return None

    def publish(self, trajectory: JointTrajectory) -> None:
        """Send one goal, if there is a server."""
        if self._client.server_is_ready() or (self._patient and self._client.wait_for_server(10)):
            goal_id = UUID(uuid=list(_OUR_MARK + os.urandom(8)))
            goal = self._type.Goal(trajectory=trajectory)
            self._client.send_goal_async(goal, goal_uuid=goal_id).add_done_callback(self._answered)

    def _answered(self, future: Any) -> None:
        handle = future.result()
        self._rejections = 0 if handle and handle.accepted else self._rejections + 1
