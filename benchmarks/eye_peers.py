"""Other eye finders behind `EyeSearch.find`'s signature; see eye-requirements.txt."""

from __future__ import annotations

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

import cv2
import numpy as np

from gaze_active_sampling.signals import Face

Finder = Callable[[np.ndarray], list[Face]]

_IRISES = 468, 473  # FaceMesh's landmarks


def mediapipe(faces: int = 1) -> Finder:
    """FaceMesh with iris landmarks, each image searched anew."""
    from mediapipe.python.solutions.face_mesh import FaceMesh

    mesh = FaceMesh(static_image_mode=True, max_num_faces=faces, refine_landmarks=True)

    def find(image: np.ndarray) -> list[Face]:
        rgb = cv2.cvtColor(image, cv2.COLOR_GRAY2RGB if image.ndim == 2 else cv2.COLOR_BGR2RGB)
        height, width = image.shape[:2]
        found = []
        for face in mesh.process(rgb).multi_face_landmarks or ():
            irises = (face.landmark[index] for index in _IRISES)
            # Its coordinates count from the picture's corner, ours from the first pixel's centre.
            left, right = sorted((iris.x * width - 0.5, iris.y * height - 0.5) for iris in irises)
            found.append(Face(left, right, 1.0))
        return found

    return find


def dlib() -> Finder:
    """The HOG detector and the five landmarks; an eye is the middle of its corners."""
    import dlib

    # Importing the package of models would need pkg_resources.
    package = find_spec('face_recognition_models')
    assert package and package.origin
    model = Path(package.origin).parent / 'models' / 'shape_predictor_5_face_landmarks.dat'
    detect, predict = dlib.get_frontal_face_detector(), dlib.shape_predictor(str(model))

    def find(image: np.ndarray) -> list[Face]:
        grey = image if image.ndim == 2 else cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        found = []
        for box in detect(grey):
            corners = np.array([(point.x, point.y) for point in predict(grey, box).parts()])
            left, right = sorted(map(tuple, corners[:4].reshape(2, 2, 2).mean(axis=1).tolist()))
            found.append(Face(left, right, 1.0))
        return found

    return find
