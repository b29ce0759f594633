"""Scenes with a face whose eyes are at known places. No model was trained on it."""

import cmath
import math
from pathlib import Path

import cv2
import numpy as np
from samples import texture

import gaze_active_sampling

PORTRAIT = Path(gaze_active_sampling.__file__).parent / 'sim' / 'face.jpg'
EYES = np.array([108.2 + 100.5j, 151.3 + 103.0j])


def scene(size, *faces):
    """A BGR picture, and the true eyes of each face (x, y, eye distance, roll in degrees)."""
    canvas, truth = texture(*size), []
    for x, y, distance, roll in faces:
        turn = cmath.rect(distance, math.radians(roll)) / (EYES[1] - EYES[0])
        shift = complex(x, y) - turn * EYES.mean()
        matrix = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
        head = cv2.GaussianBlur(cv2.imread(str(PORTRAIT)), (0, 0), 0.4 / min(abs(turn), 1))
        head = head[:195, :200]
        head[:, :60] = 128
        cv2.warpAffine(head, matrix, size, canvas, borderMode=cv2.BORDER_TRANSPARENT)
        truth.append(turn * EYES + shift)
    return canvas, truth


def error(face, eyes):
    """The worse eye's error over the distance between the eyes."""
    misses = abs(complex(*face.left) - eyes[0]), abs(complex(*face.right) - eyes[1])
    return max(misses) / abs(eyes[1] - eyes[0])


def write_labels(folder, count=4):
    """A labels file beside `count` pictures of the face."""
    lines = ['image,left_x,left_y,right_x,right_y']
    for number in range(count):
        face = 120 + 20 * (number % 5), 90 + 7 * (number % 4), 44 + number % 3, 0
        image, ((left, right),) = scene((320, 240), face)
        cv2.imwrite(str(folder / f'{number}.png'), image)
        lines.append(
            f'{number}.png,{left.real:.2f},{left.imag:.2f},{right.real:.2f},{right.imag:.2f}'
        )
    path = folder / 'labels.csv'
    path.write_text('\n'.join(lines) + '\n')
    return path
