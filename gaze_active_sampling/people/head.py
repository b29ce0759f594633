"""A head in one picture, with its face where the eyes are seen."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..signals import Face
from .cascade import margin
from .heads import ACCEPTED, SAME_HEAD, Heads
from .retina import axes, middles
from .sightings import Sightings

_SURENESS = 2.5  # puts the head finder's scores on the eye model's scale
_BOLDNESS = 2.5
_PROFILE = 0.38  # widths from the centre of a head in profile to the middle of its face
_ON_HEAD = 0.65  # widths from a head's centre within which its eyes lie
_SHARES = (0.2, 2.8)  # of its width that its eyes may suggest; in profile they are close together


@dataclass(frozen=True)
class Head:
    """Points are complex numbers x + iy, in pixels."""

    centre: complex
    width: float
    score: float  # log odds, above 0 for a head that is accepted in a single picture
    middle: complex  # of the face, in any pose
    eyes: tuple[complex, complex]  # a guess, unless there is a `face`
    face: Face | None = None
    guessed: bool = False  # the head finder did not see it: it was placed about the face

    @classmethod
    def about(cls, face: Face, score: float) -> Head:
        """The usual head for a face."""
        left, right = complex(*face.left), complex(*face.right)
        between, axis = (left + right) / 2, right - left
        centre, middle = between + 0.1j * axis, between + 0.5j * axis
        return cls(centre, 2.6 * abs(axis), score, middle, (left, right), face, guessed=True)

    def moved(self, centre: complex, width: float) -> Head:
        """The same head at another place and size."""
        middle, left, right = (
            centre + (point - self.centre) * width / self.width
            for point in (self.middle, *self.eyes)
        )
        return replace(self, centre=centre, width=width, middle=middle, eyes=(left, right))


def joined(found: Heads, faces: Sightings, expected: Sequence[Head] = ()) -> list[Head]:
    """Each face with the head that it is on, then the other heads.

    A face on no head that was found takes the shape of the one expected there, or the usual one.
    """
    scores = _SURENESS * (found.scores - ACCEPTED)
    parts = middles(found.sides), axes(found.sides).real, scores, found.faces
    bare = [
        Head(centre, width, score, middle, (left, right))
        for centre, width, score, middle, (left, right) in zip(
            *(part.tolist() for part in (*parts, found.eyes)), strict=True
        )
    ]
    heads: list[Head] = []
    for face in faces.faces():
        usual = Head.about(face, margin(face.confidence))
        if head := _bearer(bare, usual):
            bare.remove(head)
            score = max(head.score, usual.score)
            usual = replace(usual, centre=head.centre, width=head.width, score=score, guessed=False)
        elif any(abs(usual.centre - head.centre) < SAME_HEAD * head.width for head in heads):
            continue  # one head has one face
        elif head := _bearer(expected, usual):
            width = min(max(head.width, usual.width), 2 * usual.width)
            aside = (head.centre - head.middle).real * (1 - usual.width / width)
            usual = replace(usual, centre=usual.centre + aside, width=width)
        heads.append(usual)
    return heads + [_turned(head) for head in bare]


def _turned(head: Head) -> Head:
    """Without eyes to be seen, a face is turned further than the network's cautious answer says."""
    offset, most = head.middle - head.centre, _PROFILE * head.width
    aside = min(max(_BOLDNESS * offset.real, -most), most)
    return replace(head, middle=head.centre + complex(aside, offset.imag))


def _bearer(heads: Sequence[Head], usual: Head) -> Head | None:
    """The head that carries the face of `usual`, if any does."""
    fitting = [
        head
        for head in heads
        if abs(head.centre - usual.centre) < _ON_HEAD * max(head.width, usual.width)
        and _SHARES[0] < usual.width / head.width < _SHARES[1]
    ]
    return min(fitting, key=lambda head: abs(head.centre - usual.centre), default=None)
