"""Image files."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from ..errors import InputError
from .decode import Decoder


def read_image(path: str | Path, decoder: Decoder | None = None) -> np.ndarray:
    """A file's picture as uint8, grey or BGR. Files of one sequence should share a `decoder`."""
    try:
        return (decoder or Decoder()).compressed(Path(path).read_bytes())
    except OSError as error:
        raise InputError(f'{path}: {error.strerror}') from None
    except InputError as error:
        raise InputError(f'{path}: {error}') from None
