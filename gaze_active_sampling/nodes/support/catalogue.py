"""Every parameter of every executable: for the reference, and to catch a mistyped name."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from ...attention.parameters import RegimeParameters, ShiftParameters, SurpriseParameters
from ...control.parameters import LimitParameters
from ...geometry.joints import JointParameters
from ...motion.parameters import CameraParameters, FlowParameters
from ...parameters import Parameters
from ...people.parameters import EyeParameters
from ...sim.parameters import VirtualHeadParameters
from . import parameters as own

STAGES = ('foveation_flow', 'surprise', 'regime_selector', 'eyeball_controller')
SOURCES = ('player', 'virtual_head')

# Each group, with its title and the nodes that declare it.
GROUPS: dict[type[Parameters], tuple[str, tuple[str, ...]]] = {
    own.RunParameters: ('Run', (*STAGES, 'eye_search', *SOURCES)),
    JointParameters: ('Joints', ('foveation_flow', 'eyeball_controller', *SOURCES)),
    LimitParameters: (
        'Driver and limits',
        ('foveation_flow', 'eyeball_controller', 'virtual_head'),
    ),
    own.ControlParameters: ('Control', ('eyeball_controller',)),
    CameraParameters: ('Camera', ('foveation_flow',)),
    own.TransportParameters: ('Transport', ('foveation_flow', 'eye_search', *SOURCES)),
    FlowParameters: ('Foveation and flow', ('foveation_flow',)),
    SurpriseParameters: ('Surprise', ('surprise',)),
    RegimeParameters: ('Regime', ('regime_selector',)),
    ShiftParameters: ('Gaze shifts', ('eyeball_controller',)),
    EyeParameters: ('Eye search', ('eye_search',)),
    own.InputParameters: ('Input', SOURCES),
    own.PlayerParameters: ('Player', ('player',)),
    own.SimulationParameters: ('Simulation', ('virtual_head',)),
    VirtualHeadParameters: ('Virtual hardware', ('virtual_head',)),
}


def unknown_names(given: Iterable[str]) -> Iterator[str]:
    """A warning for each name that no node has but that is close to one.

    Other names may be meant for other packages' nodes, through a file that starts with `/**`.
    """
    known = [name for group in GROUPS for name in group.specs()]
    for name in given:
        if name not in known and (close := get_close_matches(name, known, 1, cutoff=0.8)):
            yield f'the parameter {name!r} is ignored: did you mean {close[0]}?'
