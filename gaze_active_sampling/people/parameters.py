"""The parameters of the search for people."""

from __future__ import annotations

from dataclasses import dataclass

from ..parameters import Parameters, parameter


@dataclass(frozen=True)
class EyeParameters(Parameters):
    """Which network finds eyes."""

    eye_model: str = parameter(
        'default', '`default`, `hebbian`, or the path of a model from `gaze train`.'
    )
