import math

import cv2
import numpy as np
import pytest

from gaze_active_sampling import InputError
from gaze_active_sampling.geometry.view import View
from gaze_active_sampling.sim.parameters import VirtualHeadParameters
from gaze_active_sampling.sim.scenes import RecordedScene
from gaze_active_sampling.sim.sensor import Sensor


@pytest.fixture
def sphere(tmp_path):
    """Black but for a spot straight behind, across the picture's seam, 18° above the horizon."""
    picture = np.zeros((360, 640), np.uint8)
    picture[141:147, :3] = picture[141:147, -3:] = 255
    cv2.imwrite(str(tmp_path / 'sphere.png'), picture)
    return RecordedScene(tmp_path / 'sphere.png', 6.28)


def spot(sensor, scene, time, pose):
    image = sensor.expose(scene, time, pose, pose)
    moments = cv2.moments(image if image.ndim == 2 else image[..., 0].copy())
    return moments['m10'] / moments['m00'], moments['m01'] / moments['m00']


@pytest.mark.parametrize('pan', [3.0, -3.0, 3.2 + 20 * math.tau])
def test_a_360_degree_scene_has_no_seam(sphere, pan):
    sensor = Sensor(VirtualHeadParameters(image_size=(160, 120)), np.random.default_rng(0))
    expected = View(sensor.camera, pan, -0.2).pixel((math.pi, math.radians(-18)))
    assert spot(sensor, sphere, 0.0, (pan, -0.2)) == pytest.approx(expected, abs=0.5)


@pytest.mark.parametrize(('time', 'fov'), [(5, 0.7), (8, 0.3), (13, 0.3), (16.5, 0.7)])
def test_the_lens_zooms_in_and_back_and_says_so(sphere, time, fov):
    params = VirtualHeadParameters(image_size=(160, 120), zoom_fov=0.3)
    sensor = Sensor(params, np.random.default_rng(0))
    seen = spot(sensor, sphere, time, (3.05, -0.3))
    assert sensor.camera.fov[0] == pytest.approx(fov)
    expected = View(sensor.camera, 3.05, -0.3).pixel((math.pi, math.radians(-18)))
    assert seen == pytest.approx(expected, abs=0.5)


def test_a_scene_is_flat_or_a_whole_sphere():
    with pytest.raises(InputError, match='360°'):
        RecordedScene('any.png', 4.0)
