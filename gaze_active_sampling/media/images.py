"""Image files."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from .decode import Decoder, check_size
from .source import DamageError

_STACKS = ('.tif', '.tiff')
_GREY_MODES = ('L', 'I', 'F', 'I;16', 'I;16L', 'I;16B')  # Pillow's
_SUBFILE_TYPE = 254  # the TIFF tag whose lowest bit marks a thumbnail


def read_image(path: str | Path, decoder: Decoder | None = None) -> np.ndarray:
    """A file's picture as uint8, grey or BGR. Files of one sequence should share a `decoder`."""
    try:
        return (decoder or Decoder()).compressed(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f'{path}: {error.strerror}') from None
    except InputError as error:
        raise InputError(f'{path}: {error}') from None


def count_pages(path: str | Path) -> int:
    """How many pictures a file holds, as far as it can be read."""
    return max(_survey(path)[0], 1)


def _survey(path: str | Path) -> tuple[int, bool]:
    """How many TIFF pages a file lists, and whether that list is whole."""
    pages = 0
    try:
        for _ in _pages(path):
            pages += 1
    except DamageError:
        return pages, False
    return pages, True


def read_pages(path: str | Path, decoder: Decoder) -> Iterator[np.ndarray | InputError]:
    """Each picture of a TIFF stack, or a file's one picture, or what is wrong with it."""
    pages, whole = _survey(path)
    if pages == 0 or (pages == 1 and whole):
        try:
            yield read_image(path, decoder)
        except InputError as error:
            yield error
        return
    for page in _pages(path):
        try:
            check_size(*page.size)
            grey = page.mode in _GREY_MODES
            pixels = np.asarray(page) if grey else np.array(page.convert('RGB'))[..., ::-1].copy()
        except Exception as error:  # each of Pillow's codecs fails in its own way
            yield InputError(f'{path}, page {page.tell() + 1}: {error}')
        else:
            yield decoder.array(pixels)


def _pages(path: str | Path) -> Iterator[Any]:
    """A TIFF file's pages, not yet decoded. OpenCV would start at the first for each one."""
    if not str(path).lower().endswith(_STACKS):
        return
    from PIL import Image

    try:
        with _strictly():
            stack: Any = Image.open(path)
        with stack:
            for number in count():
                with _strictly():
                    stack.seek(number)
                if not stack.tag_v2.get(_SUBFILE_TYPE, 0) & 1:
                    yield stack
    except EOFError:
        return
    except Exception:
        raise DamageError(f'the list of pages in {Path(path).name} breaks off') from None


@contextmanager
def _strictly() -> Iterator[None]:
    """Pillow only warns when a file ends within its list of pages."""
    with warnings.catch_warnings():
        warnings.simplefilter('ignore')
        warnings.filterwarnings('error', '(possibly )?corrupt|truncated')
        yield
