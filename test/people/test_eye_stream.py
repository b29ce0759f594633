"""Following faces from frame to frame."""

import cv2
import numpy as np
import pytest
from portraits import error, scene

from gaze_active_sampling import Camera, EyeSearch, GazeSampler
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
        return self.stream.step(image, salience).faces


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


@pytest.mark.parametrize(('speaker', 'listener'), [(170, 470), (470, 170)])
def test_the_face_whose_lips_move_has_the_higher_priority(speaker, listener):
    still, sampler = scene(VGA, (170, 200, 40, 0), (470, 200, 40, 0))[0], GazeSampler(faces=True)
    for number in range(45):
        image = cv2.ellipse(
            still.copy(), (speaker, 244), (10, number % 4), 0, 0, 360, (30,) * 3, -1
        )
        gaze = sampler.step(image, number / 30)
    talking, quiet = sorted(gaze.faces, key=lambda face: abs(face.left[0] - speaker))
    assert talking.lip_motion > 3 * quiet.lip_motion
    columns = gaze.priority.max(0)
    assert columns[speaker // 16] > 2 * columns[listener // 16]
