"""The head finder's examples carry the right answers."""

import cv2
import numpy as np
import pytest

from gaze_active_sampling.people.boxes import Boxes
from gaze_active_sampling.people.heads import CLOSE, SCANNER, TYPICAL_WIDTH
from gaze_active_sampling.people.training import head_examples
from gaze_active_sampling.people.training.crowds import Crowds
from gaze_active_sampling.people.training.examples import Pool

RNG = np.random.default_rng


@pytest.fixture(scope='module')
def boxes(tmp_path_factory):
    """Two "heads" that are dark ovals, in a picture larger than training keeps."""
    image, path = np.full((900, 1200), 190, np.uint8), tmp_path_factory.mktemp('set') / 'a.png'
    for centre in (300, 400), (900, 500):
        cv2.ellipse(image, centre, (50, 60), 0, 0, 360, 10, -1)
    cv2.imwrite(str(path), image)
    return Boxes(path, np.array([[300.5, 400.5, 100, 121], [900.5, 500.5, 100, 121]]), False)


def test_close_views_give_the_centre_and_width_through_every_distortion(boxes):
    crowds, field, others = Crowds([boxes], [], [], [], RNG(0)), CLOSE.field, Pool(1)
    others.add(np.array([0]), np.array([[300 + 20j, 340 + 20j]]))
    views, answers = head_examples.head_views(
        crowds, RNG(1), field, np.arange(80) % 2, others, np.zeros(4, int), head_examples.Style()
    )
    dark = [np.argwhere(view < view.min() / 2) @ (1j, 1) for view in views[:80]]
    centres = (answers[:, 0] - 1j * field.drop) * field.eye_distance + 23.5 * (1 + 1j)
    areas = np.pi / 4 * 1.2 * (field.eye_distance * np.exp(answers[:, 1].real)) ** 2
    assert np.median(np.abs(centres - [cells.mean() for cells in dark])) < 1
    assert np.median(areas / [len(cells) for cells in dark]) == pytest.approx(1, abs=0.15)
    assert np.isnan(answers[:, 2:]).all(), 'a head box says nothing of the face'


def test_the_outputs_on_a_mosaic_point_at_the_head_of_their_tile(boxes):
    crowds, tiles = Crowds([boxes], [], [], [], RNG(0)), head_examples.TILES
    chosen = np.arange(tiles**2) % 2
    (sheet,), labels, answers = head_examples.mosaics(
        crowds, RNG(2), crowds.numbers[chosen], crowds.sides[chosen]
    )
    side = labels.shape[1]
    cells = SCANNER.centres(*sheet.shape).reshape(tiles, side, tiles, side).swapaxes(1, 2)
    points = cells.reshape(labels.shape) + TYPICAL_WIDTH * answers[..., 0]
    assert (labels == 1).any(axis=(1, 2)).all()
    for tile, (label, point) in enumerate(zip(labels, points, strict=True)):
        assert np.abs(point[label == 1] - point[label == 1][0]).max() < 1e-3, tile
    on = points[labels == 1]
    ring = on[:, None] + 0.4 * TYPICAL_WIDTH * np.exp(1j * np.arange(6))
    assert np.mean(sheet[np.rint(ring.imag).astype(int), np.rint(ring.real).astype(int)] < 0) > 0.7


def test_only_pictures_with_every_head_boxed_give_backgrounds_away_from_a_person(boxes):
    crowds = Crowds([boxes], [boxes], [], [], RNG(0))
    places = np.array([160 + 213j, 320 + 50j])  # a head and a wall, at the kept size
    assert crowds.headless(0, places, 53).tolist() == [False, True]
    assert crowds.headless(1, places, 53).tolist() == [False, False]
