"""Training examples carry the right answers, and descent fits them."""

import cv2
import numpy as np
import pytest

from gaze_active_sampling.people import periphery
from gaze_active_sampling.people.fixations import FACE, PUPIL
from gaze_active_sampling.people.network import Layer
from gaze_active_sampling.people.retina import LEVEL_EYES
from gaze_active_sampling.people.training import examples
from gaze_active_sampling.people.training.collages import collages
from gaze_active_sampling.people.training.disguises import cover_eyes, disguise
from gaze_active_sampling.people.training.pictures import Pictures

RNG = np.random.default_rng


@pytest.fixture(scope='module')
def dots():
    """A "face" that is two dark dots, larger than training keeps its pictures."""
    image = np.full((1200, 1200), 180, np.uint8)
    for centre in (500, 580), (700, 620):
        cv2.circle(image, centre, 36, 0, -1)
    return Pictures([(image, np.array([500 + 580j, 700 + 620j]))], [], RNG(0))


def darkness(view, points):
    """How far below the view's mean the cells at these points lie."""
    return view.mean() - view[np.rint(points.imag).astype(int), np.rint(points.real).astype(int)]


def test_face_examples_point_at_the_eyes_through_every_distortion(dots):
    field, others = FACE.field, (np.ones(60, int), np.tile([200 + 200j, 240 + 200j], (60, 1)))
    views, shifts = examples.face_views(dots, RNG(1), field, 0.1, np.zeros(60, int), others)
    cells = (LEVEL_EYES + shifts - 1j * field.drop) * field.eye_distance
    points = cells + (field.size - 1) / 2 * (1 + 1j)
    assert np.median([darkness(*pair).min() for pair in zip(views, points, strict=False)]) > 1.5
    assert (points[:, 0].real < points[:, 1].real).all()


def test_pupil_examples_point_at_the_pupil(dots):
    views, shifts = examples.pupil_views(dots, RNG(2), 60)
    points = shifts[:, 0] * PUPIL.field.eye_distance + (PUPIL.field.size - 1) / 2 * (1 + 1j)
    darkest = [np.argwhere(view < view.min() / 2).mean(axis=0) @ (1j, 1) for view in views]
    assert np.median(np.abs(points - darkest)) < 1


def test_collages_point_at_the_eyes(dots):
    sheets, labels, shifts = collages(dots, RNG(3), 6)
    sheet, rows, columns = np.nonzero(labels == 1)
    offsets = periphery.TYPICAL_DISTANCE * (LEVEL_EYES + shifts[labels == 1])
    points = periphery.SCANNER.centres(*sheets.shape[1:])[rows, columns, None] + offsets
    depths = [darkness(sheets[n], pair).min() for n, pair in zip(sheet, points, strict=True)]
    assert len(depths) > 10 and np.median(depths) > 1.5


def test_an_eye_is_labelled_hidden_exactly_where_the_cover_lies_on_the_pupil():
    views, covers = np.full((200, 33, 33), 250, np.float32), np.zeros((200, 33, 33), np.float32)
    hidden = cover_eyes(RNG(7), views, np.full(200, 3 - 2j), covers)
    assert np.array_equal(views[:, 14, 19] < 100, hidden) and 60 < hidden.sum() < 140


def test_masks_cover_the_mouth_and_leave_the_eyes():
    views, frames = np.full((400, 41, 41), -99, np.float32), np.ones(400, complex)
    disguise(RNG(8), views, -8j * frames, 14 * frames, 14j * frames)
    mouths, eyes = views[:, 27, 20] >= 0, (views[:, 12, [13, 27]] > -99).any(axis=1)
    assert 0.15 < mouths.mean() < 0.3 and eyes[mouths].mean() < 0.2


def test_places_that_the_network_gets_wrong_are_drawn_more_often():
    pool = examples.Pool(ease=0.01)
    pool.add(np.arange(10), np.zeros((10, 2), complex))
    pool.rate(np.arange(10), np.array([9.0] + [-9.0] * 9))
    assert np.mean(pool.draw(RNG(4), 500) == 0) > 0.6


def test_what_pytorch_fits_is_what_numpy_runs():
    pytest.importorskip('torch', reason='training the default model needs PyTorch')
    from gaze_active_sampling.people.training.descent import descend, miss, untrained

    views = RNG(5).normal(size=(64, 6, 6)).astype(np.float32)
    shifts = (views[:, 1, 4] + 1j * views[:, 3, 0])[:, None]
    start = untrained((Layer(2, 2, 16), Layer(3, 1, 32), Layer(1, 1, 2)), RNG(6))
    network = descend(
        start, lambda forward: miss(forward(views), shifts), np.linspace(0.02, 0, 200)
    )
    assert np.abs(network(views).reshape(-1, 2) @ (1, 1j) - shifts[:, 0]).mean() < 0.1
