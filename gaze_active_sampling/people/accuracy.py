"""How close a model comes to labelled eyes."""

from __future__ import annotations

import math
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..signals import Face
from .labels import Label, read_labels
from .retina import eye_error
from .search import EyeSearch

THRESHOLDS = (0.05, 0.10, 0.25)
_FOUND = 1.0  # an answer further off than this belongs to another face


def nearest_error(faces: Sequence[Face], eyes: np.ndarray) -> float:
    """The error e of the face that is nearest to the labelled eyes; infinite for a miss.

    An image may show more people than its labels do, so the other answers are not judged.
    """
    found = np.array([[complex(*face.left), complex(*face.right)] for face in faces])
    error = float(eye_error(found, eyes).min()) if faces else math.inf
    return error if error <= _FOUND else math.inf


def summarise(errors: Sequence[float]) -> dict[str, float]:
    """Shares of all labelled faces in percent, and the median error of those that were found."""
    values = np.array(errors)
    found = values[np.isfinite(values)]
    summary = {'faces': len(values), 'found_percent': 100 * len(found) / len(values)}
    for threshold in THRESHOLDS:
        summary[f'within_{threshold:.2f}_percent'] = 100 * float(np.mean(values <= threshold))
    if len(found):
        summary['median_error'] = float(np.median(found))
    return summary


def score(search: EyeSearch, labels: Sequence[Label]) -> dict[str, float]:
    """`summarise` for a search on labelled images."""
    return summarise([nearest_error(search.find(label.read()), label.eyes) for label in labels])


def score_labels(labels: str | Path, model: str | Path = 'default') -> dict[str, float]:
    """`score` for a labels file and a model's name or file."""
    return score(EyeSearch(model), read_labels(labels))
