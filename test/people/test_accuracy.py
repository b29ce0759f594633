"""Labels files, and the accuracy against them."""

import math

import numpy as np
import pytest
from portraits import write_labels

from gaze_active_sampling import InputError
from gaze_active_sampling.people.accuracy import nearest_error, score_labels, summarise
from gaze_active_sampling.signals import Face


def test_the_error_is_the_worse_eyes_over_the_true_distance():
    near, other = Face((103, 54), (151, 50), 0.6), Face((400, 50), (450, 50), 0.9)
    eyes = np.array([100 + 50j, 150 + 50j])
    assert nearest_error([other, near], eyes) == pytest.approx(0.1)
    assert nearest_error([other], eyes) == nearest_error([], eyes) == math.inf


def test_a_miss_counts_as_a_failure():
    assert list(summarise([0.01, 0.07, 0.2, math.inf]).values()) == [4, 75, 25, 50, 75, 0.07]


def test_labels_are_scored_whichever_eye_they_call_left(tmp_path):
    path = write_labels(tmp_path)
    scores = score_labels(path)
    assert scores['within_0.05_percent'] == 100
    path.write_text(
        path.read_text().replace('left_x,left_y,right_x,right_y', 'right_x,right_y,left_x,left_y')
    )
    assert score_labels(path) == scores


@pytest.mark.parametrize(
    ('row', 'cause'),
    [
        ('gone.png,1,1,40,1', 'there is no image .*gone.png'),
        ('labels.csv,1,1,40,1', '.*labels.csv'),
        ('0.png,1,1,40', 'right_y is empty'),
        ('0.png,1,one,40,1', 'left_y must be a plain number'),
        ('0.png,0.4,0.5,0.6,0.5', '.*give them in pixels'),
        ('0.png,300,100,400,100', r'the eye at \(400, 100\) is outside the 320x240 image'),
    ],
)
def test_a_bad_row_is_named(tmp_path, row, cause):
    path = write_labels(tmp_path, 2)
    path.write_text(f'{path.read_text()}{row}\n')
    with pytest.raises(InputError, match=f'labels.csv, line 4: {cause}'):
        score_labels(path)


@pytest.mark.parametrize(
    ('header', 'cause'),
    [
        ('image,left_x,left_y,right_x', 'no column right_y'),
        ('image,left_x,left_y,right_x,right_y', 'no rows'),
    ],
)
def test_a_missing_column_or_an_empty_table_is_named(tmp_path, header, cause):
    (tmp_path / 'labels.csv').write_text(header + '\n')
    with pytest.raises(InputError, match=cause):
        score_labels(tmp_path / 'labels.csv')
