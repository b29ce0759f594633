"""The `people` and `events` topics, and the `attend` service."""

from __future__ import annotations

from std_msgs.msg import Header

from ... import msg
from ...attention.controller import EyeballController
from ...errors import InputError
from ...geometry.view import Angles
from ...signals import Gaze
from ...srv import Attend
from .base import GazeNode
from .convert import people_message


class PeopleTopic:
    """Says who is in view, and lets the robot choose one of them."""

    def __init__(self, node: GazeNode, stage: EyeballController) -> None:
        self._node, self._stage = node, stage
        self._publisher = node.output(msg.People, 'people')
        node.create_service(Attend, 'attend', self._attend)

    def publish(self, gaze: Gaze, header: Header) -> None:
        """Send the people of one frame."""
        if self._node.run.faces and self._node.is_heard(self._publisher):
            self._publisher.publish(people_message(gaze, header))

    def _attend(self, request: Attend.Request, response: Attend.Response) -> Attend.Response:
        try:
            if request.id and not self._node.run.faces:
                raise InputError('nobody is known, because faces is false')
            self._stage.attend(request.id or None)
            response.success = True
        except InputError as error:
            response.message = str(error)
        return response


class EventTopic:
    """Tells a behaviour tree what has happened."""

    def __init__(self, node: GazeNode) -> None:
        self._publisher = node.output(msg.Event, 'events', depth=100)
        self._header = Header()

    def publish(self, gaze: Gaze, header: Header) -> None:
        """Send the events of one frame."""
        self._header = header
        for event in gaze.events:
            self._send(event.kind.value, (event.pan, event.tilt), person=int(event.person or 0))

    def aborted(self, direction: Angles, reason: str) -> None:
        """Say why a `point_head` goal was aborted."""
        self._send(msg.Event.GOAL_ABORTED, direction, reason=reason)

    def _send(self, kind: str, direction: Angles, **fields: object) -> None:
        pan, tilt = map(float, direction)
        event = msg.Event(header=self._header, kind=kind, pan=pan, tilt=tilt, **fields)
        self._publisher.publish(event)
