"""Following faces from frame to frame."""

import cv2
import numpy as np
import pytest
from portraits import error, scene

from gaze_active_sampling import Camera, EyeSearch
from gaze_active_sampling.geometry.view import View
from gaze_active_sampling.people.stream import EyeStream
from gaze_active_sampling.signals import FrameInfo, Salience

VGA = 640, 480


class Watcher:
    """Feeds a stream with frames at a steady rate."""

    def __init__(self, rate=30, model='default'):
        self.stream, self.rate, self.number = EyeStream(EyeSearch(model)), rate, 0

    def see(self, image, pan=0.0, base_turn=(0.0, 0.0), resets=0, points=()):
        view = View(Camera.from_fov(*image.shape[1::-1], 1.0), pan)
        stamp = self.number * 10**9 // self.rate
        info = FrameInfo(self.number, resets, stamp, view, True, True, base_turn, 0.0, (0, 0))
        self.number += 1
        salience = Salience(info, np.zeros((3, 4), np.float32), np.float32(points).reshape(-1, 2))
        eyes = self.stream.step(image, salience)
        self.people = eyes.people
        return eyes.faces


@pytest.mark.parametrize('rate', [5, 10, 30])
@pytest.mark.parametrize(
    ('size', 'face'),
    [
        ((320, 240), (160, 120, 13, 0)),
        (VGA, (320, 240, 22, 0)),
        (VGA, (560, 380, 25, 15)),
        (VGA, (300, 200, 120, 0)),
        ((1280, 720), (1100, 100, 22, 0)),
    ],
)
def test_a_new_motionless_face_is_found_within_a_third_of_a_second(rate, size, face):
    watcher = Watcher(rate)
    empty, (image, (eyes,)) = scene(size)[0], scene(size, face)
    assert not any(watcher.see(empty) for _ in range(3))
    answers = [watcher.see(image) for _ in range(int(np.ceil(0.3 * rate)))]
    (found,) = answers[-1]
    assert error(found, eyes) < 0.12


def test_moving_faces_are_reported_in_every_frame_and_gone_at_once():
    watcher = Watcher()
    for step in range(40):
        faces = (100 + 5 * step, 120, 30 + step / 2, step - 20), (500, 380 - 2 * step, 35, 0)
        image, truth = scene(VGA, *faces)
        found = sorted(watcher.see(image), key=lambda face: face.left)
        assert all(error(face, eyes) < 0.1 for face, eyes in zip(found, truth, strict=True))
    assert watcher.see(scene(VGA)[0]) == ()


@pytest.mark.parametrize('turn', [{'pan': 0.3}, {'base_turn': (0.3, 0.0)}])
def test_a_face_is_carried_across_a_turn_of_the_head_or_the_base(turn):
    watcher = Watcher(rate=1000)  # too quick for the search for new faces to come round
    assert watcher.see(scene(VGA, (319.5, 239.5, 30, 0))[0])
    x = 319.5 + 320 / np.tan(0.5) * np.tan(0.3)  # turning left moves the scene right
    image, (eyes,) = scene(VGA, (x, 239.5, 32, 0))
    (face,) = watcher.see(image, **turn)
    assert error(face, eyes) < 0.1


def test_a_face_too_small_for_the_sweep_is_found_at_an_interest_point():
    image, (eyes,) = scene(VGA, (400, 200, 9, 0))
    assert Watcher().see(image) == ()
    (face,) = Watcher().see(image, points=[(410, 210)])
    assert error(face, eyes) < 0.15


def test_after_a_reset_or_a_new_size_the_whole_frame_is_searched():
    watcher = Watcher(rate=1000)
    watcher.see(scene(VGA, (100, 100, 30, 0))[0])
    for size, place in (VGA, (500, 300, 40, 0)), ((320, 240), (200, 100, 25, 0)):
        image, (eyes,) = scene(size, place)
        (face,) = watcher.see(image, resets=1)
        assert error(face, eyes) < 0.1


@pytest.mark.parametrize('size', [(2, 2), (700, 3), (3, 700), (17, 9)])
def test_tiny_frames_hold_no_face(size):
    watcher = Watcher(rate=5)
    assert not any(watcher.see(scene(size)[0], points=[(1, 1)]) for _ in range(3))


def test_the_hebbian_network_follows_a_face_too():
    watcher = Watcher(model='hebbian')
    for step in range(6):
        image, (eyes,) = scene((320, 240), (150 + 3 * step, 110, 55, 0))
        (face,) = watcher.see(image)
        assert error(face, eyes) < 0.15


@pytest.mark.parametrize('rate', [10, 30, 90])
@pytest.mark.parametrize('speaker', [0, 1])
def test_the_one_who_speaks_is_told_from_one_who_nods_and_from_a_poster(rate, speaker):
    watcher, rng, places = Watcher(rate), np.random.default_rng(0), (120, 320)
    for time in np.arange(0, 1.5, 1 / rate):
        nod = 5 * np.sin(6 * time)
        faces = (places[speaker], 200, 40, 0), (places[1 - speaker], 200 + nod, 40, nod)
        image = scene(VGA, *faces, (520, 200, 40, 0))[0]
        opening = round(16 * (2 + 2 * np.sin(22 * time)))
        mouth = (16 * places[speaker], 16 * 244), (160, opening)
        cv2.ellipse(image, *mouth, 0, 0, 360, (30,) * 3, -1, cv2.LINE_AA, 4)
        watcher.see(cv2.add(image[..., 1], rng.integers(8, size=VGA[::-1], dtype=np.uint8)))
    *pair, poster = sorted(watcher.people, key=lambda person: person.x)
    talking, nodding = pair[speaker], pair[1 - speaker]
    assert talking.speaking > 0.5 and nodding.speaking < 0.3
    assert talking.face.lip_motion > 3 * nodding.face.lip_motion
    assert poster.moving < 0.1


def test_ids_last_through_a_change_of_the_model():
    watcher, image = Watcher(), scene((320, 240), (150, 110, 55, 0))[0]
    watcher.see(image)
    watcher.stream.configure(EyeSearch('hebbian'))
    assert watcher.see(image) and [person.id for person in watcher.people] == [1]
