"""Who is who when two heads overlap.

Either track may then slip on to the other head. How the two moved before they met carries them
through the overlap, and says on which side each comes out.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations

from .track import Track, wrapped

# In widths of the larger head.
_MEETING, _PARTED, _MERGED = 1.4, 1.0, 0.7
_PASSING = 0.4  # a second; two who close in more slowly are not passing each other
_LONGEST = 4.0  # s, beyond which the earlier motion says nothing


@dataclass
class _Meeting:
    tracks: tuple[Track, Track]
    velocities: tuple[complex, complex]
    starts: tuple[complex, complex]
    seconds: float = 0.0
    merged: bool = False

    @property
    def closing(self) -> complex:
        return self.velocities[1] - self.velocities[0]

    def displaced(self) -> bool:
        """Whether the faster one's track is now the nearer to where the slower one should be."""
        slower = int(abs(self.velocities[1]) < abs(self.velocities[0]))
        place = self.starts[slower] + self.velocities[slower] * self.seconds
        away = [abs(wrapped(track.direction - place)) for track in self.tracks]
        return away[1 - slower] < away[slower]


class Crossings:
    """Watches each pair of people who pass each other."""

    def __init__(self) -> None:
        self._meetings: dict[tuple[int, int], _Meeting] = {}

    def contested(self, seen: Collection[Track]) -> dict[Track, complex]:
        """The earlier velocities of those who pass each other while only one of them is seen."""
        return {
            track: velocity
            for meeting in self._meetings.values()
            if not all(track in seen for track in meeting.tracks)
            for track, velocity in zip(meeting.tracks, meeting.velocities, strict=True)
        }

    def untangle(self, tracks: Sequence[Track], seconds: float) -> None:
        """Take the next frame's tracks, and swap the ids of two who came out on the wrong sides."""
        before, self._meetings = self._meetings, {}
        people = sorted((track for track in tracks if track.id), key=lambda track: track.id)
        for first, second in combinations(people, 2):
            gap, width = wrapped(second.direction - first.direction), max(first.width, second.width)
            pair = first.id, second.id
            if meeting := before.get(pair):
                meeting.tracks = first, second
                if _goes_on(meeting, gap, width, seconds):
                    self._meetings[pair] = meeting
            elif abs(gap) < _MEETING * width:
                starts = first.direction, second.direction
                meeting = _Meeting((first, second), (first.drift, second.drift), starts)
                if _along(meeting.closing, gap) < -_PASSING * width and not (
                    first.unseen and second.unseen
                ):
                    self._meetings[pair] = meeting


def _goes_on(meeting: _Meeting, gap: complex, width: float, seconds: float) -> bool:
    first, second = meeting.tracks
    meeting.seconds += seconds
    meeting.merged |= abs(gap) < _MERGED * width
    if not (meeting.merged and abs(gap) > _PARTED * width) or first.unseen or second.unseen:
        return meeting.seconds < _LONGEST and (meeting.merged or abs(gap) < _MEETING * width)
    if _along(gap, meeting.closing) < 0 and meeting.displaced():
        first.id, second.id = second.id, first.id
        first.age, second.age = second.age, first.age
    return False


def _along(step: complex, direction: complex) -> float:
    return (step * direction.conjugate()).real / max(abs(direction), 1e-9)
