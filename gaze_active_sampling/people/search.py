"""Eye centres and heads in one image."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from ..signals import Face, checked_shape
from .cascade import Cascade
from .head import Head, joined
from .model_file import load_models, shipped_eyes, shipped_heads
from .retina import Retina
from .sightings import Sightings

_SUSPECTED = 0.5  # a head with a score above this is accepted if eyes are found on it


class EyeSearch:
    """Finds eyes with the model `default`, the model `hebbian`, or the one in a file.

    It keeps nothing between calls, so threads may share it.
    """

    def __init__(self, model: str | Path = 'default') -> None:
        models = load_models(model)
        self.model = models.eyes or shipped_eyes()
        self.finder = models.heads or shipped_heads()

    def find(self, image: np.ndarray) -> list[Face]:
        """The faces in a grey or BGR uint8 image, best first; an empty list if there is none."""
        return self.trace(image).faces()

    def heads(self, image: np.ndarray) -> list[Head]:
        """The heads in any pose in such an image, best first, each with its `face` or None."""
        checked_shape(image)
        retina = Retina(image)
        # Half the size shows heads from about 18 px wide; small pictures are not shrunk.
        found = self.finder.find(retina, int(max(retina.width, retina.height) > 200), _SUSPECTED)
        if isinstance(self.model, Cascade):
            faces = self.model.find(retina, found.legible_eyes)
        else:
            faces = self.model.find(retina)
        heads = (head for head in joined(found, faces) if head.face or head.score > 0)
        return sorted(heads, key=lambda head: -head.score)

    def trace(self, image: np.ndarray) -> Sightings:
        """`find`, with the saccades that led to each face."""
        checked_shape(image)
        return self.model.find(Retina(image))
