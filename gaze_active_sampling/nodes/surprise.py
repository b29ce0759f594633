"""The node of the second stage: motion energy in, surprise and interest points out."""

from __future__ import annotations

from .. import msg
from ..attention.parameters import SurpriseParameters
from ..attention.surprise import Surprise
from .support.base import GazeNode
from .support.convert import image_message, read_motion
from .support.spinning import spin


class SurpriseNode(GazeNode):
    """Publishes `salience`."""

    def __init__(self) -> None:
        super().__init__('surprise', stage=True)
        self._stage = Surprise(self.declare(SurpriseParameters, self.reconfigure), self.run.seed)
        self._salience = self.output(msg.Salience, 'salience')
        self._motion = self.listen_to_stage(msg.Motion, 'motion', self._on_motion, main=True)

    def reconfigure(self) -> None:
        """Hand new parameters to the stage."""
        self._stage.configure(self.settings[SurpriseParameters])

    def _on_motion(self, motion: msg.Motion) -> None:
        salience = self._stage.step(read_motion(motion))
        surprise = image_message(salience.surprise, motion.header)
        message = msg.Salience(header=motion.header, info=motion.info, surprise=surprise)
        message.points.frombytes(salience.points.tobytes())
        self._salience.publish(message)
        self.health.processed(self._motion.arrival, salience.info.stamp)


def main() -> None:
    """Run the node."""
    spin(SurpriseNode())
