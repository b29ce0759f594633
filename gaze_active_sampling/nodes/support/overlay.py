"""The `overlay` topic. Without a subscriber no frame is kept and no map is sent or drawn."""

from __future__ import annotations

from collections import deque

import numpy as np
from sensor_msgs.msg import Image

from ... import msg
from .base import GazeNode
from .convert import read_detail
from .inputs import Input

_KEPT_FRAMES = 8  # more than can be on their way through the stages


class OverlayPublisher:
    """Draws each `gaze_detail` on the frame that it answers."""

    def __init__(self, node: GazeNode) -> None:
        self._node = node
        self._publisher = node.create_publisher(Image, 'overlay', 5)
        self._frames: deque[tuple[int, np.ndarray]] = deque(maxlen=_KEPT_FRAMES)
        self._details: Input | None = None

    def match(self) -> None:
        """Start or stop, as subscribers come and go."""
        if not self._publisher.get_subscription_count():
            if self._details:
                self._details.close()
            self._details = None
            self._frames.clear()
        elif self._details:
            self._details.match()
        else:
            from cv_bridge import CvBridge

            from ...report.overlay import Overlay

            self._bridge, self._overlay = CvBridge(), Overlay()
            self._details = Input(self._node, msg.GazeDetail, 'gaze_detail', self._draw, 1)

    def keep(self, number: int, image: np.ndarray) -> None:
        """Hold a frame until its gaze comes."""
        if self._details:
            self._frames.append((number, image))

    def _draw(self, detail: msg.GazeDetail) -> None:
        gaze = read_detail(detail)
        if (image := dict(self._frames).get(gaze.info.number)) is not None:
            message = self._bridge.cv2_to_imgmsg(self._overlay.draw(image, gaze), 'bgr8')
            message.header = detail.gaze.header
            self._publisher.publish(message)
