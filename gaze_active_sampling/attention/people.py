"""The people of a recent frame, as they lie in the present one."""

from __future__ import annotations

from dataclasses import replace

from ..signals import SECOND, Eyes, Face, FrameInfo, Person, Pixel
from .directions import moved

_TOO_OLD = SECOND  # between the eyes' frame and the present one


def carried(eyes: Eyes | None, info: FrameInfo) -> Eyes:
    """The newest eyes, which on live topics are a frame or two old, moved into this frame."""
    if not eyes or eyes.info.resets != info.resets or abs(eyes.info.stamp - info.stamp) > _TOO_OLD:
        return Eyes(info, ())
    then = eyes.info
    if then.number == info.number:
        return eyes
    turn = moved(info.base_turn, then.base_turn, -1)

    def pixel(old: Pixel) -> Pixel:
        return info.view.pixel(moved(then.view.direction(old), turn, -1))

    def face(old: Face) -> Face:
        return replace(old, left=pixel(old.left), right=pixel(old.right))

    def person(old: Person) -> Person:
        pan, tilt = moved((old.pan, old.tilt), turn, -1)
        x, y = info.view.pixel((pan, tilt))
        in_view = old.in_view and info.view.camera.contains((x, y))
        seen = face(old.face) if old.face and in_view else None
        return replace(old, x=x, y=y, pan=pan, tilt=tilt, in_view=in_view, face=seen)

    faces = (face(old) for old in eyes.faces)
    within = (new for new in faces if all(map(info.view.camera.contains, (new.left, new.right))))
    return Eyes(info, tuple(within), tuple(map(person, eyes.people)))
