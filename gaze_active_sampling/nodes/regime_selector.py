"""The node of the third stage: interest points in; order, disorder and regime out."""

from __future__ import annotations

from .. import msg
from ..attention.parameters import RegimeParameters
from ..attention.regime import RegimeSelector
from .support.base import GazeNode
from .support.convert import read_salience
from .support.spinning import spin


class RegimeSelectorNode(GazeNode):
    """Publishes `choice`."""

    def __init__(self) -> None:
        super().__init__('regime_selector', stage=True)
        self._stage = RegimeSelector(
            self.declare(RegimeParameters, self.reconfigure), self.run.seed
        )
        self._choice = self.output(msg.Choice, 'choice')
        self._salience = self.listen_to_stage(
            msg.Salience, 'salience', self._on_salience, main=True
        )

    def reconfigure(self) -> None:
        """Hand new parameters to the stage."""
        self._stage.configure(self.settings[RegimeParameters])

    def _on_salience(self, salience: msg.Salience) -> None:
        choice = self._stage.step(read_salience(salience))
        self._choice.publish(
            msg.Choice(
                header=salience.header,
                salience=salience,
                order=float(1.0 - choice.disorder),
                disorder=float(choice.disorder),
                levy_probability=float(choice.levy_probability),
                regime=choice.regime.value,
            )
        )
        self.health.processed(self._salience.arrival, salience.info.stamp)


def main() -> None:
    """Run the node."""
    spin(RegimeSelectorNode())
