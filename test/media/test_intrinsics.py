from types import SimpleNamespace as Message

import numpy as np
import pytest

from gaze_active_sampling.media.intrinsics import Intrinsics

LENS = -0.2, 0.05, 0, 0, 0


def info(size=(640, 480), k=(500, 319.5, 239.5), p=(0, 0, 0), d=(), roi=(0, 0, 0, 0)):
    """`k` and `p` are the focal length and the principal point."""
    return Message(
        width=size[0],
        height=size[1],
        k=(k[0], 0, k[1], 0, k[0], k[2], 0, 0, 1),
        p=(p[0], 0, p[1], 0, 0, p[0], p[2], 0, 0, 0, 1, 0),
        d=d,
        distortion_model='plumb_bob',
        roi=Message(**dict(zip(('x_offset', 'y_offset', 'width', 'height'), roi, strict=True))),
    )


def judge(message, size=(640, 480), topic='/camera/image_raw'):
    """The camera at the picture's size, and what two frames made it say."""
    said = []
    intrinsics, image = Intrinsics(topic, said.append), np.zeros(size[::-1], np.uint8)
    camera, _ = (intrinsics.camera(message, image) for _ in range(2))
    return camera and camera.resized(*size), said


@pytest.mark.parametrize(
    ('message', 'size', 'expected'),
    [
        (info(), (640, 480), (500, 319.5, 239.5)),
        (info(k=(0, 0, 0), p=(400, 310, 230)), (640, 480), (400, 310, 230)),
        (info(), (320, 240), (250, 159.5, 119.5)),
        (info(size=(0, 0)), (640, 480), (500, 319.5, 239.5)),
        (info(roi=(300, 200, 320, 200)), (320, 200), (500, 19.5, 39.5)),
        (info((640, 300), (500, 319.5, 59.5)), (640, 300), (500, 319.5, 59.5)),
    ],
    ids=['K', 'P', 'binned', 'no size', 'region', 'sky cut off'],
)
def test_sound_intrinsics_are_used_in_silence(message, size, expected):
    camera, said = judge(message, size)
    assert ((camera.fx, camera.cx, camera.cy), said) == (expected, [])


def test_an_uncalibrated_camera_is_no_fault():
    assert judge(info(k=(0, 0, 0))) == judge(None) == (None, [])


@pytest.mark.parametrize(
    ('topic', 'rectified'),
    [
        ('/left/image_rect_color/compressed', True),
        ('/infra1/image_rect_raw', True),
        ('/zed/rgb/rect/image', True),
        ('/director/image_corrected', False),
        ('/left/image_unrectified', False),
    ],
)
def test_a_rectified_picture_is_described_by_p_and_not_undistorted_again(topic, rectified):
    camera, _ = judge(info(p=(400, 310, 230), d=LENS), topic=topic)
    assert (camera.fx, camera.distortion) == ((400, ()) if rectified else (500, LENS))


@pytest.mark.parametrize(
    'message',
    [
        info(k=(1000, 645, 475)),
        info(k=(250, 161, 118)),
        info(size=(1280, 960)),
        info(size=(1280, 720)),
        info(size=(480, 640)),
    ],
    ids=['K too large', 'K too small', 'stale size', 'stale shape', 'sides swapped'],
)
def test_a_k_for_another_resolution_is_corrected_and_said_once(message):
    camera, (said,) = judge(message)
    assert (camera.fx, camera.cx, camera.cy) == pytest.approx((500, 320, 240), abs=4)
    assert 'K is taken to be for that size' in said


@pytest.mark.parametrize(
    ('message', 'cause'),
    [
        (info((1280, 720), (900, 640, 360)), 'it is for 1280x720, but the pictures are 640x480'),
        (info(k=(900, 640, 360)), 'principal point (640, 360)'),
        (info(k=(500, 0, 0)), 'principal point (0, 0)'),
        (info(k=(1, 0, 0)), 'fx 1,'),
        (info(k=(np.nan, 320, 240)), 'fx nan'),
    ],
)
def test_a_k_that_cannot_belong_to_the_picture_is_named_once_and_not_used(message, cause):
    camera, (said,) = judge(message)
    assert camera is None
    assert cause in said
