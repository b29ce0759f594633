from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pictures import CAMERA, circling, shifted, texture, with_movers

from gaze_active_sampling import GazeSampler, InputError
from gaze_active_sampling.media.recording import open_recording
from gaze_active_sampling.scoring.labels import read_boxes
from gaze_active_sampling.scoring.measures import near

PRESETS = ['default', 'paper']
WALL = np.full((240, 320), 128, np.uint8)


def watch(sampler, backdrop, centres, frames, fps=25, shake=0.0):
    """The gaze's distance to each circling mover, on each frame."""
    random, distances = np.random.default_rng(0), []
    for time in np.arange(frames) / fps:
        movers, offset = [circling(centre, time) for centre in centres], random.uniform(-1, 1, 2)
        gaze = sampler.step(shifted(with_movers(backdrop, movers), *offset * shake), time)
        distances.append(np.hypot(*(movers + offset * shake - (gaze.x, gaze.y)).T))
    return np.array(distances)


@pytest.mark.parametrize(
    ('backdrop', 'fps', 'shake'),
    [
        (texture(), 25, 0),
        (texture(), 25, 10),
        (texture(), 5, 0),
        (texture(), 120, 0),
        (WALL, 25, 0),
    ],
    ids=['plain', 'shaken', 'slow camera', 'fast camera', 'blank wall'],
)
def test_a_lone_mover_is_followed_for_good(backdrop, fps, shake):
    distances = watch(GazeSampler(), backdrop, [(240, 60)], min(20 * fps, 600), fps, shake)
    assert np.mean(distances[5:] < 25) > 0.93


def test_each_of_several_movers_is_visited():
    distances = watch(GazeSampler(), texture(), [(60, 60), (250, 70), (150, 190)], 400)
    assert (np.mean(distances < 25, axis=0) > 0.1).all()


def test_sensor_noise_in_an_empty_room_is_disorder():
    sampler, random = GazeSampler(), np.random.default_rng(0)
    frames = (texture() + random.normal(0, 6, (240, 320)) for _ in range(100))
    gazes = [sampler.step(f.clip(0, 255).astype(np.uint8), n / 25) for n, f in enumerate(frames)]
    assert np.mean([gaze.regime == 'levy' for gaze in gazes]) > 0.9


@pytest.mark.parametrize('preset', PRESETS)
def test_the_seed_decides_the_path(preset):
    a, b, c = (watch(GazeSampler(preset, seed), texture(), [(99, 99)], 40) for seed in (1, 1, 2))
    assert np.array_equal(a, b)
    assert not np.array_equal(a, c)


@pytest.mark.parametrize('preset', PRESETS)
@pytest.mark.parametrize('grey', [0, 255])
def test_blank_frames_never_give_nan(preset, grey):
    sampler, image = GazeSampler(preset), np.full((48, 64, 3), grey, np.uint8)
    gazes = [sampler.step(image, n / 25) for n in range(400)]
    assert all(np.isfinite([g.x, g.y, g.disorder, g.priority.sum()]).all() for g in gazes)
    assert np.ptp([gaze.x for gaze in gazes]) > 32


any_frame = st.tuples(
    st.sampled_from([(2, 2), (2, 700), (900, 3, 3), (37, 51), (120, 160, 3)]),
    st.sampled_from([-1e9, -0.5, 0, 1e-9, 0.04, 0.04, 0.04, 3, 1.7e9]),
    st.none() | st.tuples(st.floats(-7, 7), st.floats(-2, 2)),
    st.sampled_from([None, CAMERA, CAMERA.matrix, np.zeros((3, 3))]),
    st.integers(1, 5),
)


@settings(max_examples=40)
@given(st.sampled_from(PRESETS), st.booleans(), st.lists(any_frame, min_size=1, max_size=6))
def test_any_stream_gives_a_gaze_inside_every_frame(preset, drive, stream):
    sampler, random, time = GazeSampler(preset, drive=drive), np.random.default_rng(0), 0.0
    for shape, pause, joints, camera, repeats in stream:
        for _ in range(repeats):
            time += pause
            gaze = sampler.step(
                random.integers(256, size=shape, dtype=np.uint8), time, joints, camera
            )
            assert 0 <= gaze.x <= shape[1] - 1
            assert 0 <= gaze.y <= shape[0] - 1
            assert 0 <= gaze.disorder <= 1
            assert np.isfinite([gaze.pan, gaze.tilt, gaze.priority.sum()]).all()


