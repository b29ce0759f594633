import math

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_active_sampling.geometry.camera import Camera
from gaze_active_sampling.geometry.view import View

K = [120, 0, 211.5, 0, 120, 199.5, 0, 0, 1]
LENS = Camera.from_info(424, 400, K, (), [-0.005, 0.004, -0.002, 0.0003], 'equidistant')


@given(st.floats(-4, 4), st.floats(-4, 4))
def test_it_projects_as_opencv_does(x, y):
    points = np.array([[[x, y]]])
    expected = cv2.fisheye.distortPoints(points, LENS.matrix, np.array(LENS.distortion))
    assert LENS.project(x, y, 1.0) == pytest.approx(expected.ravel(), abs=0.01)


@given(st.floats(0, 423), st.floats(0, 399))
def test_every_pixel_has_its_own_direction_even_behind_the_camera(u, v):
    view = View(LENS, 0.4, -0.2, 0.1)
    assert view.pixel(view.direction((u, v))) == pytest.approx((u, v), abs=0.01)


def test_without_coefficients_the_angle_is_the_radius():
    camera = Camera.from_info(424, 400, K, (), [0, 0, 0, 0], 'equidistant')
    assert View(camera).direction((1.5, 199.5)) == pytest.approx((210 / 120, 0), abs=1e-6)
    assert camera.fov[0] == pytest.approx(424 / 120)
    assert camera.fov[0] > math.pi
