"""The one tracker: it gives each person an id, and remembers those who are out of view."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence

from ..geometry.view import View
from ..signals import SECOND, FrameInfo, Person
from .crossings import Crossings
from .head import Head
from .track import Track, wrapped

_LEAST_STEP = 1e-3  # s; time must pass also between frames with one stamp
_LONGEST_LOOK = 0.5  # s; one frame says no more than this about who was not there
_POOR_LOOK = 0.25  # how much a miss counts in a blurred frame, at its edge, or behind someone
_TURN_ERROR = 0.1  # of a turn of the camera, as a wrong field of view or delay gives
_ON_TRIAL, _HIDDEN = 5.0, 4.0  # see `_handicap`
_HIDING_TIME = 0.1  # s unseen
_BEHIND = 1.2  # widths of the head in front


class Tracker:
    """Matches heads to people by place, size and motion.

    For each frame, call `advance`, then `update` with the heads that were found.
    """

    def __init__(self) -> None:
        self.tracks: list[Track] = []
        self.seconds = 0.0  # since the frame before
        self._info: FrameInfo
        self._started = False
        self._last_id = 0
        self._crossings = Crossings()

    def advance(self, info: FrameInfo) -> bool:
        """Move on to a frame. True if the whole picture is new, and has to be searched."""
        last = self._info if self._started else info
        fresh = not self._started or last.resets != info.resets
        self._info, self._started = info, True
        self.seconds = max((info.stamp - last.stamp) / SECOND, _LEAST_STEP)
        if fresh:
            self.tracks = []
        turn = abs(wrapped(_heading(info) - _heading(last)))
        for track in self.tracks:
            track.predict(self.seconds)
            track.doubt(_TURN_ERROR * turn)
        if last.view.camera == info.view.camera:
            return fresh
        self._change_camera(last.view)
        return True

    def place(self, track: Track) -> tuple[complex, float]:
        """Where a head is expected in this frame, and its width, in pixels."""
        centre = self._pixel(track.direction)
        if not self._shows(centre):
            return centre, track.width * self._info.view.camera.fx
        # A step that is too small to leave the lens's range gives the scale.
        return centre, 10 * abs(self._pixel(track.direction + 0.1j * track.width) - centre)

    def expected(self) -> Iterator[tuple[Track, complex, float]]:
        """The tracks in view, each with its `place`."""
        places = ((track, *self.place(track)) for track in self.tracks)
        return (place for place in places if self._shows(place[1], -0.3 * place[2]))

    def update(self, heads: Sequence[Head]) -> None:
        """Take all heads in the frame. One with a score under 0 can only keep a track going."""
        found = {index: (*self._measure(head), head) for index, head in enumerate(heads)}
        misfits = (
            (track.misfit(direction, width) + self._handicap(track), number, index)
            for number, track in enumerate(self.tracks)
            for index, (direction, width, _) in found.items()
        )
        seen = {self.tracks[number]: found.pop(index) for number, index in _best_pairs(misfits)}
        contested = self._crossings.contested(seen)
        for track, sighting in seen.items():
            track.correct(*sighting, contested=track in contested)
        for track, velocity in contested.items():
            track.velocity = velocity
        self._count_misses()
        self.tracks += [Track(*sighting) for sighting in found.values() if sighting[2].score > 0]
        self._name_newcomers()
        self._crossings.untangle(self.tracks, self.seconds)
        self.tracks = [track for track in self.tracks if not track.gone]

    def person(self, track: Track, speaking: float = 0.0) -> Person:
        """What is known of a track that has an id."""
        (centre, width), head = self.place(track), track.head
        direction = track.direction - complex(*self._info.base_turn)
        offset = (head.middle - head.centre) / head.width * track.width
        return Person(
            track.id,
            centre.real,
            centre.imag,
            width,
            None if track.unseen else head.face,
            direction.real,
            direction.imag,
            in_view=not track.unseen or self._shows(centre),
            speaking=speaking,
            moving=max(track.moving, speaking),
            age=track.age,
            face_offset=(-offset.real, offset.imag),
        )

    def _handicap(self, track: Track) -> float:
        """Minus the log of the prior odds that a track is seen now: what was hidden stays so."""
        return _ON_TRIAL * (not track.id) + _HIDDEN * (track.unseen > _HIDING_TIME + self.seconds)

    def _count_misses(self) -> None:
        """A head is missed if the camera shows the place at which it was last seen."""
        seen = [track for track in self.tracks if not track.unseen]
        for track in self.tracks:
            if not track.unseen:
                continue
            margin = 0.5 * track.width * self._info.view.camera.fx
            pixel = self._pixel(track.last_seen)
            walked = abs(track.direction - track.last_seen) > track.width
            if self._shows(pixel, -margin * walked):
                cut_off = not (walked or self._shows(pixel, margin))
                behind = any(
                    abs(wrapped(track.direction - other.direction)) < _BEHIND * other.width
                    for other in seen
                )
                weight = _POOR_LOOK if behind or cut_off or not self._info.clear else 1
                track.missed += weight * min(self.seconds, _LONGEST_LOOK)

    def _name_newcomers(self) -> None:
        """A head that proves to be a person is one who went missing near it, or else a new one."""
        new = [track for track in self.tracks if track.proven and not track.id]
        missing = [track for track in self.tracks if track.id and track.unseen]
        misfits = (
            (old.misfit(track.direction, track.width, returning=True), number, index)
            for number, track in enumerate(new)
            for index, old in enumerate(missing)
        )
        for number, index in _best_pairs(misfits):
            new[number].id, new[number].age = missing[index].id, missing[index].age
            self.tracks.remove(missing[index])
        for track in new:
            if not track.id:
                self._last_id += 1
                track.id, track.age = self._last_id, 0.0

    def _change_camera(self, before: View) -> None:
        """After a zoom the directions still hold; after a calibration, the pixels do."""
        old, new = before.camera, self._info.view.camera
        view = View(old, *self._info.view.axis, self._info.view.roll)
        scale = new.width / old.width
        for track in self.tracks:
            direction = track.direction - complex(*self._info.base_turn)
            pixel = view.pixel((direction.real, direction.imag))
            if old.contains(pixel):
                shift = wrapped(self._direction(complex(*pixel) * scale) - track.direction)
                track.doubt(abs(shift), new.fx / old.fx / scale)

    def _measure(self, head: Head) -> tuple[complex, float]:
        direction = self._direction(head.centre)
        return direction, 10 * abs(self._direction(head.centre + 0.1j * head.width) - direction)

    def _direction(self, pixel: complex) -> complex:
        direction = self._info.view.direction((pixel.real, pixel.imag))
        return complex(*direction) + complex(*self._info.base_turn)

    def _pixel(self, direction: complex) -> complex:
        direction -= complex(*self._info.base_turn)
        return complex(*self._info.view.pixel((direction.real, direction.imag)))

    def _shows(self, pixel: complex, margin: float = 0.0) -> bool:
        """Whether a pixel is in the picture, and at least `margin` from its edge."""
        camera = self._info.view.camera
        x, y = pixel.real + 0.5, pixel.imag + 0.5
        return min(x, y, camera.width - x, camera.height - y) >= margin


def _heading(info: FrameInfo) -> complex:
    return complex(*info.view.axis) + complex(*info.base_turn)


def _best_pairs(costs: Iterable[tuple[float, int, int]]) -> Iterator[tuple[int, int]]:
    """Pairs of finite cost, cheapest first, each member in one pair at most."""
    firsts, seconds = set(), set()
    for _, first, second in sorted(cost for cost in costs if cost[0] < math.inf):
        if first not in firsts and second not in seconds:
            firsts.add(first)
            seconds.add(second)
            yield first, second
