import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from gaze_active_sampling.scoring import measures

SIZE = 320, 240


def test_distance_to_boxes_has_its_closed_form():
    boxes = [(10, 10, 20, 20), (200, 200, 5, 5)]
    points = [(15, 15), (33, 34), (20, 60), (20, 61), (203, 190)]
    np.testing.assert_allclose(measures.box_distance(points, boxes), [0, 5, 30, 31, 10])
    assert measures.inside(points, boxes).tolist() == [True, False, False, False, False]
    assert measures.near(points, boxes, SIZE).tolist() == [True, True, True, False, True]
    assert not measures.near(points, [], SIZE).any()


@pytest.mark.parametrize('shape', [(240, 320), (30, 40)])
def test_a_map_that_marks_a_quarter_of_the_frame_has_closed_form_scores(shape):
    saliency = np.zeros(shape)
    saliency[: shape[0] // 2, shape[1] // 2 :] = 7
    hit, miss = [(160, 119)], [(159, 119)]
    assert measures.nss(saliency, hit, SIZE) == pytest.approx(math.sqrt(3))
    assert measures.nss(saliency, miss, SIZE) == pytest.approx(-1 / math.sqrt(3))
    assert measures.auc(saliency, hit, SIZE) == 0.875
    assert measures.auc(saliency, miss, SIZE) == 0.375


@pytest.mark.parametrize('level', [0, 0.1])
def test_a_flat_map_scores_chance(level):
    saliency = np.full((30, 40), level, np.float32)
    assert measures.nss(saliency, [(5, 5)], SIZE) == 0
    assert measures.auc(saliency, [(5, 5)], SIZE) == 0.5


@given(st.integers(0, 999))
def test_nss_auc_and_ks_agree_with_scipy(seed):
    random = np.random.default_rng(seed)
    saliency = random.integers(0, 9, (12, 16)).astype(np.float32)
    x, y = random.integers(0, 16, 20), random.integers(0, 12, 20)
    points, values, everywhere = np.column_stack([x, y]), saliency[y, x], saliency.ravel()
    z = stats.zscore(saliency.astype(float), axis=None)[y, x].mean()
    assert measures.nss(saliency, points, (16, 12)) == pytest.approx(z, abs=1e-9)
    u = stats.mannwhitneyu(values, everywhere).statistic
    assert measures.auc(saliency, points, (16, 12)) == pytest.approx(u / 20 / saliency.size)
    gap = stats.ks_2samp(values, everywhere).statistic
    assert measures.ks_distance(values, everywhere) == pytest.approx(gap)


def test_a_point_becomes_the_same_map_as_a_blurred_impulse():
    impulse = np.zeros(SIZE[::-1], np.float32)
    impulse[100, 150] = 1
    blurred = measures.scoring_map(impulse, SIZE)
    np.testing.assert_allclose(
        measures.point_map([(150, 100)], SIZE), blurred / blurred.max(), atol=1e-3
    )


def test_drift_is_not_a_shift():
    path = [(0, 0), (1, 1), (31, 41), (31, 48), (31, 56)]
    assert measures.shift_lengths(path, SIZE).tolist() == [50, 8]


@pytest.mark.parametrize('alpha', [0.8, 1.3, 1.7, 2.0])
def test_alpha_is_recovered_from_scipys_stable_draws(alpha):
    steps = stats.levy_stable.rvs(alpha, 0, scale=17, size=8000, random_state=1)
    assert measures.fit_alpha(steps) == pytest.approx(alpha, abs=0.06)


def test_no_alpha_is_fitted_to_too_few_or_to_empty_steps():
    assert measures.fit_alpha([1, 2, 3]) is None
    assert measures.fit_alpha(np.zeros(100)) is None