@pytest.mark.parametrize(
    ('arguments', 'cause'),
    [
        ((None, 0), 'NumPy array'),
        ((WALL.astype(float), 0), 'uint8'),
        ((np.zeros((4, 4, 2), np.uint8), 0), 'grey'),
        ((WALL[:1], 0), '2x2'),
        ((WALL, np.nan), 'time'),
        ((WALL, 0, (np.nan, 0)), 'joints'),
        ((WALL, 0, None, [1, 2]), 'camera'),
    ],
)
def test_bad_input_is_named_and_changes_nothing(arguments, cause):
    sampler = GazeSampler()
    with pytest.raises(InputError, match=cause):
        sampler.step(*arguments)
    paths = (watch(each, texture(), [(99, 99)], 10) for each in (sampler, GazeSampler()))
    assert np.array_equal(*paths)


def test_the_gaze_stays_near_the_people_that_were_labelled_in_pets(shared_data):
    clip, sampler = shared_data / 'clips/pets2009/s2l1', GazeSampler()
    boxes = read_boxes(f'{clip}.boxes.csv')
    gazes = [sampler.process(frame) for frame in open_recording(f'{clip}.mp4')]
    assert np.mean([near((g.x, g.y), boxes[n], (768, 576)) for n, g in enumerate(gazes)]) > 0.85
    assert np.mean([gaze.regime == 'levy' for gaze in gazes]) < 0.3


def test_a_change_takes_effect_at_once_and_keeps_what_the_user_set():
    sampler = GazeSampler(fixation_time=5)
    watch(sampler, texture(), [(99, 99)], 5)
    sampler.set(preset='paper', faces=True)
    assert (sampler.settings.shift.candidates, sampler.settings.shift.fixation_time) == (1, 5)
    sampler.set(fixation_time=0)
    assert all(sampler.step(WALL, 1 + number / 25).shifted for number in range(200, 210))


@pytest.mark.parametrize(
    ('change', 'cause'),
    [
        ({'dwell_time': 1, 'max_speed': -1}, 'max_speed'),
        ({'dwell_time': 1, 'dwel': 1}, 'unknown parameter'),
        ({'preset': 'calm'}, 'unknown preset'),
        ({'joint_signs': (-1, 1)}, 'joint_signs cannot change'),
        ({'seed': 3}, 'seed cannot change'),
        ({'faces': 'yes'}, 'faces'),
        ({'dwell_time': 1, 'faces': True, 'eye_model': 'missing.npz'}, 'missing.npz'),
    ],
)
def test_a_refused_change_is_named_and_changes_nothing(change, cause):
    sampler = GazeSampler()
    with pytest.raises(InputError, match=cause):
        sampler.set(**change)
    assert sampler.settings == GazeSampler().settings
    paths = (watch(each, texture(), [(99, 99)], 30) for each in (sampler, GazeSampler()))
    assert np.array_equal(*paths)


@pytest.mark.parametrize('box', [(1, 2, 3), (np.nan, 0, 5, 5), (0, 0, -5, 5), 'cat!', None])
def test_a_malformed_box_is_refused(box):
    sampler = GazeSampler()
    sampler.step(WALL, 0)
    with pytest.raises(InputError, match='a box must be'):
        sampler.detect([box])


def paper_levy_share(images):
    sampler = GazeSampler('paper')
    return np.mean([sampler.step(image, n / 25).regime == 'levy' for n, image in enumerate(images)])


def test_the_paper_is_brownian_for_a_lone_mover_and_levy_in_an_empty_room():
    random = np.random.default_rng(0)

    def noisy(picture):
        return (picture + random.normal(0, 2, picture.shape)).clip(0, 255).astype(np.uint8)

    lone = (noisy(with_movers(texture(), [circling((99, 99), n / 25)])) for n in range(150))
    assert paper_levy_share(lone) < 0.3
    assert paper_levy_share(noisy(texture()) for _ in range(150)) > 0.6


@pytest.mark.parametrize(
    ('clip', 'count', 'shares'),
    [
        ('pets2009/s2l1', 400, (0, 0.3)),
        ('intel/one_by_one', 59, (0.6, 1)),
        ('ucf_crowd/341-46', 200, (0.6, 1)),
        ('ucf_crowd/637-147', 200, (0.6, 1)),
        ('ucf_crowd/688-10', 200, (0.6, 1)),
    ],
)
def test_the_paper_reproduces_its_figure_3(shared_data, clip, count, shares):
    frames = islice(open_recording(shared_data / f'clips/{clip}.mp4'), count)
    assert shares[0] <= paper_levy_share(frame.image for frame in frames) <= shares[1]
