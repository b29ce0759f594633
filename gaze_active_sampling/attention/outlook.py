"""All that one frame offers the gaze to choose from."""

from __future__ import annotations

from dataclasses import dataclass

from ..signals import Choice
from .people import Person
from .priority import PriorityMap
from .workspace import Workspace

FAINT = 0.004  # surprise below this is nothing


@dataclass(frozen=True)
class Outlook:
    """Times are seconds since the last reset."""

    choice: Choice
    arena: Workspace
    priority: PriorityMap
    people: list[Person] | None  # None while no faces are looked for
    time: float
    seconds: float  # since the last frame
    curiosity: float  # what an unseen place is worth; 0 where the whole arena is in view

    def is_worthy(self, surprise: float) -> bool:
        """Whether this much surprise outweighs what may be happening out of view."""
        return surprise > max(FAINT, self.curiosity)
