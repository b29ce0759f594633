"""The `detections` topic. Importing this needs vision_msgs."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from vision_msgs.msg import Detection2D, Detection2DArray

from ...attention.cues import MOST_DETECTIONS, placed
from ...errors import InputError
from .convert import nanoseconds
from .interface import Interface

if TYPE_CHECKING:
    from ..eyeball_controller import EyeballControllerNode


class Detections(Interface):
    """Puts another detector's boxes on the priority map, placed by the pose at their stamp."""

    def __init__(self, node: EyeballControllerNode) -> None:
        super().__init__(node)
        self.listen(Detection2DArray, 'detections', self._take, 1)

    def _take(self, message: Detection2DArray) -> None:
        header, boxes = message.header, message.detections
        if len(boxes) > MOST_DETECTIONS:
            raise InputError(f'too many detections: {len(boxes)} is over {MOST_DETECTIONS}')
        if boxes and nanoseconds(boxes[0].header.stamp) and not nanoseconds(header.stamp):
            header = boxes[0].header  # some detectors stamp only each box
        view = self.points.view_at(nanoseconds(header.stamp))
        frame, camera = header.frame_id.lstrip('/'), self.points.camera_frame
        if frame and camera and frame != camera:
            raise InputError(f"they are in the frame {frame!r}, but the camera's is {camera!r}")
        self.stage.detect([placed(view, _box(each)) for each in boxes])


def _box(detection: Detection2D) -> tuple[Any, ...]:
    """Left, top, width and height, then the likeliest class and its score if there is one."""
    box = detection.bbox
    centre, width, height = box.center.position, box.size_x, box.size_y
    edges = centre.x - (width - 1) / 2, centre.y - (height - 1) / 2, width, height
    guesses = (result.hypothesis for result in detection.results)
    best = max(guesses, key=lambda guess: guess.score, default=None)
    return (*edges, best.class_id, best.score) if best else edges
