import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pictures import CAMERA, frame_info
from scipy import stats

from gaze_active_sampling.attention.parameters import RegimeParameters
from gaze_active_sampling.attention.regime import RegimeSelector, disorder
from gaze_active_sampling.signals import Salience

BUMPY = np.eye(30, 40, dtype=np.float32)
ORDERED = np.full((50, 2), 10, np.float32)
SCATTERED = (np.random.default_rng(0).random((50, 2)) * (319, 239)).astype(np.float32)


def toss(preset, frames):
    selector = RegimeSelector(RegimeParameters.from_preset(preset), 0)
    return [selector.step(Salience(frame_info(n), BUMPY, p)) for n, p in enumerate(frames)]


@given(st.lists(st.tuples(st.integers(0, 319), st.integers(0, 239)), min_size=2, max_size=80))
def test_disorder_is_the_entropy_of_sixteen_windows_over_its_greatest(points):
    counts = np.histogram2d(*np.transpose(points), 4, [(-0.5, 319.5), (-0.5, 239.5)])[0]
    expected = stats.entropy(counts.ravel(), base=16)
    assert disorder(np.array(points, np.float32), CAMERA, 4) == pytest.approx(expected)


def test_the_papers_coin_follows_the_counts_of_all_frames():
    choices = toss('paper', [ORDERED, ORDERED, ORDERED, SCATTERED] * 500)
    assert choices[7].levy_probability == pytest.approx((1 + 2) / (2 + 8))
    assert np.mean([choice.regime == 'levy' for choice in choices]) == pytest.approx(0.25, abs=0.03)


def test_the_default_coin_turns_within_two_seconds_however_long_the_past():
    assert toss('default', [SCATTERED] * 3000 + [ORDERED] * 50)[-1].levy_probability < 0.1


def test_a_flat_map_is_full_disorder():
    selector = RegimeSelector(RegimeParameters(), 0)
    assert selector.step(Salience(frame_info(), 0 * BUMPY, SCATTERED)).disorder == 1
