"""Where the gaze goes next, and when: the walk of Eq. 1 and 10, with fixations and pursuit."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from ..signals import Choice, Mode, Regime
from .arena import Arena
from .curiosity import Curiosity
from .inhibition import Inhibition
from .parameters import ShiftParameters
from .people import People, Person
from .priority import PriorityMap
from .pursuit import Pursuit
from .stable import StableLaw

_FAINT = 0.004  # surprise below this is nothing
_DISTANCE_COST = 0.3  # a radian
_SAME_TARGET = 1.3  # FOA
_GREED = 16.0  # a candidate's chance goes with this power of its worth
_WELL_MARGIN = 1.5  # how much better than the drawn shift an interest point must be to win
_STARTLE = 5.0  # how much more surprising than the target a thing must be to take the gaze at once
_FACE_STARTLE = 1.0  # the surprise that breaks eye contact
_SHORTEST_CONTACT = 1.5  # s
_LONGEST_COMPANY = 12.0  # s among faces after which the head looks round for others
_RECALL_TIME = 0.35  # s in which the memory of a target's surprise fades
_PATIENCE = 0.25  # s for which a target that was followed for as long may stand still
_GLANCE = 0.05  # s of clear frames that an empty place gets
_FACE_GLANCE = 0.3  # the same while faces are looked for
_PURSUIT_SPEED = 0.02  # rad/s


@dataclass(frozen=True)
class Scene:
    """All that one frame offers to choose from."""

    choice: Choice
    arena: Arena
    priority: PriorityMap
    people: People
    time: float
    seconds: float
    seeks_faces: bool
    travel_time: float  # s that the head may need for one radian


class GazeShifts:
    """Fixates, follows what it fixates, and shifts by the regime's law when the time has come."""

    def __init__(
        self,
        params: ShiftParameters,
        curiosity: Curiosity,
        random: np.random.Generator,
        direction: np.ndarray,
    ) -> None:
        self._params, self._curiosity, self._random = params, curiosity, random
        laws = {
            Regime.BROWNIAN: (params.brownian_alpha, params.brownian_scale),
            Regime.LEVY: (params.levy_alpha, params.levy_scale),
        }
        self._laws = {key: StableLaw(*law, params.isotropic, random) for key, law in laws.items()}
        self._inhibition = Inhibition(params.inhibition_time)
        self._last_explored = 0.0
        self.start_at(direction, 0.0)

    def start_at(self, direction: np.ndarray, time: float) -> None:
        """Put the gaze somewhere, as if it had just shifted there."""
        self.target = Pursuit(direction)
        self._person: Person | None = None
        self._strength = 0.0
        self._shifted = self._engaged = time
        self._due = time + self._fixation_time()
        self._deadline = time
        self._looked = 0.0
        self._patience = _GLANCE

    @property
    def mode(self) -> Mode:
        """What the gaze is doing."""
        if self._person:
            return Mode.EYE_CONTACT
        if self._strength < _FAINT:
            return Mode.EXPLORING
        moving = math.hypot(*self.target.velocity.tolist()) > _PURSUIT_SPEED
        return Mode.PURSUING if moving else Mode.FIXATING

    def step(self, scene: Scene) -> None:
        """Follow the target through one frame, and shift if it is time."""
        if self._params.candidates == 1:
            if scene.time > self._due:
                shift = self._laws[scene.choice.regime].draw(1)
                self.start_at(scene.arena.walk(self.target.direction, shift)[0], scene.time)
            return
        self._follow(scene)
        startled = self._is_startled(scene)
        if startled or self._is_due(scene):
            self._shift(scene, startled)

    def _fixation_time(self) -> float:
        return self._params.fixation_time * self._random.uniform(0.6, 1.4)

    def _follow(self, scene: Scene) -> None:
        target, view, seconds = self.target, scene.arena.view, scene.seconds
        if self._person and not any(self._person is other for other in scene.people.known):
            self._person = None
        if self._person:
            if self._person.absent == 0:
                target.correct(self._person.direction, seconds)
            else:
                target.coast(seconds)
            return
        x, y = view.pixels(target.direction[None])[0].tolist()
        if not (scene.choice.salience.info.clear and view.camera.contains((x, y))):
            target.coast(seconds)
            return
        axis = view.pan, view.tilt
        if not scene.arena.reach or math.dist(target.direction, axis) < 1.5 * scene.arena.foa:
            self._looked += seconds
        pixel, strength = scene.priority.peak_near((x, y))
        self._strength = max(strength, self._strength * math.exp(-seconds / _RECALL_TIME))
        if strength > 0.15 * self._strength and self._is_worthy(strength, scene):
            target.correct(view.angles(np.array([pixel]))[0], seconds)
            self._patience = min(self._patience + seconds, _PATIENCE)
        else:
            target.coast(seconds)
            self._patience -= seconds
            if self._patience < 0:
                self._strength, self._patience = strength, 0.0

    def _is_worthy(self, surprise: float, scene: Scene) -> bool:
        """Whether this much surprise outweighs what may be happening out of view."""
        rival = self._params.curiosity if scene.arena.reach else 0.0
        return surprise > _FAINT and surprise > rival

    def _is_startled(self, scene: Scene) -> bool:
        peak, waited = float(scene.priority.surprise.max()), scene.time - self._shifted
        if self._person:
            rested = scene.time - self._engaged > _SHORTEST_CONTACT
            return rested and waited > self._params.fixation_time and peak > _FACE_STARTLE
        if self._looked > 0 and any(p.age == 0 for p in scene.people.known):
            return True
        return peak > _STARTLE * self._strength and self._is_worthy(peak, scene)

    def _is_due(self, scene: Scene) -> bool:
        if self._person:
            return scene.time > self._engaged + self._params.dwell_time
        if not scene.arena.reach:
            return scene.time > self._due
        if self._is_worthy(self._strength, scene):
            return scene.time > self._due and (self._looked > 0 or scene.time > self._deadline)
        glance = _FACE_GLANCE if scene.seeks_faces else _GLANCE
        return self._looked > glance or scene.time > self._deadline

    def _shift(self, scene: Scene, startled: bool) -> None:
        params, arena, time = self._params, scene.arena, scene.time
        origin, regime = self.target.direction, scene.choice.regime
        bored = time - self._engaged > params.dwell_time
        leaving = bored or self._person is not None or regime is Regime.LEVY
        if leaving:
            radius = max(1.5 * arena.foa, 2 * self._person.size if self._person else 0)
            self._inhibition.mark(origin, radius, time)

        # ξ proposes; the wells of the potential (interest points, faces, the target) pull.
        drawn = arena.walk(origin, self._laws[regime].draw(params.candidates))
        people = scene.people.known
        if arena.reach and time - self._last_explored > _LONGEST_COMPANY and not startled:
            people = []
        elif not arena.reach:
            camera, view = arena.view.camera, arena.view
            people = [p for p in people if camera.contains(view.pixels(p.direction[None])[0])]
        points = arena.view.angles(scene.choice.salience.points)
        places = np.vstack([drawn, points, origin, *(person.direction for person in people)])
        here = len(drawn) + len(points)

        surprise = scene.priority.surprise_at(arena.view.pixels(places))
        surprise[here] = self._strength
        worth = surprise + _FAINT / 4
        worth[here + 1 :] = params.face_priority
        gain = self._inhibition.gain(places, time)
        gain *= 0.1 + 0.9 * np.exp(-((arena.beyond_reach(places) / arena.foa) ** 2))
        # Inhibition gives other movers their turn; it does not make an empty place better.
        worth = np.maximum(
            worth * gain, np.minimum(surprise, 2 * params.curiosity * bool(arena.reach))
        )
        if arena.reach:
            distance = np.abs(places - (arena.view.pan, arena.view.tilt)).max(1)
            pull = params.curiosity * self._curiosity.pull(drawn, arena.view, time)
            worth[: len(drawn)] = np.maximum(worth[: len(drawn)], pull)
            worth /= 1 + _DISTANCE_COST * distance

        luck = np.exp(self._random.gumbel(size=len(places)) / _GREED)
        chosen = int((worth * luck)[: len(drawn)].argmax())
        well = len(drawn) + int(worth[len(drawn) :].argmax())
        staying = not (leaving or startled) and self._is_worthy(self._strength, scene)
        if staying:
            well = here
        if worth[well] > _WELL_MARGIN * worth[chosen] and (surprise[well] > _FAINT or well > here):
            chosen = well

        person = people[chosen - here - 1] if chosen > here else None
        self._go(places[chosen], float(surprise[chosen]), person, scene)
        if bored:
            self._engaged = time

    def _go(self, place: np.ndarray, surprise: float, person: Person | None, scene: Scene) -> None:
        arena, time = scene.arena, scene.time
        near = math.dist(place, self.target.direction) < _SAME_TARGET * arena.foa
        if person is self._person and (person or (near and self._is_worthy(surprise, scene))):
            self.target.direction = self.target.direction if person else place
            self._strength = max(surprise, self._strength)
            self._shifted, self._due = time, time + self._fixation_time()
        else:
            self.start_at(place, time)
            self._person, self._strength = person, surprise
        if not person:
            self._last_explored = time
        distance = math.dist(place, (arena.view.pan, arena.view.tilt))
        self._deadline = time + 1.0 + 2 * distance * scene.travel_time
