"""The four stages and eye_search in one process."""

from __future__ import annotations

from .eye_search import EyeSearchNode
from .eyeball_controller import EyeballControllerNode
from .foveation_flow import FoveationFlowNode
from .regime_selector import RegimeSelectorNode
from .support.spinning import spin
from .surprise import SurpriseNode


def main() -> None:
    """Run the nodes, each under its own name."""
    # Last stage first, so that a frame on its way is answered before the next is begun.
    kinds = (
        EyeballControllerNode,
        RegimeSelectorNode,
        EyeSearchNode,
        SurpriseNode,
        FoveationFlowNode,
    )
    spin(*(kind() for kind in kinds))
