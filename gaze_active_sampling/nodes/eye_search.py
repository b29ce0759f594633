"""The node that finds eyes on request, and with `faces` the people in the camera's stream."""

from __future__ import annotations

import time
from typing import Any

from .. import msg
from ..errors import InputError
from ..media.decode import Decoder
from ..media.streams import stamp_of
from ..people.parameters import EyeParameters
from ..people.search import EyeSearch
from ..people.stream import EyeStream
from ..srv import FindEyes
from .support.base import GazeNode
from .support.camera_input import image_topic, listen_to_images
from .support.convert import face_messages, read_salience, tracks_message
from .support.inputs import LOCKSTEP_DEPTH, StampQueue
from .support.spinning import spin

_KEPT_FRAMES = 4  # more than are on their way through the first two stages


class EyeSearchNode(GazeNode):
    """Serves `find_eyes`, and publishes `eyes` and `tracks`. Requests and frames take turns."""

    _stream: EyeStream

    def __init__(self) -> None:
        super().__init__('eye_search', stage=True)
        self._model = self.declare(EyeParameters, self.reconfigure).eye_model
        self._search, self._topic = EyeSearch(self._model), image_topic(self)
        self._eyes, self._tracks = self.output(msg.Eyes, 'eyes'), self.output(msg.Tracks, 'tracks')
        self.reconfigure()
        self.create_service(FindEyes, 'find_eyes', self._find)

    def reconfigure(self) -> None:
        """Load a new model, and subscribe to the frames only while `faces` is true."""
        if (model := self.settings[EyeParameters].eye_model) != self._model:
            self._search, self._model = EyeSearch(model), model
            if self.inputs:
                self._stream.configure(self._search)
        if not self.run.faces:
            self.close_inputs()
        elif not self.inputs:
            self._stream, self._decoder = EyeStream(self._search), Decoder()
            self._frames = StampQueue(LOCKSTEP_DEPTH if self.lockstep else _KEPT_FRAMES)
            self._pending: msg.Salience | None = None
            self._salience = self.listen(
                msg.Salience, 'salience', self._on_salience, 1, main=True, latched=self.lockstep
            )
            listen_to_images(self, self._topic, self._on_image, main=False)

    def _find(self, request: FindEyes.Request, response: FindEyes.Response) -> FindEyes.Response:
        began = time.monotonic_ns()
        try:
            response.faces = face_messages(self._search.find(Decoder().message(request.image)))
            response.success = True
            self.health.processed(began, stamp_of(request.image))
        except InputError as error:
            response.message = str(error)
        return response

    def _on_image(self, image: Any) -> None:
        self._frames.add(image)
        self._advance()

    def _on_salience(self, salience: msg.Salience) -> None:
        self._pending = salience
        self._advance()

    def _advance(self) -> None:
        salience = self._pending
        if salience is None or (image := self._frames.pop(salience.header)) is None:
            return
        self._pending = None
        picture, signal = self._decoder.message(image), read_salience(salience)
        if picture.shape[:2] != (salience.info.height, salience.info.width):
            return  # frames without stamps cannot be told apart, and this one has another size
        tracks = tracks_message(self._stream.step(picture, signal), salience.header, salience.info)
        self._tracks.publish(tracks)
        if self.is_heard(self._eyes):
            self._eyes.publish(tracks.eyes)
        self.health.processed(self._salience.arrival, salience.info.stamp)


def main() -> None:
    """Run the node."""
    spin(EyeSearchNode())
