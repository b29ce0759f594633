import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from gaze_active_sampling.attention.stable import StableLaw, reflect, standard_stable


def draws(alpha, scale, isotropic):
    law = StableLaw(alpha, scale, isotropic, np.random.default_rng(0))
    return np.vstack([law.draw(1000) for _ in range(20)])


@pytest.mark.parametrize(('alpha', 'beta'), [(1.3, 0), (1, 0), (0.65, 1), (1.7, -0.5), (2, 0)])
def test_the_law_is_scipys(alpha, beta):
    ours = standard_stable(alpha, beta, 20000, np.random.default_rng(1))
    theirs = stats.levy_stable.rvs(alpha, beta, size=20000, random_state=2)
    assert stats.ks_2samp(ours, theirs).pvalue > 0.01


def test_brownian_shifts_are_gaussian_with_sigma_gamma_root_two():
    gaussian = stats.norm(0, 3 * 2**0.5)
    assert stats.kstest(draws(2.0, 3.0, True).ravel(), gaussian.cdf).pvalue > 0.01


@pytest.mark.parametrize('angle', [0, np.pi / 4, 2.0])
def test_isotropic_flights_have_one_characteristic_function_in_every_direction(angle):
    along = draws(1.3, 2.0, True) @ (np.cos(angle), np.sin(angle))
    for t in 0.1, 0.3, 0.8:
        assert np.cos(t * along).mean() == pytest.approx(np.exp(-((2 * t) ** 1.3)), abs=0.015)


def test_only_flights_drawn_an_axis_at_a_time_form_a_cross():
    def share_along_axes(shifts):
        long = np.abs(shifts[np.hypot(*shifts.T) > 10])
        return np.mean(long.min(1) < np.tan(np.pi / 8) * long.max(1))

    assert share_along_axes(draws(1.3, 1.0, True)) == pytest.approx(0.5, abs=0.06)
    assert share_along_axes(draws(1.3, 1.0, False)) > 0.85


@given(st.floats(-200, 200), st.floats(-5, 5), st.floats(0.5, 10))
def test_reflection_is_bouncing_between_two_walls(x, low, span):
    bounced, high = x, low + span
    while not low <= bounced <= high:
        bounced = 2 * (low if bounced < low else high) - bounced
    assert reflect(np.array(x), np.array(low), np.array(high)) == pytest.approx(bounced, abs=1e-8)
