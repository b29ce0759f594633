import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pictures import shifted, with_movers

from gaze_active_sampling.motion.alignment import STILL
from gaze_active_sampling.motion.edges import follow_edges

BLANK = np.full((120, 160), 170, np.uint8)
# A door frame and a skirting board.
WALL = BLANK.copy()
WALL[:, 30:35] = WALL[100:104] = 90
WALL = cv2.GaussianBlur(WALL, (0, 0), 1)


@given(st.floats(0.5, 4), st.floats(-4, -0.5))
def test_edges_all_over_the_picture_give_the_shift_that_the_joints_missed(x, y):
    found = follow_edges(WALL, shifted(WALL, x, y), STILL, doubt=0)
    assert found[:2, 2] == pytest.approx((x, y), abs=0.1)


def test_a_lone_thing_is_a_mover_unless_the_head_may_have_turned_that_far():
    earlier, later = (with_movers(BLANK, [(x, 60)]) for x in (70, 72))
    assert follow_edges(earlier, later, STILL, doubt=0.5) is STILL
    assert follow_edges(earlier, later, STILL, doubt=3)[:2, 2] == pytest.approx((2, 0), abs=0.1)


def test_a_mover_before_still_edges_leaves_the_guess_alone():
    earlier, later = (with_movers(WALL, [(x, 50)]) for x in (90, 93))
    assert follow_edges(earlier, later, STILL, doubt=5) is STILL


def test_blank_pictures_leave_the_guess_alone():
    assert follow_edges(BLANK, BLANK + 20, STILL, doubt=5) is STILL
