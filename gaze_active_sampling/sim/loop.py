"""The closed loop without ROS."""

from __future__ import annotations

from collections.abc import Iterator

from ..sampler import GazeSampler
from ..signals import SECOND, Frame, Gaze
from .virtual_head import VirtualHead


def closed_loop(
    head: VirtualHead, sampler: GazeSampler, duration: float
) -> Iterator[tuple[Frame, Gaze]]:
    """Each frame and its gaze for `duration` seconds. Only with `drive` does the head move."""
    for stamp in range(0, round(duration * SECOND), head.period):
        head.advance(stamp)
        joints = head.joints()
        # Joints go on arriving while frames are lost.
        sampler.controller.observe_joints(joints, stamp)
        image = head.picture()
        if image is None:
            if stop := sampler.controller.supervisor.tick(stamp):
                head.obey(stop)
            continue
        frame = Frame(image, stamp, joints, head.camera)
        gaze = sampler.process(frame)
        if gaze.command:
            head.obey(gaze.command)
        yield frame, gaze
