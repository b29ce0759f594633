import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from gaze_active_sampling.geometry.camera import Camera
from gaze_active_sampling.geometry.view import View, angles_towards, rotation

K = [500, 0, 310, 0, 510, 250, 0, 0, 1]
P = [400, 0, 320, 0, 0, 400, 240, 0, 0, 0, 1, 0]
LENSES = [(), (-0.2, 0.05, 0.001, 0.002, 0.0)]
BODY_FROM_OPTICAL = np.array([[0, 0, 1], [-1, 0, 0], [0, -1, 0]])

poses = st.tuples(st.floats(-2, 2), st.floats(-0.8, 0.8), st.floats(-3.2, 3.2))
pixels = st.tuples(st.floats(0, 639), st.floats(0, 479))


@given(poses, pixels, st.sampled_from(LENSES))
def test_a_pixels_direction_follows_rep_103_and_opencvs_lens_model(pose, pixel, lens):
    camera = Camera.from_info(640, 480, K, d=lens)
    x, y = cv2.undistortPoints(np.array([[pixel]]), camera.matrix, np.array(lens or [0.0] * 4))[
        0, 0
    ]
    turn = Rotation.from_euler('ZYX', pose).as_matrix()
    view = View(camera, *pose)
    expected = angles_towards(*turn @ BODY_FROM_OPTICAL @ (x, y, 1))
    assert view.direction(pixel) == pytest.approx(expected, abs=1e-9)
    assert view.angles(np.array([pixel]))[0] == pytest.approx(expected, abs=1e-9)
    assert view.pixel(expected) == pytest.approx(pixel, abs=0.1)
    assert rotation(*pose) == pytest.approx(BODY_FROM_OPTICAL.T @ turn @ BODY_FROM_OPTICAL)


def test_an_equidistant_lens_keeps_angles_in_proportion():
    camera = Camera.from_info(640, 480, K, d=[1e-12, 0, 0, 0], model='equidistant')
    assert View(camera).direction((610.0, 250.0)) == pytest.approx((-0.6, 0))
    assert View(camera).pixel((-0.6, 0.0)) == pytest.approx((610, 250))


@given(st.floats(0.9, 3.14), st.sampled_from(LENSES))
def test_what_is_beside_or_behind_the_camera_is_not_in_the_picture(pan, lens):
    camera = Camera.from_info(640, 480, K, d=lens)
    assert not camera.contains(View(camera).pixel((pan, 0.0)))


def test_camera_info_gives_k_else_p_else_nothing():
    assert Camera.from_info(640, 480, K, P).fx == 500
    assert Camera.from_info(640, 480, [0] * 9, P).fx == 400
    assert Camera.from_info(640, 480, [np.nan] * 9, [0] * 12) is None


def test_resizing_keeps_directions():
    camera = Camera.from_info(640, 480, K)
    small = View(camera.resized(160, 120))
    assert small.direction((0.0, 119.0)) == pytest.approx(View(camera).direction((1.5, 477.5)))
