import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pictures import texture, with_movers

from gaze_active_sampling.geometry.camera import Camera
from gaze_active_sampling.geometry.view import rotation
from gaze_active_sampling.motion.alignment import STILL, align

SMALL, WIDE = Camera.from_fov(160, 120, 0.7), Camera.from_fov(480, 360, 1.6)


def seen_from(pan, tilt, roll):
    to_view = SMALL.matrix @ rotation(pan, tilt, roll).T @ np.linalg.inv(WIDE.matrix)
    return cv2.warpPerspective(texture(480, 360, grain=2.0), to_view, (160, 120)), to_view


@given(st.floats(-0.15, 0.15), st.floats(-0.1, 0.1), st.floats(-0.01, 0.01))
def test_a_turn_is_found_without_a_guess_and_in_spite_of_a_mover(pan, tilt, roll):
    (earlier, before), (later, after) = seen_from(0, 0, 0), seen_from(pan, tilt, roll)
    found = align(with_movers(earlier, [(70, 60)]), with_movers(later, [(76, 62)]))
    points = np.array([[[60.0, 45], [100, 45], [60, 75], [100, 75]]])
    expected = cv2.perspectiveTransform(points, after @ np.linalg.inv(before))
    assert cv2.perspectiveTransform(points, found.homography) == pytest.approx(expected, abs=0.35)


def test_a_still_background_is_exactly_still():
    pictures = (with_movers(texture(160, 120), [(x, 60)], radius=25) for x in (70, 74))
    assert align(*pictures).homography is STILL


@pytest.mark.parametrize('earlier', [texture(160, 120, seed=1), np.zeros((120, 160), np.uint8)])
def test_unrelated_or_blank_pictures_have_no_alignment(earlier):
    assert align(earlier, texture(160, 120)) is None
