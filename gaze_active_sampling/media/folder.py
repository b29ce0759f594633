"""Image files as a recording."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from ..errors import InputError
from ..signals import SECOND, Frame
from .decode import Decoder
from .images import count_pages, read_pages
from .source import Recording, Warn

DEFAULT_FPS = 30.0
IMAGE_SUFFIXES = ('.jpg', '.jpeg', '.png', '.bmp', '.tif', '.tiff', '.webp', '.pgm', '.ppm', '.pnm')


class ImageSequence(Recording):
    """One frame a file, or a page of a TIFF stack, at a steady rate."""

    def __init__(self, path: Path, files: list[Path], fps: float, warn: Warn) -> None:
        super().__init__(path, warn)
        if not 0.001 <= fps <= 100_000:
            raise InputError(f'the frame rate must be from 0.001 to 100000, not {fps}')
        self.count = count_pages(files[0]) if len(files) == 1 else len(files)
        self._files = [str(file) for file in files]  # a third of the memory of paths
        self._fps = fps

    def _read(self) -> Iterator[Frame | InputError]:
        decoder = Decoder()
        pages = (page for file in self._files for page in read_pages(file, decoder))
        for number, page in enumerate(pages):
            if isinstance(page, InputError):
                yield page
            else:
                yield Frame(page, round(number / self._fps * SECOND), unknown=decoder.unknown)
