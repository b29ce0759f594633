"""People in a stream: known heads are looked at again, new ones are sought a slice at a time."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..signals import Eyes, Person, Salience
from .lips import Lips
from .observer import Observer
from .retina import Retina
from .search import EyeSearch
from .track import Track
from .tracker import Tracker


class EyeStream:
    """Finds the people in each frame of one camera. The same frames give the same answers."""

    def __init__(self, search: EyeSearch) -> None:
        self._observer = Observer(search)
        self._tracker = Tracker()
        self._lips: dict[int, Lips] = {}

    def configure(self, search: EyeSearch) -> None:
        """Go on with other models. Everyone keeps their id."""
        self._observer = Observer(search)

    def step(self, image: np.ndarray, salience: Salience) -> Eyes:
        """The faces and people in the grey or BGR uint8 image that `salience` was made from."""
        retina, tracker = Retina(image), self._tracker
        if tracker.advance(salience.info):
            self._observer.restart()
        expected = [track.head.moved(centre, width) for track, centre, width in tracker.expected()]
        tracker.update(self._observer.look(retina, expected, tracker.seconds, salience.points))
        known = sorted((track for track in tracker.tracks if track.id), key=lambda track: track.id)
        self._lips = {track.id: self._lips.get(track.id) or Lips() for track in known}
        people = tuple(self._person(retina, track) for track in known)
        faces = sorted((p.face for p in people if p.face), key=lambda face: -face.confidence)
        return Eyes(salience.info, tuple(faces), people)

    def _person(self, retina: Retina, track: Track) -> Person:
        lips = self._lips[track.id]
        lips.watch(retina, None if track.unseen else track.head, self._tracker.seconds)
        person = self._tracker.person(track, lips.speaking)
        if person.face:
            return replace(person, face=replace(person.face, lip_motion=lips.motion))
        return person
