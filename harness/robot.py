"""The nodes and the virtual head, with the rest of a robot played by this process."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import cv2
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, PointStamped
from rcl_interfaces.srv import GetParameters, SetParameters
from rclpy.action import ActionClient
from rclpy.parameter import Parameter
from std_msgs.msg import Header

from gaze_active_sampling import msg
from gaze_active_sampling.geometry.view import Angles, View
from gaze_active_sampling.nodes.support.convert import read_info
from gaze_active_sampling.signals import SECOND
from gaze_active_sampling.sim.scenes import open_scene

from .session import Session

SMALL_HEAD = {'image_size': [160, 120], 'frame_rate': 20}


def stamped(frame: str, place: Any, stamp: Time | int = 0) -> PointStamped:
    """A point as a message. A stamp may be in nanoseconds."""
    if isinstance(stamp, int):
        stamp = Time(sec=stamp // SECOND, nanosec=stamp % SECOND)
    x, y, z = map(float, place)
    return PointStamped(header=Header(frame_id=frame, stamp=stamp), point=Point(x=x, y=y, z=z))


def towards(pan: float, tilt: float) -> PointStamped:
    """A point without a frame, which is a direction from the head."""
    return stamped('', (math.cos(pan), math.sin(pan), -math.tan(tilt)))


def cue(point: PointStamped, **fields: Any) -> msg.Cue:
    """A cue at a point."""
    return msg.Cue(header=point.header, point=point.point, **fields)


def detections(header: Header, *boxes: tuple[float, float, str]) -> Any:
    """A Detection2DArray of small boxes, each given as its centre and its class."""
    from vision_msgs.msg import Detection2D, Detection2DArray, ObjectHypothesisWithPose

    message = Detection2DArray(header=header)
    for x, y, label in boxes:
        found, result = Detection2D(), ObjectHypothesisWithPose()
        found.bbox.center.position.x, found.bbox.center.position.y = float(x), float(y)
        found.bbox.size_x = found.bbox.size_y = 10.0
        result.hypothesis.class_id, result.hypothesis.score = label, 1.0
        found.results = [result]
        message.detections.append(found)
    return message


def set_parameter(session: Session, node: str, name: str, value: Any) -> Any:
    """What `ros2 param set` does; the result."""
    request = SetParameters.Request(parameters=[Parameter(name, value=value).to_parameter_msg()])
    return session.call(SetParameters, f'{node}/set_parameters', request).results[0]


def get_parameter(session: Session, node: str, name: str) -> Any:
    """What `ros2 param get` does."""
    from rclpy.parameter import parameter_value_to_python

    request = GetParameters.Request(names=[name])
    (value,) = session.call(GetParameters, f'{node}/get_parameters', request).values
    return parameter_value_to_python(value)


class Robot:
    """Starts `pipeline` and `virtual_head`, and waits until the head is driven.

    The head looks into the demo's square with nobody in it, unless `head` names another input.
    """

    def __init__(
        self, session: Session, head: dict | None = None, *arguments: str, **parameters: Any
    ) -> None:
        self.session, self._publishers = session, {}
        self.truths = session.record(msg.GroundTruth, 'ground_truth')
        self.gazes = session.record(msg.Gaze, 'gaze')
        self.events = session.record(msg.Event, 'events')
        empty = session.folder / 'square.png'
        cv2.imwrite(str(empty), open_scene(None).picture(0))
        self.nodes = session.start('pipeline', *arguments, **parameters)
        self.head = session.start(
            'virtual_head', *arguments, **{'input': empty} | SMALL_HEAD | (head or {})
        )
        session.wait(lambda: self.truths and self.gazes and self.gazes[-1].commanded)
        self._client: ActionClient | None = None

    @property
    def pose(self) -> Angles:
        """Where the camera really points."""
        return self.truths[-1].pan, self.truths[-1].tilt

    def view(self, number: int = -1) -> View:
        """What the camera really saw at one of `truths`."""
        truth = self.truths[number]
        return View(read_info(self.gazes[-1].info).view.camera, truth.pan, truth.tilt)

    def send(self, topic: str, message: Any) -> None:
        """Publish a message that is sure to have a subscriber."""
        if topic not in self._publishers:
            self._publishers[topic] = self.session.publisher(type(message), topic, 1000)
        self._publishers[topic].publish(message)

    def let_pass(self, seconds: float) -> None:
        """Wait for so long on the virtual head's clock."""
        end = self.truths[-1].time + seconds
        self.session.wait(lambda: self.truths[-1].time >= end)

    def rests_at(self, pose: Angles | Callable[[], Angles], within: float = 0.01) -> None:
        """Wait until the head has stayed at a pose for ten new frames."""
        since = len(self.truths)

        def there() -> bool:
            last, wanted = self.truths[since:][-10:], pose() if callable(pose) else pose
            return sum(math.dist((t.pan, t.tilt), wanted) < within for t in last) == 10

        self.session.wait(there, what=f'the head to rest at {pose}')

    def refuses(self, words: str) -> None:
        """Wait until the nodes have logged these words."""
        self.session.wait(lambda: words in self.nodes.output, what=f'{words!r} in the log')

    def point_head(self, target: PointStamped, **fields: Any) -> Goal:
        """Send a goal, and wait until it is accepted."""
        from control_msgs.action import PointHead

        if self._client is None:
            self._client = ActionClient(self.session.node, PointHead, 'point_head')
            self.session.wait(self._client.server_is_ready, what='point_head')
            self.session.meet('eyeball_controller')
        return Goal(self.session, self._client, PointHead.Goal(target=target, **fields))


class Goal:
    """A running goal. `errors` grows with its feedback."""

    def __init__(self, session: Session, client: ActionClient, request: Any) -> None:
        self._session, self.errors = session, []
        sent = client.send_goal_async(
            request, lambda message: self.errors.append(message.feedback.pointing_angle_error)
        )
        session.wait(sent.done, what='the goal to be accepted')
        self.handle = sent.result()
        self._result = self.handle.get_result_async()

    def status(self) -> int:
        """Wait for the end; an action_msgs/GoalStatus."""
        self._session.wait(self._result.done, what="the goal's result")
        return self._result.result().status
