"""The node of the last stage: the regime and the interest points in, gaze and commands out."""

from __future__ import annotations

import math
import time
from dataclasses import asdict
from pathlib import Path

from geometry_msgs.msg import PointStamped
from sensor_msgs.msg import JointState
from std_srvs.srv import SetBool

from .. import msg
from ..attention.controller import EyeballController
from ..attention.parameters import ShiftParameters
from ..control.drivers import DriverParameters
from ..control.parameters import LimitParameters
from ..errors import InputError
from ..geometry.joints import JointParameters
from ..geometry.view import angles_towards, rotation
from ..media.streams import JointReader
from ..signals import Eyes, FrameInfo, Gaze
from .support import convert
from .support.base import GazeNode
from .support.catalogue import unknown_names
from .support.drivers import CommandPublisher
from .support.health import ERROR, OK, WARN, Status
from .support.inputs import StampQueue
from .support.marker import GazeMarker
from .support.parameters import ControlParameters
from .support.spinning import spin


class EyeballControllerNode(GazeNode):
    """Publishes `gaze` and commands; obeys `look_at` and `enable`."""

    def __init__(self) -> None:
        super().__init__('eyeball_controller')
        self._params = params = self.declare(ControlParameters)
        self._joints = joints = self.declare(JointParameters)
        self._limits = limits = self.declare(LimitParameters)
        shifts, driver = self.declare(ShiftParameters), self.declare(DriverParameters).driver
        for warning in unknown_names(self.settings.chosen):
            self.get_logger().warning(warning)
        self._stage = EyeballController(shifts, joints, limits, self.run.seed, params.drive)
        self._hold_file = Path(params.hold_file) if params.hold_file else None
        self._held_before = ''  # why the head was held when this node last ran
        if self._hold_file and self._hold_file.exists():
            self._held_before = self._hold_file.read_text() or 'disabled'
            self._stage.enable(False)

        self._reader = JointReader(joints)
        self._head_seen = self._latched = False
        self._eyes: Eyes | None = None
        self._info: FrameInfo | None = None
        self._camera_frame = ''
        self._stamp = 0
        self._pending: msg.Choice | None = None
        self._joint_queue, self._eye_queue = StampQueue(), StampQueue()

        self._commands = CommandPublisher(self, driver, joints) if params.drive else None
        self._gaze = self.output(msg.Gaze, 'gaze')
        self._detail = self.create_publisher(msg.GazeDetail, 'gaze_detail', 5)
        self._marker = GazeMarker(self, params.base_frame)
        self._choices = self.listen_to_stage(msg.Choice, 'choice', self._on_choice, main=True)
        if params.drive:
            self._joint_states = self.listen(
                JointState, 'joint_states', self._on_joints, 50, latched=self.lockstep
            )
        if self.run.faces:
            self._eye_input = self.listen_to_stage(msg.Eyes, 'eyes', self._on_eyes)
        self.listen(PointStamped, 'look_at', self._on_look_at, 5)
        self.create_service(SetBool, 'enable', self._enable)

    def _now(self) -> int:
        return self._stamp if self.lockstep else time.monotonic_ns()

    def _on_choice(self, choice: msg.Choice) -> None:
        if self.lockstep:
            self._pending = choice
            self._advance()
            return
        self._step(choice)

    def _on_joints(self, message: JointState) -> None:
        if self.lockstep:
            self._joint_queue.add(message)
            self._advance()
        else:
            self._observe(message)

    def _on_eyes(self, message: msg.Eyes) -> None:
        if self.lockstep:
            self._eye_queue.add(message)
            self._advance()
        else:
            self._eyes = convert.read_eyes(message)

    def _advance(self) -> None:
        """In lock step, go on once the frame's own joints and eyes are here."""
        if (choice := self._pending) is None or self._awaited(choice):
            return
        self._pending, self._stamp = None, choice.salience.info.stamp
        if joints := self._joint_queue.pop(choice.header):
            self._observe(joints)
        if eyes := self._eye_queue.pop(choice.header):
            self._eyes = convert.read_eyes(eyes)
        self._step(choice)

    def _awaited(self, choice: msg.Choice) -> str:
        posed = self._params.drive and choice.salience.info.has_joints
        if posed and not self._joint_queue.has(choice.header):
            return self._joint_states.topic
        if self.run.faces and not self._eye_queue.has(choice.header):
            return self._eye_input.topic
        return ''

    def _observe(self, message: JointState) -> None:
        if (angles := self._reader.read(message)) is not None:
            self._head_seen = True
            self._stage.observe_joints(angles, self._now())

    def _step(self, choice: msg.Choice) -> None:
        gaze = self._stage.step(convert.read_choice(choice), self._eyes, self._now())
        if gaze.command and self._commands:
            self._commands.publish(gaze.command)
        if self._stage.faulted and not self._latched:
            self._latched = True
            self._note_hold(self._stage.hold_reason(self._now()))
        self._publish(gaze, choice)
        self._info, self._camera_frame = gaze.info, choice.header.frame_id.lstrip('/')
        self.health.processed(self._choices.arrival, gaze.info.stamp)

    def _publish(self, gaze: Gaze, choice: msg.Choice) -> None:
        message = convert.gaze_message(gaze, choice.header, choice.salience.info)
        self._gaze.publish(message)
        self._marker.publish(gaze)
        if self._detail.get_subscription_count():
            priority = convert.image_message(gaze.priority, choice.header)
            faces = convert.face_messages(gaze.faces)
            detail = msg.GazeDetail(gaze=message, choice=choice, priority=priority, faces=faces)
            self._detail.publish(detail)

    def _on_look_at(self, message: PointStamped) -> None:
        frame, base = message.header.frame_id.lstrip('/'), self._params.base_frame.lstrip('/')
        x, y, z = convert.finite('point', message.point.x, message.point.y, message.point.z)
        if not math.hypot(x, y, z):
            raise InputError('the point (0, 0, 0) has no direction')
        if frame in ('', base):
            self._stage.look_at(*angles_towards(x, y, z))
        elif self._info and frame == self._camera_frame:
            view = self._info.view
            right, down, ahead = rotation(0.0, view.tilt, view.roll) @ (x, y, z)
            pan, tilt = angles_towards(ahead, -right, -down)
            self._stage.look_at(view.pan + pan, tilt)
        else:
            known = ' or '.join(repr(name) for name in (base, self._camera_frame) if name)
            raise InputError(f'the point is in the frame {frame!r}; give it in {known}')

    def _enable(self, request: SetBool.Request, response: SetBool.Response) -> SetBool.Response:
        self._stage.enable(request.data)
        if request.data:
            self._held_before, self._latched = '', False
        self._note_hold(None if request.data else self._stage.hold_reason(self._now()))
        response.success, response.message = True, 'enabled' if request.data else 'disabled'
        return response

    def _note_hold(self, reason: str | None) -> None:
        if self._hold_file is None:
            return
        try:
            if reason:
                self._hold_file.write_text(reason)
            else:
                self._hold_file.unlink(missing_ok=True)
        except OSError as error:
            self.get_logger().error(f'cannot update hold_file {self._hold_file}: {error.strerror}')

    def status(self) -> Status:
        """Also say why the head is held, or not driven."""
        reason = self._stage.hold_reason(self._now())
        if self._stage.faulted:
            return ERROR, f'holding: {reason}'
        if self._held_before:
            level = WARN if self._held_before == 'disabled' else ERROR
            return level, f'holding, as before the restart: {self._held_before}'
        level, text = super().status()
        if level != OK and self._pending:
            text = f'waiting in lock step for {self._awaited(self._pending)}'
        if reason:
            return WARN, f'holding: {reason}' + ('' if level == OK else f'; {text}')
        if level != OK:
            return level, text
        return self._way_of_running()

    def _way_of_running(self) -> Status:
        if not self._params.drive:
            return OK, 'running without driving the head'
        topic, (pan, tilt) = self._joint_states.topic, self._joints.joint_names
        if self._head_seen and self._info and self._info.has_joints:
            limits = ', '.join(f'{name} {value}' for name, value in asdict(self._limits).items())
            return OK, f'driving the head within {limits}'
        if self._head_seen:
            return WARN, 'foveation_flow has no joints: give it the same joint_names and topic'
        if self._joint_states.arrival:
            return WARN, f'waiting for the joints {pan!r} and {tilt!r} on {topic}: set joint_names'
        return OK, f'running as a fixed camera: nothing on {topic}'


def main() -> None:
    """Run the node."""
    spin(EyeballControllerNode())
