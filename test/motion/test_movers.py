"""What the first stage takes for a mover, and what it does not."""

import math

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pictures import shifted, texture, with_movers
from samples import read_video

from gaze_active_sampling import GazeSampler, InputError
from gaze_active_sampling.geometry.camera import Camera
from gaze_active_sampling.geometry.view import View
from gaze_active_sampling.motion.foveation_flow import FoveationFlow
from gaze_active_sampling.motion.parameters import CameraParameters, FlowParameters
from gaze_active_sampling.signals import SECOND, Frame

RATE = 15
CLAIM = 0.03  # about the energy at which the gaze's mode claims something
WORLD = texture(1200, 400, grain=2.0)


def film(frame_at, count, rate=RATE, **parameters):
    """The motion in each frame. `frame_at(n)` is an image, or the fields of a `Frame`."""
    stage, motions = FoveationFlow(FlowParameters(**parameters), CameraParameters()), []
    for number in range(count):
        fields = frame_at(number)
        fields = fields if isinstance(fields, dict) else {'image': fields}
        motions.append(stage.step(Frame(stamp=number * SECOND // rate, **fields)))
    return motions


def peak(motion):
    row, column = np.unravel_index(motion.energy.argmax(), motion.energy.shape)
    scale = motion.info.view.camera.width / motion.energy.shape[1]
    return (column + 0.5) * scale, (row + 0.5) * scale


def claims(motions):
    return np.mean([motion.energy.max() > CLAIM for motion in motions])


def finds(motions, place_at, first, within=20):
    return np.mean([
        motions[n].energy.max() > CLAIM and math.dist(peak(motions[n]), place_at(n)) < within
        for n in range(first, len(motions))
    ])  # fmt: skip


def walker(n):
    return 60 + 4 * n, 150 - 2 * n


@settings(max_examples=5, deadline=None)
@given(st.floats(0, 12), st.integers(0, 99))
def test_sensor_noise_has_no_energy(sigma, seed):
    noise = np.random.default_rng(seed).normal(0, sigma, (8, 240, 320))
    motions = film(lambda n: (texture() + noise[n]).clip(0, 255).astype(np.uint8), 8)
    assert not any(motion.energy.any() for motion in motions[2:])


def test_a_slow_speck_half_a_percent_wide_is_seen():
    def sky(n):
        image = cv2.resize(texture(), (640, 480))
        image[:300] = 170
        cv2.circle(image, (3200 + 8 * n, 1600), 24, 120, -1, cv2.LINE_AA, 4)
        return image

    assert finds(film(sky, 25), lambda n: (200 + n / 2, 100), 10) == 1


def test_rain_is_no_mover_and_does_not_hide_one():
    def rainy(movers):
        random = np.random.default_rng(0)

        def frame_at(n):
            image = with_movers(texture(), [walker(n)] * movers) // 2
            for x, y in random.integers(0, (320, 240), (8, 2)).tolist():
                cv2.line(image, (x, y), (x + 4, y + 22), 200, 1, cv2.LINE_AA)
            return image

        return film(frame_at, 45)

    assert claims(rainy(0)[30:]) < 0.25
    assert finds(rainy(1), walker, 20) > 0.9


@pytest.mark.parametrize('rate', [10, 15, 25, 60])
def test_a_projector_on_every_second_frame_is_no_mover(rate):
    dots = (np.random.default_rng(0).random((240, 320)) < 0.03) * np.uint8(100)
    motions = film(lambda n: cv2.add(texture(), dots * np.uint8(n % 2)), rate, rate)
    assert claims(motions[rate // 2 :]) == 0


def stamped(image, second):
    image = image.copy()
    for grey, width in (0, 3), (255, 1):
        cv2.putText(image, f'12:00:{second:02}', (6, 20), 0, 0.5, grey, width, cv2.LINE_AA)
    return image


def test_a_ticking_clock_is_no_mover():
    assert claims(film(lambda n: stamped(texture(), n // RATE), 4 * RATE)) == 0


@pytest.mark.parametrize('fixed', ['clock', 'dots'])
def test_what_turns_with_the_head_is_learnt(fixed):
    camera = Camera.from_fov(320, 240, 0.3)
    spots = (np.random.default_rng(0).random((240, 320)) < 0.025) * np.float32(350)
    dots = cv2.GaussianBlur(spots, (0, 0), 0.8)

    def frame_at(n):
        left, top = 400 + 150 * math.sin(n / 7), 80 + 60 * math.sin(n / 5)
        image = cv2.getRectSubPix(WORLD, (320, 240), (left + 160, top + 120))
        if fixed == 'clock':
            image = stamped(image, n // RATE)
        else:
            image = cv2.add(image // 2, dots, dtype=cv2.CV_8U)
        joints = (400 - left) / camera.fx, (top - 80) / camera.fx
        return {'image': image, 'joints': joints, 'camera': camera}

    motions = film(frame_at, 70)[40:]
    assert claims(motions) < 0.1
    assert np.mean([motion.info.clear for motion in motions]) > 0.9


def test_what_moves_but_turns_with_the_head_is_learnt():
    camera = Camera.from_fov(320, 240, 0.3)

    def frame_at(n):
        left, top = 400 + 150 * math.sin(n / 7), 80 + 60 * math.sin(n / 5)
        image = cv2.getRectSubPix(WORLD, (320, 240), (left + 160, top + 120))
        cv2.line(image, (280, 0), (round(280 + 14 * math.sin(n / 2)), 60), 0, 4, cv2.LINE_AA)
        joints = (400 - left) / camera.fx, (top - 80) / camera.fx
        return {'image': image, 'joints': joints, 'camera': camera}

    motions = film(frame_at, 90)
    assert claims(motions[3:10]) > 0.5
    assert max(motion.energy[:8, 33:38].max() for motion in motions[30:]) <= 0
    assert claims(motions[60:]) < 0.25  # a fast turn still uncovers what it hid


def test_flickering_holes_are_unknown_and_not_black():
    random = np.random.default_rng(0)

    def frame_at(n):
        unknown = np.zeros((240, 320), bool)
        unknown[:, 240:] = random.random((60, 20)).repeat(4, 0).repeat(4, 1) < 0.3
        unknown[200:, :80] = True
        return {'image': with_movers(texture(), [walker(n)]) * ~unknown, 'unknown': unknown}

    motions = film(frame_at, 15)
    assert finds(motions, walker, 3) == 1
    assert max(motion.energy[:, 29:].max() for motion in motions[3:]) < CLAIM
    assert (motions[-1].energy[26:, :9] < 0).all()


def test_a_mask_of_another_size_is_refused():
    with pytest.raises(InputError, match='unknown must be'):
        film(lambda n: {'image': texture(), 'unknown': np.zeros((2, 2), bool)}, 1)


def driving(n):
    """A camera that slides past a far wall, a floor, and a cupboard that stands on the floor."""
    rows = np.arange(240, dtype=np.float32)[:, None]
    speeds = 1 + np.maximum(rows - 120, 0) / 30
    x, y = np.meshgrid(np.arange(320, dtype=np.float32), rows)
    image = cv2.remap(WORLD, x + speeds * n, y, cv2.INTER_LINEAR)
    image[70:210, 230 - 4 * n : 300 - 4 * n] = texture(70, 140, seed=3, grain=2.0)
    return image


def test_parallax_is_travel_and_no_mover():
    motions = film(driving, 30)
    sampler = GazeSampler()
    modes = [sampler.step(driving(n), n / 15).mode for n in range(50)]
    assert np.mean([mode != 'exploring' for mode in modes[8:]]) < 0.15
    # The cupboard shifts against the wall by 3 px a frame, and the near floor by 4.
    assert 0.2 < motions[-1].travel / (30 * 3 / motions[-1].info.view.camera.fx) < 2


def test_a_mover_stands_out_from_parallax():
    def place(n):
        return 50 + n, 40 + 3 * n

    motions = film(lambda n: with_movers(driving(n), [place(n)], radius=14), 24)
    assert finds(motions, place, 10, within=25) > 0.9


def test_a_crowd_before_a_trembling_camera_is_seldom_taken_for_travel(shared_data):
    frames = read_video(shared_data / 'clips' / 'ucf_crowd' / '637-147.mp4')
    travel = [motion.travel for motion in film(frames.__getitem__, len(frames), rate=25)]
    assert np.count_nonzero(np.diff(travel)) < 6


def test_a_turn_is_no_travel():
    assert film(lambda n: shifted(WORLD, -5 * n, 0)[:240, :320], 20)[-1].travel == 0


@pytest.mark.parametrize('calibrated', [False, True])
@pytest.mark.parametrize('growth', [1.05, 0.97])
def test_a_zoom_is_no_mover_and_changes_the_focal_length(calibrated, growth):
    start = Camera.from_fov(320, 240, 1.05)

    def frame_at(n):
        zoom = growth ** min(n, 12)
        to_view = np.array([[zoom, 0, 159.5 - 600 * zoom], [0, zoom, 119.5 - 200 * zoom]])
        camera = Camera(320, 240, start.fx * zoom, start.fy * zoom, start.cx, start.cy)
        image = cv2.warpAffine(WORLD, to_view, (320, 240))
        return {'image': image, 'camera': camera if calibrated else None}

    motions = film(frame_at, 16)
    assert claims(motions) == 0
    assert all(motion.info.clear for motion in motions[1:])
    assert motions[-1].info.view.camera.fx == pytest.approx(start.fx * growth**12, rel=0.03)


@pytest.mark.parametrize('speed', [0.0, 0.01])
def test_a_fisheye_is_watched_to_its_rim(speed):
    camera = Camera(320, 240, 100, 100, 159.5, 119.5, (-0.005, 0.01, 0, 0), fisheye=True)
    pan, tilt = View(camera).angles(camera.every_pixel()).T.astype(np.float32).reshape(2, 240, 320)

    def place(n):
        return 300, 90 + 3 * n  # 80° from the axis

    def frame_at(n):
        image = cv2.remap(WORLD, 600 - 110 * (pan + speed * n), 200 + 110 * tilt, cv2.INTER_LINEAR)
        image = with_movers(image, [place(n)], radius=8)
        return {'image': image, 'joints': (speed * n, 0.0), 'camera': camera}

    assert finds(film(frame_at, 14), place, 4) == 1


def test_a_resting_camera_is_measured_less_often_and_still_follows():
    def place(n):
        return walker(n / 4)

    motions = film(lambda n: with_movers(texture(), [place(n)]), 60, rate=60)
    assert len({id(motion.energy) for motion in motions[30:]}) <= 9
    assert finds(motions, place, 20) == 1


def test_a_frozen_picture_grows_old_once_the_joints_turn():
    motions = film(lambda n: {'image': texture(), 'joints': (0.02 * max(n - 15, 0), 0.0)}, 60)
    assert motions[15].info.delay == 0
    assert motions[-1].info.delay > 2


def test_joints_that_arrive_late_are_not_a_turn_under_a_frozen_picture():
    motions = film(lambda n: {'image': texture(), 'joints': (0.5, 0.0) if n > 3 else None}, 40)
    assert motions[-1].info.delay == 0


def test_nor_are_late_joints_whose_stamps_trail_the_pictures():
    stage, image = FoveationFlow(FlowParameters(), CameraParameters()), texture()
    for number in range(40):
        stamp = SECOND + number * SECOND // 20
        if number > 3:
            stage.observe_joints(stamp - SECOND // 8, (0.5, 0.0))
        motion = stage.step(Frame(image, stamp))
    assert motion.info.delay == 0
    assert motion.info.view.pan == pytest.approx(0.5)


def test_new_parameters_keep_the_count_and_the_pose():
    stage = FoveationFlow(FlowParameters(), CameraParameters())
    before = [stage.step(Frame(shifted(texture(), 3 * n, 0), n * SECOND // 10)) for n in range(3)]
    stage.configure(FlowParameters(working_width=80, plain_flow=True), CameraParameters())
    after = stage.step(Frame(texture(), SECOND))
    assert (after.info.number, after.info.resets, after.energy.shape) == (3, 0, (15, 20))
    assert after.info.base_turn == before[-1].info.base_turn != (0, 0)
