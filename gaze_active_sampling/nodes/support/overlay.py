"""The `overlay` topic. Without a subscriber no frame is kept and no map is sent or drawn."""

from __future__ import annotations

from collections import deque

import numpy as np
from sensor_msgs.msg import Image

from ... import msg
from .base import GazeNode
from .convert import read_annotations
from .inputs import Input

_KEPT_FRAMES = 8  # more than can be on their way through the stages


class OverlayPublisher:
    """Draws the controller's `annotations` on the frames that they answer."""

    def __init__(self, node: GazeNode) -> None:
        self._node = node
        self._publisher = node.create_publisher(Image, 'overlay', 5)
        self._frames: deque[tuple[int, np.ndarray]] = deque(maxlen=_KEPT_FRAMES)
        self._annotations: Input | None = None

    def match(self) -> None:
        """Start or stop, as subscribers come and go."""
        if not self._publisher.get_subscription_count():
            if self._annotations:
                self._annotations.close()
            self._annotations = None
            self._frames.clear()
        elif self._annotations:
            self._annotations.match()
        else:
            from cv_bridge import CvBridge

            from ...report.overlay import Overlay

            self._bridge, self._overlay = CvBridge(), Overlay()
            self._annotations = Input(self._node, msg.Annotations, 'annotations', self._draw, 1)

    def keep(self, number: int, image: np.ndarray) -> None:
        """Hold a frame until its gaze comes."""
        if self._annotations:
            self._frames.append((number, image))

    def _draw(self, annotations: msg.Annotations) -> None:
        gaze = read_annotations(annotations)
        if (image := dict(self._frames).get(gaze.info.number)) is not None:
            message = self._bridge.cv2_to_imgmsg(self._overlay.draw(image, gaze), 'bgr8')
            message.header = annotations.detail.gaze.header
            self._publisher.publish(message)
