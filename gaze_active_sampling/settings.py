"""Every stage's parameters under one flat set of names."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from difflib import get_close_matches
from typing import Any, get_type_hints

from .attention.parameters import RegimeParameters, ShiftParameters, SurpriseParameters
from .control.parameters import LimitParameters
from .errors import InputError
from .geometry.joints import JointParameters
from .motion.parameters import CameraParameters, FlowParameters
from .parameters import Parameters
from .people.parameters import EyeParameters


@dataclass(frozen=True)
class Settings:
    """A complete, valid set of values."""

    camera: CameraParameters
    flow: FlowParameters
    surprise: SurpriseParameters
    regime: RegimeParameters
    shift: ShiftParameters
    joints: JointParameters
    limits: LimitParameters
    eyes: EyeParameters

    @classmethod
    def groups(cls) -> dict[str, type[Parameters]]:
        """Each group's class, by the name of its attribute."""
        return get_type_hints(cls)

    @classmethod
    def load(cls, preset: str = 'default', values: Mapping[str, Any] | None = None) -> Settings:
        """A preset with some values overridden."""
        groups = cls.groups()
        known = [name for group in groups.values() for name in group.specs()]
        for name in values or {}:
            if name not in known:
                hint = ''.join(f': did you mean {n}?' for n in get_close_matches(name, known, 1))
                raise InputError(f'unknown parameter {name!r}{hint}')
        loaded: dict[str, Any] = {
            name: group.from_preset(preset, values) for name, group in groups.items()
        }
        return cls(**loaded)

    def values(self) -> dict[str, Any]:
        """Every parameter's value, by name."""
        return {name: value for group in asdict(self).values() for name, value in group.items()}

    def check_change(self, new: Settings) -> None:
        """Refuse `new` as the successor of these values if a fixed parameter differs."""
        for name in self.groups():
            getattr(self, name).check_change(getattr(new, name))
