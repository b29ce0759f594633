"""One face, followed from frame to frame."""

from __future__ import annotations

import cv2
import numpy as np

from .cascade import confidence
from .retina import Field, Retina, axes

HELD = -1.0  # a known face needs a lower score than a new one
_TRUSTED = 1.0  # the evidence that it must keep up, or a look-alike would be followed for ever
_CERTAIN = 6.0  # evidence that no look-alike reaches
_EVIDENCE_TIME = 1.0  # s
_LOST_TIME = 0.5  # s for which a face is looked for where it was last seen

# The networks know no profiles, so a certain face that turns away is followed by its looks.
_TURNED_TIME = 8.0  # s
_TURNED_CONFIDENCE = 0.25
_ALIKE, _UNCHANGED = 0.7, 0.88  # correlations
_REACH = 5  # cells either way
_HEAD = Field(20, 7.0, drop=0.35)
_SURROUND = Field(_HEAD.size + 2 * _REACH, _HEAD.eye_distance, _HEAD.drop)


class Track:
    """Where a face's eyes are, and how sure it is that they are still there."""

    def __init__(self, retina: Retina, eyes: np.ndarray, score: float) -> None:
        self.eyes = eyes
        self.lost = 0.0  # s since it was last seen in any way
        self.turned = 0.0  # s for which only its looks have been followed
        self._evidence = self._most_evidence = score  # the recent mean of its scores
        self._looks = self._view(_HEAD, retina)

    @property
    def confidence(self) -> float:
        """From 0 to 1; under 0.5 for a face that would not be accepted anew."""
        if self.lost:
            return 0.0
        return _TURNED_CONFIDENCE if self.turned else max(confidence(self._evidence), 0.3)

    @property
    def alive(self) -> bool:
        """Whether it is worth looking for again."""
        believed = self._evidence > _TRUSTED or self._most_evidence > _CERTAIN
        return believed and self.lost < _LOST_TIME and self.turned < _TURNED_TIME

    def update(self, retina: Retina, eyes: np.ndarray, score: float, seconds: float) -> None:
        """Take the face network's answer for a frame that is `seconds` later."""
        seconds = max(seconds, 1e-3)  # time must pass also between frames with one stamp
        if score >= HELD:
            self.eyes, self.lost, self.turned = eyes, 0.0, 0.0
            self._evidence += min(seconds / _EVIDENCE_TIME, 1) * (score - self._evidence)
            self._most_evidence = max(self._most_evidence, self._evidence)
            self._looks = self._view(_HEAD, retina)
        elif self._most_evidence > _CERTAIN and self._follow_looks(retina):
            self.lost, self.turned = 0.0, self.turned + seconds
        else:
            self.lost += seconds

    def _follow_looks(self, retina: Retina) -> bool:
        surround = self._view(_SURROUND, retina)
        likeness = cv2.matchTemplate(surround, self._looks, cv2.TM_CCOEFF_NORMED)
        _, best, _, (x, y) = cv2.minMaxLoc(likeness)
        if best < _ALIKE:
            return False
        self.eyes = (
            self.eyes + complex(x - _REACH, y - _REACH) * axes(self.eyes) / _HEAD.eye_distance
        )
        if best < _UNCHANGED:  # renewing them on every frame would let rounding add up to a drift
            self._looks = surround[y : y + _HEAD.size, x : x + _HEAD.size]
        return True

    def _view(self, field: Field, retina: Retina) -> np.ndarray:
        left, right = self.eyes.tolist()
        return field.view(retina, (left + right) / 2, right - left).astype(np.float32)
