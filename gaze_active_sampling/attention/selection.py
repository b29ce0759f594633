"""Where a shift lands: the regime's law proposes, and the potential pulls (Eq. 1 and 10)."""

from __future__ import annotations

import numpy as np

from ..geometry.view import Angles
from ..signals import Regime
from .curiosity import Curiosity
from .fixation import Fixation
from .glimpses import Glimpses
from .inhibition import Inhibition
from .outlook import FAINT, Outlook
from .parameters import ShiftParameters
from .people import Person
from .pursuit import moved
from .stable import StableLaw

_GREED = 16.0  # a drawn shift's chance goes with this power of its worth
_WELL_MARGIN = 1.5  # how much better than the chosen shift a well must be to take the gaze
_DISTANCE_COST = 0.3  # a radian that the head must turn
_OUT_OF_REACH = 0.1  # what is left of the worth of something that the head cannot centre
_STILL = 0.2  # liveliness


class Selection:
    """Draws shifts ξ and weighs the places that they lead to.

    The wells of the potential U are the interest points, the faces and the present target. The
    gaze slides into one only if it is clearly better than the place that ξ led to.
    """

    def __init__(
        self, params: ShiftParameters, curiosity: Curiosity, random: np.random.Generator
    ) -> None:
        self._params, self._curiosity, self._random = params, curiosity, random
        laws = {
            Regime.BROWNIAN: (params.brownian_alpha, params.brownian_scale),
            Regime.LEVY: (params.levy_alpha, params.levy_scale),
        }
        self._laws = {key: StableLaw(*law, params.isotropic, random) for key, law in laws.items()}
        self._glimpses = Glimpses()
        self.inhibition = Inhibition(params.inhibition_time)

    def propose(self, origin: Angles, outlook: Outlook) -> np.ndarray:
        """x + ξ, for each candidate."""
        shifts = self._laws[outlook.choice.regime].draw(self._params.candidates)
        return outlook.arena.walk(origin, shifts)

    def choose(
        self, fixation: Fixation, outlook: Outlook, people: list[Person], loyal: bool
    ) -> Fixation:
        """The next fixation. While `loyal`, the present target is the only well."""
        origin, view = fixation.target.direction, outlook.arena.view
        drawn = self.propose(origin, outlook)
        points = view.angles(outlook.choice.salience.points)
        people = [] if loyal else people
        faces = [person.direction for person in people]
        places = np.concatenate([drawn, points, [origin, *faces]])
        wells, here = len(drawn), len(drawn) + len(points)

        surprise = outlook.priority.surprise_at(view.pixels(places))
        surprise[here] = fixation.surprise
        surprise[here + 1 :] = [self._params.face_priority * person.claim for person in people]
        worth = self._worth(places, surprise, wells, outlook)
        chosen = int((np.log(worth[:wells]) * _GREED + self._random.gumbel(size=wells)).argmax())
        well = here if loyal else wells + int(worth[wells:].argmax())
        if surprise[well] > FAINT and worth[well] > _WELL_MARGIN * worth[chosen]:
            chosen = well

        pan, tilt = places[chosen].tolist()
        if chosen > here:
            return self._meet(people[chosen - here - 1], fixation, outlook)
        if outlook.curiosity:
            self._glimpses.note(points, surprise[wells:here], (pan, tilt), outlook)
            empty = not outlook.is_worthy(surprise[chosen])
            if (empty or outlook.arena.is_beyond((pan, tilt))) and (
                glimpse := self._glimpses.take(outlook)
            ):
                return Fixation(glimpse, outlook.time)
            if empty:
                pan, tilt = self._curiosity.slide((pan, tilt), outlook.arena.foa)
        return Fixation((pan, tilt), outlook.time, float(surprise[chosen]))

    def _meet(self, person: Person, old: Fixation, outlook: Outlook) -> Fixation:
        """Eye contact. A still face that has had its turn yields to the mover left for it."""
        if outlook.curiosity and not old.person and outlook.is_worthy(old.surprise):
            later = moved(old.target.direction, old.target.velocity, self._params.dwell_time)
            self._glimpses.add(outlook.arena.nearest(later), outlook)
        had_its_turn = person is old.person and person.liveliness < _STILL
        if had_its_turn and (glimpse := self._glimpses.take(outlook)):
            return Fixation(glimpse, outlook.time)
        return Fixation(person.direction, outlook.time, person=person)

    def _worth(
        self, places: np.ndarray, surprise: np.ndarray, drawn: int, outlook: Outlook
    ) -> np.ndarray:
        arena = outlook.arena
        worth: np.ndarray = (surprise + FAINT / 4) * self.inhibition.gain(places, outlook.time)
        if not arena.reach:
            return worth
        beyond = ((places - places.clip(*arena.reach)) ** 2).sum(1) / arena.foa**2
        worth *= _OUT_OF_REACH + (1 - _OUT_OF_REACH) * np.exp(-beyond)
        # Inhibition gives other movers their turn; it does not make an empty place better.
        worth = np.maximum(worth, (surprise > outlook.curiosity) * (2 * outlook.curiosity))
        pull = outlook.curiosity * self._curiosity.pull(places[:drawn], arena.view, outlook.time)
        worth[:drawn] = np.maximum(worth[:drawn], pull)
        worth /= 1 + _DISTANCE_COST * np.abs(places - arena.view.axis).max(1)
        return worth
