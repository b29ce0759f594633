"""Who is who after two heads have overlapped.

While they overlap, either track may slip on to the other head. How the two moved before they met
carries them through the overlap, and says on which side each comes out.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations

from .track import Track, wrapped

# In widths of the larger head.
_MEETING, _MERGED, _PARTED = 1.8, 0.6, 1.0
_OVERLAP, _PASSING = 1.3, 0.4  # the second is a speed, in widths a second
_CLEAR = 0.2  # how far the earlier motion must have led to one side
_LONGEST = 4.0  # s, beyond which the earlier motion says nothing


@dataclass
class _Meeting:
    gap: complex  # from the first to the second, had both moved on as before
    velocities: tuple[complex, complex]
    seconds: float = 0.0
    merged: bool = False


class Crossings:
    """Watches each pair of people who come close to each other."""

    def __init__(self) -> None:
        self._meetings: dict[tuple[int, int], _Meeting] = {}
        self._passing: list[tuple[Track, Track, _Meeting]] = []

    def contested(self, seen: Collection[Track]) -> dict[Track, complex]:
        """The earlier velocities of those who pass each other while only one of them is seen."""
        return {
            track: velocity
            for first, second, meeting in self._passing
            if not (first in seen and second in seen)
            for track, velocity in zip((first, second), meeting.velocities, strict=True)
        }

    def untangle(self, tracks: Sequence[Track], seconds: float) -> None:
        """Take the next frame's tracks, and swap the ids of two who came out on the wrong sides."""
        before, self._meetings, self._passing = self._meetings, {}, []
        people = sorted((track for track in tracks if track.id), key=lambda track: track.id)
        for first, second in combinations(people, 2):
            gap, width = wrapped(second.direction - first.direction), max(first.width, second.width)
            pair = first.id, second.id
            if not (meeting := before.get(pair)):
                if abs(gap) < _MEETING * width:
                    self._meetings[pair] = _Meeting(gap, (first.drift, second.drift))
                continue
            closing = meeting.velocities[1] - meeting.velocities[0]
            meeting.gap += closing * seconds
            meeting.seconds += seconds
            meeting.merged |= abs(gap) < _MERGED * width
            if (
                meeting.merged
                and abs(gap) > _PARTED * width
                and not (first.unseen or second.unseen)
            ):
                if (meeting.gap * gap.conjugate()).real < -_CLEAR * width * abs(gap):
                    first.id, first.age, second.id, second.age = (
                        second.id,
                        second.age,
                        first.id,
                        first.age,
                    )
            elif meeting.seconds < _LONGEST and (meeting.merged or abs(gap) < _MEETING * width):
                self._meetings[pair] = meeting
                if abs(gap) < _OVERLAP * width and abs(closing) > _PASSING * width:
                    self._passing.append((first, second, meeting))
