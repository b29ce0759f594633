"""Ignore zones: boxes of pan and tilt in which nothing is worth a look."""

from __future__ import annotations

import math
from typing import Any


def is_ignored(direction: tuple[Any, Any], zones: tuple[float, ...]) -> Any:
    """Whether a pan and tilt, as numbers or as arrays, lie in one of `ignore_zones`."""
    pan, tilt = direction
    ignored = False
    for start in range(0, len(zones), 4):
        pan_from, pan_to, tilt_from, tilt_to = zones[start : start + 4]
        within = (pan - pan_from) % math.tau <= pan_to - pan_from
        ignored = ignored | (within & (tilt >= tilt_from) & (tilt <= tilt_to))
    return ignored
