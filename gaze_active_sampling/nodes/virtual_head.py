"""The node that stands in for a head and its camera."""

from __future__ import annotations

import math
import time

from .. import msg
from ..control.parameters import LimitParameters
from ..geometry.joints import JointParameters
from ..signals import SECOND, Frame
from ..sim.scene import Scene
from ..sim.scenes import open_scene
from ..sim.virtual_head import VirtualHead, VirtualHeadParameters
from .support.base import GazeNode
from .support.camera_output import CameraOutput, header_at
from .support.inputs import profile
from .support.parameters import InputParameters, SimulationParameters
from .support.spinning import spin, stop, stopped
from .support.virtual_driver import VirtualDriver

_WITH_HISTORY = profile(1000, kept=True)  # discovery may take seconds, and scoring wants all


class VirtualHeadNode(GazeNode):
    """Obeys the commands of its `driver`, and publishes what it then sees and `ground_truth`.

    In lock step, time stands still until a frame's gaze and command have come.
    """

    def __init__(self, scene: Scene | None = None) -> None:
        super().__init__('virtual_head')
        self._names = self.declare(JointParameters).joint_names
        self._run, self._params = (
            self.declare(SimulationParameters),
            self.declare(VirtualHeadParameters),
        )
        path, limits = self.declare(InputParameters).input, self.declare(LimitParameters)
        scene = scene or open_scene(path or None, self.run.seed, self._params.scene_fov)
        self._head = VirtualHead(scene, self._params, limits, self.run.seed)
        self._truth = self.create_publisher(msg.GroundTruth, 'ground_truth', _WITH_HISTORY)
        self._driver = VirtualDriver(
            self, self._head, self._names, limits, self._catch_up, self._on_command
        )
        self._camera = CameraOutput(self, self._names, self._on_gaze, not self._run.best_effort)
        self._joints_due = 0.0
        self._stamp = -self._head.period
        self._gaze: msg.Gaze | None = None
        self._commanded = False
        self._epoch = time.time_ns() - time.monotonic_ns()
        if not self.lockstep:
            self.every(self._head.period / SECOND, lambda: self._send(self._now()))

    def _now(self) -> int:
        return self._epoch + time.monotonic_ns()

    def tick(self) -> None:
        """Also start lock step, once the controller is there to be heard."""
        controlled = self.count_publishers(self.resolve_topic_name('gaze'))
        super().tick()
        if self.lockstep and controlled and self._stamp < 0:
            self._step()

    def _send(self, stamp: int) -> bool:
        """Go on to `stamp` and publish. False if that frame is one of the lost."""
        head, began = self._head, time.monotonic_ns()
        head.advance(stamp)
        self._driver.tick()
        if 0 < self._run.duration <= head.time:
            stop()
            return True
        self._publish_truth(stamp)
        if not self.lockstep and head.time >= self._joints_due:
            self._joints_due = head.time + self._params.encoder_period - head.period / SECOND / 2
            self._camera.publish_joints(head.joints(), header_at(stamp))
        image = head.picture() if self.lockstep or self._camera.watched else None
        if image is None:
            return False
        joints = head.joints() if self.lockstep else None
        self._camera.publish(Frame(image, stamp, joints, head.camera))
        self.health.processed(began, stamp)
        return True

    def _publish_truth(self, stamp: int) -> None:
        head = self._head
        (pan, tilt), error = head.pose, head.error()
        self._truth.publish(
            msg.GroundTruth(
                header=header_at(stamp),
                time=float(head.time),
                pan=float(pan),
                tilt=float(tilt),
                error=math.nan if error is None else error,
                phase=head.scene.phase(head.time),
            )
        )

    def _catch_up(self) -> None:
        if not self.lockstep:
            self._head.advance(self._now())

    def _on_command(self) -> None:
        self._commanded = True
        self._go_on()

    def _on_gaze(self, gaze: msg.Gaze) -> None:
        self._gaze = gaze
        self._go_on()

    def _go_on(self) -> None:
        if self._gaze and (self._commanded or not self._gaze.commanded):
            self._step()

    def _step(self) -> None:
        self._gaze, self._commanded = None, False
        while not stopped():
            self._stamp += self._head.period
            if self._send(self._stamp):
                return


def main() -> None:
    """Run the node."""
    spin(VirtualHeadNode())
