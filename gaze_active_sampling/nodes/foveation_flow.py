"""The node of the first stage: frames in, motion energy out."""

from __future__ import annotations

from std_msgs.msg import Header

from .. import msg
from ..control.parameters import LimitParameters
from ..geometry.joints import JointParameters
from ..motion.foveation_flow import FoveationFlow
from ..motion.parameters import CameraParameters, FlowParameters
from ..signals import Frame, Pixel
from .support.base import GazeNode
from .support.camera_input import CameraInput, LockstepInput
from .support.convert import finite, image_message, info_message
from .support.health import WARN, Status
from .support.overlay import OverlayPublisher
from .support.spinning import spin


class FoveationFlowNode(GazeNode):
    """Publishes `motion` and `travel`, and `overlay`, since it has the decoded frames."""

    def __init__(self) -> None:
        super().__init__('foveation_flow', stage=True)
        flow = self.declare(FlowParameters, self.reconfigure)
        camera = self.declare(CameraParameters, self.reconfigure)
        joints = self.declare(JointParameters)
        self._believable = self.declare(LimitParameters, self.reconfigure).joint_filter(joints)
        self._stage = FoveationFlow(flow, camera, self._believable)
        self._fixation: Pixel | None = None
        self._number = -1
        self._motion = self.output(msg.Motion, 'motion')
        self._travel, self._travelled = self.output(msg.Travel, 'travel'), 0.0
        self._overlay = OverlayPublisher(self)
        self.listen_to_stage(msg.Gaze, 'gaze', self._on_gaze)
        self._camera = (
            LockstepInput(self, joints, self._on_frame)
            if self.lockstep
            else CameraInput(self, joints, self._on_frame, self._stage.observe_joints)
        )

    def reconfigure(self) -> None:
        """Hand new parameters to the stage."""
        self._stage.configure(self.settings[FlowParameters], self.settings[CameraParameters])

    def _on_frame(self, frame: Frame, header: Header) -> None:
        motion = self._stage.step(frame, self._fixation)
        if self.lockstep or motion.travel != self._travelled:
            self._travelled = float(motion.travel)
            self._travel.publish(msg.Travel(header=header, travel=self._travelled))
        energy = image_message(motion.energy, header)
        self._motion.publish(
            msg.Motion(header=header, info=info_message(motion.info), energy=energy)
        )
        self._number = motion.info.number
        self._overlay.keep(self._number, frame.image)
        self.health.processed(self._camera.images.arrival, frame.stamp)

    def _on_gaze(self, gaze: msg.Gaze) -> None:
        x, y = finite('position', gaze.x, gaze.y)
        self._fixation = x, y
        if isinstance(self._camera, LockstepInput) and gaze.info.number == self._number:
            self._camera.release()

    def tick(self) -> None:
        """Also follow the overlay's subscribers."""
        super().tick()
        self._overlay.match()

    def status(self) -> Status:
        """Also name what holds up a frame in lock step, and joints that are not believed."""
        if isinstance(self._camera, LockstepInput) and (topic := self._camera.awaited()):
            return WARN, f'waiting in lock step for {topic}'
        if problem := self._believable.problem:
            return WARN, f'wrong joints: {problem}'
        return super().status()


def main() -> None:
    """Run the node."""
    spin(FoveationFlowNode())
