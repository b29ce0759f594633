"""The `gaze` topic, and those that show it in more detail while anyone listens."""

from __future__ import annotations

from ... import msg
from ...signals import Gaze
from . import convert
from .base import GazeNode
from .marker import GazeMarker


class GazeOutput:
    """Publishes `gaze`, `gaze_marker`, `gaze_detail` and `annotations`."""

    def __init__(self, node: GazeNode, marker: GazeMarker) -> None:
        self._gaze, self._marker = node.output(msg.Gaze, 'gaze'), marker
        self._detail = node.create_publisher(msg.GazeDetail, 'gaze_detail', 5)
        self._annotations = node.create_publisher(msg.Annotations, 'annotations', 5)

    def publish(self, gaze: Gaze, choice: msg.Choice) -> None:
        """Send the answer to a choice."""
        message = convert.gaze_message(gaze, choice.header, choice.salience.info)
        self._gaze.publish(message)
        self._marker.publish(gaze)
        detailed, drawn = (p.get_subscription_count() for p in (self._detail, self._annotations))
        if not (detailed or drawn):
            return
        detail = msg.GazeDetail(
            gaze=message,
            choice=choice,
            priority=convert.image_message(gaze.priority, choice.header),
            faces=convert.face_messages(gaze.faces),
        )
        if detailed:
            self._detail.publish(detail)
        if drawn:
            self._annotations.publish(convert.annotations_message(gaze, detail))
