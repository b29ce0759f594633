import numpy as np
import pytest
from pictures import shifted, texture
from scipy import ndimage

from gaze_active_sampling.motion.flow import mean_flow
from gaze_active_sampling.motion.foveation import Fovea


def pair(x, y):
    earlier = texture(160, 120).astype(np.float32)
    later = shifted(earlier, x, y)
    return (earlier + later) / 2, later - earlier


@pytest.mark.parametrize('motion', [(0.5, 0), (0, -0.75), (-0.25, 0.5)])
def test_a_known_motion_is_recovered(motion):
    flow = mean_flow(*pair(*motion), 0.08, 1.0, 1e3)
    assert [np.median(axis) for axis in flow] == pytest.approx(motion, abs=0.06)


def test_the_flow_is_the_mean_of_simoncellis_posterior():
    mean, change = pair(0.5, 0.25)
    gradient = np.stack(np.gradient(mean.astype(float))[::-1], -1)
    d = 0.08 * (gradient**2).sum(-1) + 1
    binomial = np.outer([1, 4, 6, 4, 1], [1, 4, 6, 4, 1]) / 256
    u, v = mean_flow(mean, change, 0.08, 1.0, 2.0)
    for y, x in (20, 30), (64, 100), (90, 12):
        window = np.s_[y - 2 : y + 3, x - 2 : x + 3]
        w, g = binomial / d[window], gradient[window]
        precision = np.einsum('yx,yxi,yxj', w, g, g) + np.eye(2) / 2
        expected = -np.linalg.solve(precision, np.einsum('yx,yxi,yx', w, g, change[window]))
        assert (u[y // 2, x // 2], v[y // 2, x // 2]) == pytest.approx(expected, abs=1e-4)


def test_the_fixation_stays_sharp_and_the_periphery_is_a_gaussian_blur():
    picture = texture(160, 120, grain=0.7).astype(np.float32)
    seen = Fovea((160, 120), 0.1, 1.5).foveate(picture, (30, 40))
    blurred = ndimage.gaussian_filter(picture, 1.5, truncate=2, mode='mirror')
    assert seen[40, 30] == pytest.approx(picture[40, 30], abs=1e-3)
    assert seen[90:, 110:] == pytest.approx(blurred[90:, 110:], abs=0.01)
