"""The node of the last stage: the regime and the interest points in, gaze and commands out."""

from __future__ import annotations

from contextlib import suppress

from .. import msg
from ..attention.controller import EyeballController
from ..attention.parameters import ShiftParameters
from ..control.parameters import LimitParameters
from ..geometry.joints import JointParameters
from .support.base import GazeNode
from .support.catalogue import unknown_names
from .support.controller_input import ControllerInput
from .support.convert import read_choice
from .support.cues import Cues
from .support.drivers import HeadDriver
from .support.gaze_output import GazeOutput
from .support.health import ERROR, OK, WARN, Status
from .support.holding import DISABLED, PARKED, Holding
from .support.interface import Interface
from .support.look_at import LookAt
from .support.marker import GazeMarker
from .support.parameters import ControlParameters
from .support.people import EventTopic, PeopleTopic
from .support.points import Points
from .support.spinning import spin


class EyeballControllerNode(GazeNode):
    """Publishes `gaze` and commands, and takes the robot's directions through its interfaces."""

    def __init__(self) -> None:
        super().__init__('eyeball_controller', stage=True)
        params = self.declare(ControlParameters)
        shifts = self.declare(ShiftParameters, self.reconfigure)
        limits = self.declare(LimitParameters, self.reconfigure)
        joints = self.declare(JointParameters)
        for warning in unknown_names(self.settings.chosen):
            self.get_logger().warning(warning)
        self.stage = EyeballController(shifts, joints, limits, self.run.seed, params.drive)
        self.points = self._points(params)
        self._head: HeadDriver | None = None
        if params.drive:
            self._head = HeadDriver(
                self, self.stage.supervisor, joints, limits, live=not self.lockstep
            )
        self._people, self.events = PeopleTopic(self, self.stage), EventTopic(self)
        self._output = GazeOutput(self, GazeMarker(self, params.base_frame, self.points))
        self.look_at, self._holding = LookAt(self), Holding(self, params.hold_file)
        self._interfaces = [self.look_at, Cues(self), self._holding, *self._optional_interfaces()]
        self._input = ControllerInput(self, self.stage, params.drive, self._step)

    def _points(self, params: ControlParameters) -> Points:
        if params.use_tf:
            with suppress(ImportError):
                from .support.transforms import TransformTree

                return Points(self.stage, params.base_frame, TransformTree(self))
        return Points(self.stage, params.base_frame, None)

    def _optional_interfaces(self) -> list[Interface]:
        """Those whose messages are installed."""
        found: list[Interface] = []
        with suppress(ImportError):
            from .support.point_head import PointHeadAction

            found.append(PointHeadAction(self))
        with suppress(ImportError):
            from .support.detections import Detections

            found.append(Detections(self))
        return found

    def reconfigure(self) -> None:
        """Hand new parameters to the stage."""
        groups = self.settings
        self.stage.configure(
            groups[ShiftParameters], groups[JointParameters], groups[LimitParameters]
        )
        if not self.run.faces:
            self._input.eyes = None

    def _step(self, choice: msg.Choice) -> None:
        signal = read_choice(choice)
        for interface in self._interfaces:
            interface.aim()
        gaze = self.stage.step(signal, self._input.eyes, self._input.now())
        if self._head:
            self._head.send(gaze.command)
        self.points.observe(choice.header, gaze.info)
        self._people.publish(gaze, choice.header)
        self.events.publish(gaze, choice.header)
        self._output.publish(gaze, choice)
        self.health.processed(self._input.choices.arrival, gaze.info.stamp)
        self._update_interfaces()

    def tick(self) -> None:
        """Also let the interfaces go on, in case the frames have stopped."""
        super().tick()
        self._update_interfaces()

    def _update_interfaces(self) -> None:
        for interface in self._interfaces:
            interface.update()

    def close(self) -> None:
        """Stop a head that would otherwise go on turning."""
        if self._head:
            self._head.close()

    def _hold_reason(self) -> str | None:
        """Why the head is held, unless it is because it has been parked."""
        reason = self.stage.hold_reason(self._input.now())
        return None if reason == PARKED else reason

    def obstacle(self) -> str | None:
        """Why the head cannot turn now, if it cannot."""
        if reason := self._hold_reason():
            return f'the head is held: {reason}'
        if self.points.info is None:
            return 'no frame has come from the camera'
        driven = self.stage.supervisor.measured is not None and self.points.info.has_joints
        return None if driven else f'no head is driven: {self._why_not_driven()[1]}'

    def status(self) -> Status:
        """Also say why the head is held, or not driven."""
        reason = self._hold_reason()
        if self.stage.faulted:
            return ERROR, f'holding: {reason}'
        if before := self._holding.held_before:
            level = WARN if before == DISABLED else ERROR
            return level, f'holding, as before the restart: {before}'
        level, text = super().status()
        if level != OK and (topic := self._input.awaited()):
            text = f'waiting in lock step for {topic}'
        if level == OK and self._head and self._head.problem:
            level, text = WARN, self._head.problem
        if reason:
            return WARN, f'holding: {reason}' + ('' if level == OK else f'; {text}')
        if level != OK:
            return level, text
        if self.obstacle():
            return self._why_not_driven()
        if self.stage.parked:
            return OK, 'parked until enable is called'
        limits = self.settings[LimitParameters]
        values = ', '.join(f'{name} {getattr(limits, name)}' for name in limits.specs())
        return OK, f'driving the head within {values}'

    def _why_not_driven(self) -> Status:
        if (joints := self._input.joints) is None:
            return OK, 'running without driving the head'
        if self._input.head_seen:
            return WARN, 'foveation_flow has no joints: give it the same joint_names and topic'
        if joints.arrival:
            names = ' and '.join(map(repr, self.settings[JointParameters].joint_names))
            return WARN, f'waiting for the joints {names} on {joints.topic}: set joint_names'
        return OK, f'running as a fixed camera: nothing on {joints.topic}'


def main() -> None:
    """Run the node."""
    spin(EyeballControllerNode())
