"""Eye centres in one image."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from ..signals import Face, checked_shape
from .model_file import load_models, shipped_eyes
from .retina import Retina
from .sightings import Sightings


class EyeSearch:
    """Finds eyes with the model `default`, the model `hebbian`, or the one in a file.

    It keeps nothing between calls, so threads may share it.
    """

    def __init__(self, model: str | Path = 'default') -> None:
        self.model = load_models(model).eyes or shipped_eyes()

    def find(self, image: np.ndarray) -> list[Face]:
        """The faces in a grey or BGR uint8 image, best first; an empty list if there is none."""
        return self.trace(image).faces()

    def trace(self, image: np.ndarray) -> Sightings:
        """`find`, with the saccades that led to each face."""
        checked_shape(image)
        return self.model.find(Retina(image))
