import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from samples import MS, texture

from gaze_active_sampling import GazeSampler
from gaze_active_sampling.report.digest import Digest, Thinned
from gaze_active_sampling.report.scene import scene_of
from gaze_active_sampling.signals import Frame


@given(st.integers(1, 3000))
def test_a_thinned_stream_is_bounded_even_and_reaches_the_end(count):
    thinned = Thinned(16, np.dtype(int))
    for number in range(count):
        thinned.add(number)
    kept = thinned.records.tolist()
    assert min(count, 9) <= len(kept) <= 16
    assert kept == list(range(0, count, kept[1] if count > 1 else 1))


def digest_of(frames):
    digest, sampler = Digest(1), GazeSampler()
    for number, frame in enumerate(frames):
        digest.add(number, frame, [sampler.process(frame)])
    return digest


def test_a_brief_event_is_the_sharpest_still_and_is_left_out_of_the_scene():
    ground = texture(560, 420)

    def picture(number):
        image = ground.copy()
        if 70 <= number < 74:
            image[150:220, number * 10 - 500 :][:, :70] = 255
        return image

    digest = digest_of(Frame(picture(n), n * 100 * MS) for n in range(200))
    assert 12 <= len(digest.stills) <= 24
    assert 70 <= max(digest.stills, key=lambda still: still.sharpness).number <= 74
    np.testing.assert_array_equal(scene_of(digest).image, ground[..., ::-1])


def test_time_runs_on_across_a_jump_back():
    frames = (Frame(texture(32, 24), ms * MS) for ms in (5000, 5500, 6000, 0, 250))
    assert digest_of(frames).duration == 1.25


def test_a_panorama_shows_each_picture_in_its_own_direction():
    red, blue = (np.full((48, 64, 3), bgr, np.uint8) for bgr in ((0, 0, 255), (255, 0, 0)))
    scene = scene_of(digest_of([Frame(red, 0, (0.7, -0.2)), Frame(blue, 900 * MS, (-0.7, 0.2))]))
    left, right, bottom, top = np.radians(scene.extent)
    height, width = scene.image.shape[:2]
    for pan, tilt, rgb in (0.7, -0.2, [255, 0, 0]), (-0.7, 0.2, [0, 0, 255]):
        row, column = (tilt - top) / (bottom - top) * height, (pan - left) / (right - left) * width
        assert scene.image[int(row), int(column)].tolist() == rgb
