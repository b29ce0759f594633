"""The one reader: a video, a folder of frames or a bag, as a sequence of frames."""

from __future__ import annotations

import logging
from pathlib import Path

from ..errors import InputError
from ..geometry.joints import JointParameters
from .bag import Bag
from .folder import DEFAULT_FPS, IMAGE_SUFFIXES, ImageSequence
from .source import Recording, Warn, files_in
from .storage import BAG_SUFFIXES
from .video import Video

_LOG = logging.getLogger(__name__)


def open_recording(
    path: str | Path,
    topic: str | None = None,
    *,
    joints: JointParameters | None = None,
    fps: float | None = None,
    warn: Warn = _LOG.warning,
) -> Recording:
    """Open any input.

    `topic` chooses among a bag's cameras, `joints` says which of its joints are the head's, and
    `fps` is the rate of a folder of frames. `warn` hears of skipped frames and repaired stamps.
    """
    path = Path(path).expanduser()
    try:
        recording = _open(path, topic, joints or JointParameters(), fps, warn)
    except OSError as error:
        raise InputError(f'{error.filename or path}: {error.strerror}') from None
    if topic and not isinstance(recording, Bag):
        raise InputError(f'{path} is not a bag, so it has no topic {topic}')
    if fps is not None and not isinstance(recording, ImageSequence):
        raise InputError(f'{path} has its own times: a frame rate is only for a folder of frames')
    return recording


def _open(
    path: Path, topic: str | None, joints: JointParameters, fps: float | None, warn: Warn
) -> Recording:
    if path.name == 'metadata.yaml' and path.exists():
        path = path.parent
    if path.is_dir():
        images, bags = files_in(path, IMAGE_SUFFIXES), files_in(path, BAG_SUFFIXES)
        described = (path / 'metadata.yaml').exists()
        if (bags and described) or (not images and (bags or described)):
            return Bag(path, topic, joints, warn)
        if not images:
            raise InputError(f'{path} holds no images (such as .jpg or .png) and no bag')
    else:
        if path.stat().st_size == 0:
            raise InputError(f'{path} is empty')
        if path.name.lower().endswith(BAG_SUFFIXES):
            return Bag(path, topic, joints, warn)
        if not path.name.lower().endswith(IMAGE_SUFFIXES):
            return Video(path, warn)
        images = [path]
    return ImageSequence(path, images, DEFAULT_FPS if fps is None else fps, warn)
