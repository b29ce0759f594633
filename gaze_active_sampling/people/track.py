"""One face, followed from frame to frame."""

from __future__ import annotations

import cv2
import numpy as np

from .cascade import ACCEPTED, confidence
from .retina import Field, Retina, axes

_HELD = -1.0  # a certain face needs a lower score than a new one
_CERTAIN = 6.0  # evidence that no look-alike reaches
_PROOF_TIME = 0.3  # s for which any other face must be seen before it is reported
_EVIDENCE_TIME = 1.0  # s
_LOST_TIME = 0.5  # s for which a face is looked for where it was last seen

# The networks know no profiles, so a certain face that turns away is followed by its looks.
_TURNED_TIME = 8.0  # s
_TURNED_CONFIDENCE = 0.25
_ALIKE, _UNCHANGED = 0.7, 0.88  # correlations
_REACH = 5  # cells either way
_HEAD = Field(20, 7.0, drop=0.35)
_SURROUND = Field(_HEAD.size + 2 * _REACH, _HEAD.eye_distance, _HEAD.drop)

_MOUTH = np.s_[12:18, 6:14]  # of `_HEAD`'s cells
_LIP_TIME = 0.6  # s


class Track:
    """Where a face's eyes are, and how sure it is that they are still there."""

    def __init__(self, retina: Retina, eyes: np.ndarray, score: float) -> None:
        self.eyes = eyes
        self.lost = 0.0  # s since it was last seen in any way
        self.turned = 0.0  # s for which only its looks have been followed
        self._evidence = score  # the recent mean of its scores
        self._seen = 0.0  # s
        self._certain = score > _CERTAIN
        self._looks = self._latest = self._view(_HEAD, retina)
        self.lip_motion = 0.0

    @property
    def confidence(self) -> float:
        """Under 0.5 for a face that would not be accepted anew, and 0 for one not to report."""
        if self.lost or not (self._certain or self._seen >= _PROOF_TIME):
            return 0.0
        return _TURNED_CONFIDENCE if self.turned else max(confidence(self._evidence), 0.3)

    @property
    def least_score(self) -> float:
        """The score with which it counts as seen."""
        return _HELD if self._certain else ACCEPTED

    @property
    def alive(self) -> bool:
        """Whether it is worth looking for again."""
        return self.lost < _LOST_TIME and self.turned < _TURNED_TIME

    def update(self, retina: Retina, eyes: np.ndarray, score: float, seconds: float) -> None:
        """Take the face network's answer for a frame that is `seconds` later."""
        seconds = max(seconds, 1e-3)  # time must pass also between frames with one stamp
        if score >= self.least_score:
            self.eyes, self.lost, self.turned = eyes, 0.0, 0.0
            self._evidence += min(seconds / _EVIDENCE_TIME, 1) * (score - self._evidence)
            self._seen += seconds
            self._certain |= self._evidence > _CERTAIN
            self._looks = self._watch_lips(retina, seconds)
        elif self._certain and self._follow_looks(retina):
            self.lost, self.turned = 0.0, self.turned + seconds
            self._watch_lips(retina, seconds)
        else:
            self.lost += seconds

    def _watch_lips(self, retina: Retina, seconds: float) -> np.ndarray:
        """The head's present view. It moves with the eyes, so what changes in it is the mouth."""
        before, self._latest = self._latest, self._view(_HEAD, retina)
        change = cv2.mean(cv2.absdiff(self._latest[_MOUTH], before[_MOUTH]))[0]
        contrast = cv2.meanStdDev(self._latest)[1].item() + 5
        self.lip_motion += min(seconds / _LIP_TIME, 1) * (change / contrast - self.lip_motion)
        return self._latest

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
