import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gaze_active_sampling.scoring import paths

SIZE = 320, 256  # so that 1/32 of the short side is 8 px


def two_walkers(frames):
    """They pass each other, and swap places in the list on every frame."""
    walkers = ([[n, 50, 10, 30], [200 - n, 90, 10, 30]] for n in range(frames))
    return {n: np.array(pair[:: (-1) ** n], float) for n, pair in enumerate(walkers)}


def test_the_gaze_is_on_a_mover_up_to_a_32nd_of_the_short_side_after_the_warm_up():
    path = {n: (n + 5, 0 if n < 10 else 42 if n < 40 else 41) for n in range(99)}
    assert paths.on_mover(path, two_walkers(50), SIZE) == 0.75
    assert math.isnan(paths.on_mover(path, {}, SIZE))


def test_staring_at_one_of_two_walkers_notices_half_and_a_glance_at_the_other_counts():
    boxes, path = two_walkers(100), {n: (n + 5, 60) for n in range(100)}
    assert paths.noticed(path, boxes, SIZE, 10) == 0.5  # two stretches each; 1 s is left over
    path[20] = 185, 100
    assert paths.noticed(path, boxes, SIZE, 10) == 0.75


@given(st.lists(st.lists(st.integers(0, 60), max_size=4), max_size=8))
def test_linking_gives_each_box_to_one_mover_without_gaps(lefts):
    boxes = {n: np.array([[x, 0, 9, 9] for x in row]) for n, row in enumerate(lefts)}
    movers = paths.link(boxes)
    for n, row in enumerate(lefts):
        assert sorted(mover[n][0] for mover in movers if n in mover) == sorted(row)
    assert all(len(mover) == max(mover) - min(mover) + 1 for mover in movers)


def test_pursuit_is_not_a_jump():
    steps = [14.3, 14.3, 14.3, 14.3, 14.5] * 4  # the limit at 10 Hz is 8 + 6.4 px
    path = {n: (x, 0) for n, x in enumerate(np.cumsum([0, *steps]))}
    assert paths.jumps(path, SIZE, 10) == pytest.approx(2)


@pytest.mark.parametrize('offset', [0, 16, 100])
def test_the_gaze_score_has_its_closed_form(offset):
    mean = 2 * math.pi * 16**2 / (320 * 256)  # of a unit Gaussian; its square has half of it
    expected = (math.exp(-0.5 * (offset / 16) ** 2) - mean) / math.sqrt(mean / 2 - mean**2)
    fixations = {0: np.array([[100.0, 100], [-99, 0]]), 1: np.array([[-99.0, 0]])}
    path = dict.fromkeys(range(3), (100 + offset, 100))
    assert paths.gaze_score(path, fixations, SIZE) == pytest.approx(expected, rel=0.01)
