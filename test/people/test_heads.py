"""The shipped head finder."""

import cv2
import numpy as np
import pytest
from portraits import error, scene

from gaze_active_sampling import EyeSearch, GazeSampler, InputError
from gaze_active_sampling.people.boxes import read_boxes
from gaze_active_sampling.people.sheet import whole_picture
from gaze_active_sampling.people.sweep import Sweep

SEARCH = EyeSearch()


@pytest.fixture
def strangers(shared_data):
    """Heads in every pose, of the two people whom the finder was not trained on."""
    return read_boxes(shared_data / 'faces/pointing/heads.csv', held_out=['1', '2', '3'])


@pytest.mark.parametrize('seed', range(8))
def test_a_head_is_found_at_any_place_and_size_with_its_eyes(seed):
    rng = np.random.default_rng(seed)
    distance = np.exp(rng.uniform(np.log(16), np.log(90)))
    x, y = rng.uniform((150, 150), (490, 330))
    image, (eyes,) = scene((640, 480), (x, y, distance, rng.uniform(-12, 12)))
    (head,) = SEARCH.heads(image)
    assert abs(head.centre - eyes.mean()) < distance and 1.6 < head.width / distance < 3.8
    assert error(head.face, eyes) < 0.12


def test_heads_are_found_in_every_pose(strangers):
    found = []
    for boxes in strangers[::7]:
        image = cv2.imread(str(boxes.path))
        x, y = boxes.pixels(*image.shape[1::-1])[0, :2]
        found.append([abs(h.centre - complex(x, y)) < h.width / 2 for h in SEARCH.heads(image)])
    assert np.mean([answers == [True] for answers in found]) > 0.9


def test_one_id_lasts_from_profile_to_profile_and_the_face_is_on_the_right_side(strangers):
    sampler, people = GazeSampler(faces=True), []
    level = strangers[40:53]  # from one profile to the other, in steps of 15°
    for number, boxes in enumerate(np.repeat(level[6:] + level[::-1], 3)):
        people.append(sampler.step(cv2.imread(str(boxes.path)), number / 10).people)
    assert all([person.id for person in seen] == [1] for seen in people)
    (left,), (right,) = people[22], people[-1]
    assert left.face_offset[0] > right.face_offset[0] and people[0][0].face


@pytest.mark.parametrize('size', [(2, 2), (700, 3), (17, 9), (640, 480)])
def test_a_picture_without_people_has_no_heads(size):
    assert SEARCH.heads(scene(size)[0]) == []


def test_a_bad_image_is_refused():
    with pytest.raises(InputError, match='uint8'):
        SEARCH.heads(np.zeros((9, 9)))


@pytest.mark.parametrize('seed', range(10))
def test_a_sweep_covers_every_pixel_in_its_period_at_any_rate(seed):
    rng = np.random.default_rng(seed)
    regions = whole_picture(*rng.integers(16, 900, 2).tolist(), 0)
    sweep, frames = Sweep(regions, 0.3, 20_000), int(rng.integers(1, 30))
    seen = [np.zeros((region.height, region.width), bool) for region in regions]
    for _ in range(frames):
        for octave, left, top, width, height in sweep.due(0.3001 / frames):
            assert seen[octave][top : top + height, left : left + width].shape == (height, width)
            seen[octave][top : top + height, left : left + width] = True
    assert all(map(np.all, seen))
