from dataclasses import replace

import cv2
import numpy as np
import pytest
from samples import MS, texture, walk, walker_at

from gaze_active_sampling import GazeSampler
from gaze_active_sampling.report.film import filming
from gaze_active_sampling.report.overlay import Overlay
from gaze_active_sampling.report.palette import REGIMES, bgr


@pytest.mark.parametrize(
    ('shape', 'drawn'),
    [
        ((2, 2), (480, 480)),
        ((481, 641, 3), (480, 640)),
        ((2160, 3840), (720, 1280)),
        ((2, 4000), (2, 1280)),
    ],
)
def test_any_picture_gives_an_overlay_fit_to_watch_and_is_left_unchanged(shape, drawn):
    image = np.full(shape, 90, np.uint8)
    assert Overlay().draw(image, GazeSampler().step(image, 0)).shape == (*drawn, 3)
    assert (image == 90).all()


@pytest.mark.parametrize('regime', REGIMES)
def test_the_fixation_is_ringed_in_the_colour_of_its_regime(regime):
    image = np.zeros((1440, 2560), np.uint8)
    gaze = GazeSampler().step(image, 0)
    gaze = replace(gaze, x=600.0, y=400.0, choice=replace(gaze.choice, regime=regime))
    canvas = Overlay().draw(image, gaze)[:600]
    ring = np.argwhere((canvas == bgr(REGIMES[regime])).all(axis=2))
    np.testing.assert_allclose(ring.mean(axis=0), (200, 300), atol=1)


def test_only_what_moves_is_tinted():
    sampler, size = GazeSampler(), (640, 480)
    for number, image in enumerate(walk(8, size)):
        gaze = sampler.step(image, number / 10)
    gaze = replace(gaze, x=600.0, y=400.0)
    change = Overlay().draw(image, gaze).astype(int) - image
    tinted = np.argwhere((change[..., 2] - change[..., 1])[:350] > 30)
    np.testing.assert_allclose(np.median(tinted, axis=0)[::-1], walker_at(7, size), atol=40)


@pytest.mark.parametrize('count', [3, 30])
def test_a_film_has_every_picture_at_the_rate_of_the_stamps(tmp_path, count):
    with filming(tmp_path / 'film.mp4') as film:
        for number in range(count):
            film.add(texture(64 if number < 2 else 32, 48), number * 80 * MS)
    video = cv2.VideoCapture(str(tmp_path / 'film.mp4'))
    assert (video.get(cv2.CAP_PROP_FRAME_COUNT), video.get(cv2.CAP_PROP_FPS)) == (count, 12.5)
