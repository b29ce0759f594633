"""One head, followed by its place and motion. Nothing here knows what it looks like."""

from __future__ import annotations

import math

from .head import Head

# Lengths are in widths of the head.
_NOISE, _WEAK_NOISE = 0.1, 0.3  # of one measured place; and of one with a score under 0
_AGILITY = 3.0  # how much the speed may change in a second
_FIRST_SPEED = 4.0  # the deviation of a new head's speed, a second
_COASTING_TIME = 2.0  # s in which an unseen head is taken to slow down
_STEP_REACH = (0.7, 1.5)  # the least and the most that a head may be from where it is expected
_RETURN_REACH = (2.0, 5.0)  # the same for a new person to be one who went missing
_SIZE_NOISE = 0.2  # of the log of the width
_SIZE_TIME = 0.2  # s
_CONTEST_TIME = 1.0  # s in which a track gives way to sightings that may be of another head

_PROOF = 4.0  # the evidence that makes a head a person
_GLIMPSE_TIME = 0.15  # s between two looks that count as independent
_EVIDENCE_TIME = 0.5  # s in which evidence fades, so that a steady look-alike never adds up
_TRIAL_TIME = 0.3  # s in view unseen, after which a head that is not yet a person is dropped
_LEAVING_TIME = 2.0  # s in view unseen, after which a person has left
_WEAK_SIGHTING = 0.25  # how much of a miss a sighting is, for each unit of score that it lacks
_MEMORY_TIME = 60.0  # s for which someone who stands still out of view is remembered

_DRIFT_TIME = 0.7  # s
_JITTER = 0.14  # the drift that noise alone may give
_BRISK = 0.4  # the drift of a head that counts as half moving
_CALMING_TIME = 3.0  # s
_FADING_TIME = 0.5  # s; the same while it is unseen


def wrapped(step: complex) -> complex:
    """A difference of directions (pan + i tilt), with the pan taken the short way round."""
    return complex(math.remainder(step.real, math.tau), step.imag)


class Track:
    """A Kalman filter on a head's direction in the world, and the evidence that it is there.

    Directions are pan + i tilt: head-base angles plus the base's own turn.
    """

    def __init__(self, direction: complex, width: float, head: Head) -> None:
        self.id = 0  # until it is a person
        self.direction = self.last_seen = direction
        self.velocity = 0j
        self.width = width  # rad
        self.head = head  # as it was last seen
        self.age = 0.0  # s since it became a person
        self.unseen = 0.0  # s
        self.missed = 0.0  # s in which it should have been seen, since it last was for sure
        self.moving = 0.0
        self._evidence = head.score
        self._trail = direction  # follows the direction slowly
        self._trailed = 0.0  # the share of its full lag that it has had time to build up
        # Of the place, of place with speed, and of the speed; the same on both axes.
        self._variances = _NOISE**2, 0.0, _FIRST_SPEED**2
        self._size_doubt = 0.0

    @property
    def proven(self) -> bool:
        """Whether there is enough evidence of a person."""
        return self._evidence >= _PROOF

    @property
    def gone(self) -> bool:
        """Whether to forget it. Someone who was walking is forgotten sooner."""
        if not self.id:
            return self.unseen > _TRIAL_TIME or self._evidence < -_PROOF / 2
        stride = abs(self.direction - self.last_seen) / self.width
        return self.missed > _LEAVING_TIME or self.unseen * (1 + stride) > _MEMORY_TIME

    @property
    def drift(self) -> complex:
        """The velocity over the last second or so, which is steadier than the filter's."""
        return (self.direction - self._trail) / _DRIFT_TIME / max(self._trailed, 0.3)

    def predict(self, seconds: float) -> None:
        """Let time pass."""
        if self.unseen:
            self.velocity *= math.exp(-seconds / _COASTING_TIME)
        self.moving *= math.exp(-seconds / (_FADING_TIME if self.unseen else _CALMING_TIME))
        self.direction += self.velocity * min(seconds, _COASTING_TIME)
        place, both, speed = self._variances
        kick = _AGILITY**2 * seconds
        self._variances = (
            place + seconds * (2 * both + seconds * (speed + kick / 3)),
            both + seconds * (speed + kick / 2),
            speed + kick,
        )
        self.age += seconds
        self.unseen += seconds

    def doubt(self, shift: float, zoom: float = 1.0) -> None:
        """Allow for the direction being off by `shift` rad, and the width by a factor."""
        place, both, speed = self._variances
        self._variances = (place**0.5 + shift / self.width) ** 2, both, speed
        self._size_doubt += abs(math.log(zoom))

    def misfit(self, direction: complex, width: float, returning: bool = False) -> float:
        """Minus the log likelihood that a head is this one; infinite if it cannot be."""
        variance = min(self._variances[0] + _NOISE**2, _RETURN_REACH[1] ** 2 / 9)
        least, most = _RETURN_REACH if returning else _STEP_REACH
        reach = min(least + 3 * variance**0.5, most)
        away = abs(wrapped(direction - self.direction)) / self.width
        resized = max(abs(math.log(width / self.width)) - self._size_doubt, 0) / _SIZE_NOISE
        if away > reach or resized > 4.5:
            return math.inf
        # Heavy tails, since a head that turns shifts its measured centre by more than noise does.
        return 3 * math.log1p((away**2 / variance + resized**2) / 4) + math.log(variance)

    def correct(self, direction: complex, width: float, head: Head, contested: bool) -> None:
        """Take a sighting. One that is `contested` may be of another head, and moves it little."""
        error, seconds = wrapped(direction - self.direction), self.unseen
        place, both, speed = self._variances
        noise = (_NOISE if head.score > 0 else _WEAK_NOISE) ** 2
        total = place + noise
        left = (
            math.exp(-min(seconds, _GLIMPSE_TIME) / _CONTEST_TIME) if contested else noise / total
        )
        self._trail += direction - error - self.direction  # whole turns
        self.direction = self.last_seen = direction - error * left
        self.velocity += error * both / total
        kept = noise / total
        self._variances = place * kept, both * kept, speed - both**2 / total
        if head.score > 0:
            share = 1 if self._size_doubt else _share(seconds, _SIZE_TIME) * (not contested)
            self.width *= (width / self.width) ** share
            self.missed = self._size_doubt = 0.0
        else:  # or a track that has slipped on to a look-alike would stay there for ever
            self.missed -= _WEAK_SIGHTING * head.score * min(seconds, _TRIAL_TIME)
        self._evidence *= math.exp(-seconds / _EVIDENCE_TIME)
        self._evidence += head.score * min(seconds / _GLIMPSE_TIME, 1)
        self._trail += (self.direction - self._trail) * _share(seconds, _DRIFT_TIME)
        self._trailed += (1 - self._trailed) * _share(seconds, _DRIFT_TIME)
        drift = max(abs(self.direction - self._trail) / self.width - _JITTER, 0)
        self.moving = max(self.moving, drift / (drift + _BRISK))
        self.head, self.unseen = head, 0.0


def _share(seconds: float, time: float) -> float:
    return -math.expm1(-seconds / time)
