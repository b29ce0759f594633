import math
import zipfile

import numpy as np
import pytest

from gaze_active_sampling.errors import InputError
from gaze_active_sampling.scoring import run_files
from gaze_active_sampling.scoring.labels import read_boxes, read_tracks
from gaze_active_sampling.scoring.scores import score_boxes, score_fixations

SIZE = 320, 240


def test_box_scores_and_the_random_baseline_have_their_closed_forms():
    boxes = {frame: np.array([[40.0, 40, 60, 40]]) for frame in range(200)}
    run = [{frame: [(50, 50), (110, 50), (110, 50), (300, 200)][frame % 4] for frame in range(300)}]
    scores = score_boxes(run, boxes, SIZE)
    assert scores.frames == 200
    assert scores.rows['gaze'] == {'on': 0.25, 'near': 0.75, 'inside': 0.25}
    assert scores.rows['centre'] == {'on': 0, 'near': 0, 'inside': 0}
    rounded_box = 60 * 40 + 2 * 30 * (60 + 40) + math.pi * 30**2
    expected = {'near': rounded_box / (320 * 240), 'inside': 60 * 40 / (320 * 240)}
    expected['on'] = (60 * 40 + 2 * 7.5 * (60 + 40) + math.pi * 7.5**2) / (320 * 240)
    assert scores.rows['random'] == pytest.approx(expected, abs=0.005)


def test_a_run_that_looks_where_people_do_scores_the_most_that_its_blur_allows():
    track = {frame: [(80, 80), (240, 80)][frame % 2] for frame in range(60)}
    flat = ((frame, np.zeros((30, 40))) for frame in range(60))
    rows = score_fixations([track], flat, [track, track], SIZE).rows
    mean = 2 * math.pi * 15**2 / (320 * 240)  # of a unit Gaussian; its square has half of it
    assert rows['gaze']['nss'] == pytest.approx(
        (1 - mean) / math.sqrt(mean / 2 - mean**2), rel=0.01
    )
    assert (next(iter(rows)), next(iter(rows['gaze']))) == ('gaze', 'gaze_score')
    for name in 'gaze', 'people':
        assert rows[name]['gaze_score'] == pytest.approx(rows['gaze']['nss'])
    assert rows['gaze']['auc'] > 0.999
    assert (rows['gaze']['shift_median'], rows['gaze']['shift_ks']) == (160, 0)
    assert rows['priority'] == {'nss': 0, 'auc': 0.5}
    assert rows['centre']['nss'] < 0
    assert rows['random']['auc'] < 0.8


@pytest.mark.parametrize(
    ('frame', 'box', 'cause'),
    [
        (9, (1, 2, 3, 4), 'none is in both'),
        (0, (0.2, 0.3, 0.1, 0.1), 'in pixels'),
        (0, (900, 700, 10, 10), 'outside the 320x240 picture'),
    ],
)
def test_labels_that_cannot_belong_to_the_run_are_refused(frame, box, cause):
    with pytest.raises(InputError, match=cause):
        score_boxes([{0: (1, 1)}], {frame: np.array([box])}, SIZE)


def test_blinks_are_passed_over_and_bad_rows_are_named(tmp_path):
    path = tmp_path / 'labels.csv'
    path.write_text('frame,observer,x,y\n0,b,1,2\n1,b,,\n2,b,NaN,NaN\n0,a,3,4\n')
    assert read_tracks(path) == [{0: (3, 4)}, {0: (1, 2)}]
    for rows, cause in ('0,1,1,-5,5', 'line 2: w and h'), ('-1,1,1,5,5', 'from 0'), ('', 'no rows'):
        path.write_text(f'frame,x,y,w,h\n{rows}\n')
        with pytest.raises(InputError, match=cause):
            read_boxes(path)


def test_spellings_of_one_name_are_one_observer_unless_they_look_at_once(tmp_path):
    path = tmp_path / 'labels.csv'
    rows = '0,Zoé,1,1', '1,zoe\u0301.,2,2', '0,a,3,3', '0,A,4,4'
    path.write_text('\n'.join(['frame,observer,x,y', *rows]), encoding='utf-8')
    assert read_tracks(path) == [{0: (3, 3)}, {0: (4, 4)}, {0: (1, 1), 1: (2, 2)}]


def test_priority_maps_come_back_by_frame_across_gaps_and_changes_of_size(tmp_path):
    random = np.random.default_rng(0)
    numbers = [*range(300), *range(302, 310)]
    maps = [random.random((3, 4) if n < 305 else (5, 4), np.float32) for n in numbers]
    with run_files.MapWriter(tmp_path / run_files.PRIORITY) as writer:
        for number, priority in zip(numbers, maps, strict=True):
            writer.add(number, priority)
    stored = dict(run_files.read_maps(tmp_path))
    assert list(stored) == numbers
    for original, copy in zip(maps, stored.values(), strict=True):
        np.testing.assert_allclose(
            copy / 255, (original - original.min()) / np.ptp(original), atol=0.003
        )


@pytest.mark.parametrize(
    ('text', 'cause'),
    [
        ('{"format": 3}', 'newer version'),
        ('{', 'damaged'),
        ('{"format": Infinity}', 'damaged'),
        ('{"format": 1, "width": 0, "height": 9}', 'damaged'),
        pytest.param('[' * 10**5, 'damaged', id='deep'),
    ],
)
def test_a_run_from_a_newer_version_or_a_damaged_one_is_refused(tmp_path, text, cause):
    (tmp_path / 'run.json').write_text(text)
    with pytest.raises(InputError, match=cause):
        run_files.read_size(tmp_path)


@pytest.mark.parametrize('shape', [(10**9, 30, 40), (1, 10**6, 10**6), (5, 0, 0), (7,), ()])
def test_maps_whose_header_claims_any_size_are_refused(tmp_path, shape):
    header = {'descr': '|u1', 'fortran_order': False, 'shape': shape}
    with zipfile.ZipFile(tmp_path / 'priority.npz', 'w') as file, file.open('0.npy', 'w') as entry:
        np.lib.format.write_array_header_1_0(entry, header)
    with pytest.raises(InputError, match='damaged'):
        list(run_files.read_maps(tmp_path))
