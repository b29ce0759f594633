"""`EyeSearch` with the shipped models."""

from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from portraits import PORTRAIT, error, scene
from samples import texture

from gaze_active_sampling import EyeSearch, InputError
from gaze_active_sampling.media.recording import open_recording
from gaze_active_sampling.people.accuracy import score
from gaze_active_sampling.people.labels import read_labels

MODELS = 'default', 'hebbian'


@pytest.fixture(scope='module')
def searches():
    return {name: EyeSearch(name) for name in MODELS}


@pytest.mark.parametrize('model', MODELS)
def test_both_models_find_the_eyes_of_a_portrait(searches, model):
    image, (eyes,) = scene((320, 240), (150, 110, 55, 0))
    (face,) = searches[model].find(image)
    assert error(face, eyes) < 0.05
    assert all(type(value) is float for value in (*face.left, *face.right, face.confidence))


@pytest.mark.parametrize('shade', [20, 220])
def test_eyes_are_found_above_a_mask(searches, shade):
    image, (eyes,) = scene((320, 240), (150, 110, 55, 0))
    cv2.ellipse(image, (150, 168), (54, 42), 0, 0, 360, (shade,) * 3, -1)
    (face,) = searches['default'].find(image)
    assert error(face, eyes) < 0.07 and face.hidden == (False, False)


@pytest.mark.parametrize('shade', [20, 170])
@pytest.mark.parametrize('eye', [0, 1])
def test_a_covered_eye_is_reported_as_hidden_and_still_placed(searches, eye, shade):
    image, (eyes,) = scene((320, 240), (150, 110, 55, 0))
    cv2.circle(image, (round(eyes[eye].real), 110), 18, (shade,) * 3, -1)
    (face,) = searches['default'].find(image)
    assert error(face, eyes) < 0.15 and face.hidden == (eye == 0, eye == 1)


@given(x=st.floats(0, 1), y=st.floats(0, 1), distance=st.floats(24, 200), roll=st.floats(-30, 30))
def test_a_face_is_found_anywhere_at_any_scale_and_roll(searches, x, y, distance, roll):
    x, y = (1.5 * distance + share * (side - 3 * distance) for share, side in ((x, 1280), (y, 720)))
    image, (eyes,) = scene((1280, 720), (x, y, distance, roll))
    (face,) = searches['default'].find(image)
    assert error(face, eyes) < 0.1


@pytest.mark.parametrize(
    ('size', 'face'),
    [
        ((48, 56), (24, 22, 20, 0)),
        ((160, 120), (60, 50, 12, 0)),
        ((3840, 2160), (3500, 1900, 30, 0)),
        ((3840, 2160), (2000, 900, 700, 0)),
    ],
)
def test_thumbnails_and_4k(searches, size, face):
    image, (eyes,) = scene(size, face)
    assert error(searches['default'].find(image)[0], eyes) < 0.1


def test_several_faces_come_once_each_and_best_first(searches):
    places = (100, 100, 22, 0), (420, 150, 50, -25), (200, 450, 70, 20), (950, 380, 140, 5)
    image, truth = scene((1280, 720), *places)
    faces = searches['default'].find(image)
    assert len(faces) == 4
    assert all(min(error(face, eyes) for face in faces) < 0.1 for eyes in truth)
    confidences = [face.confidence for face in faces]
    assert confidences == sorted(confidences, reverse=True)
    assert 0.5 <= confidences[-1] <= confidences[0] <= 1


def test_a_dim_and_noisy_face_is_found(searches):
    image, (eyes,) = scene((640, 480), (300, 200, 60, 0))
    dim = image[..., 1] * 0.12 + np.random.default_rng(0).normal(8, 1.5, image.shape[:2])
    assert error(searches['default'].find(dim.astype(np.uint8))[0], eyes) < 0.1


@pytest.mark.parametrize('model', MODELS)
@pytest.mark.parametrize('shape', [(2, 2), (2, 900), (900, 3, 3), (9, 17), (480, 640, 3)])
def test_no_face_is_an_empty_list(searches, model, shape):
    noise = np.random.default_rng(0).integers(256, size=shape, dtype=np.uint8)
    for image in np.zeros(shape, np.uint8), np.full(shape, 255, np.uint8), noise:
        assert searches[model].find(image) == []


def test_a_texture_holds_no_face(searches):
    assert searches['default'].find(texture(1280, 720)) == []


def test_read_only_and_strided_arrays_give_the_same_answer(searches):
    grey = cv2.imread(str(PORTRAIT), cv2.IMREAD_GRAYSCALE)
    strided = np.asfortranarray(grey)
    strided.flags.writeable = False
    assert searches['default'].find(strided) == searches['default'].find(grey)


def test_threads_may_share_a_search(searches):
    images = [scene((320, 240), (100 + 10 * n, 100, 40, 0))[0] for n in range(12)]
    find = searches['default'].find
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(find, images)) == list(map(find, images))


@pytest.mark.parametrize('image', [None, np.zeros((0, 0), np.uint8), np.zeros((9, 9), np.float32)])
def test_what_is_no_image_is_refused(searches, image):
    with pytest.raises(InputError, match='image must be'):
        searches['default'].find(image)


def test_accuracy_on_bioid(searches, shared_data):
    scores = score(searches['default'], read_labels(shared_data / 'faces/bioid/labels.csv'))
    assert scores['within_0.05_percent'] >= 90
    assert scores['within_0.10_percent'] >= 98.5
    assert scores['within_0.25_percent'] >= 99.5


def test_false_faces_are_rare_in_traffic(searches, shared_data):
    frames = islice(open_recording(shared_data / 'clips/cdnet/highway.mp4'), 0, 1500, 5)
    assert sum(bool(searches['default'].find(frame.image)) for frame in frames) <= 6
