"""`gaze train`."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from portraits import error, scene, write_labels
from samples import walk, write_video

from gaze_active_sampling import EyeSearch
from gaze_active_sampling.people.hebbian import Hebbian


def same_arrays(first, second):
    with np.load(first) as one, np.load(second) as other:
        return all(np.array_equal(one[name], other[name]) for name in one)


def test_a_hebbian_model_is_trained_and_validated(gaze, tmp_path):
    write_labels(tmp_path, 20)
    output = gaze('train labels.csv --kind hebbian --out models/mine.npz').out
    assert 'trained on 19 faces' in output and '100.0% are within' in output
    image, (eyes,) = scene((320, 240), (163, 104, 45, 0))
    assert error(EyeSearch('models/mine.npz').find(image)[0], eyes) < 0.1


def test_labels_saved_by_a_spreadsheet_give_the_same_model(gaze, tmp_path):
    header, *rows = write_labels(tmp_path, 2).read_text().replace(',', ';').splitlines()
    rows = [row.replace('.', ',').replace(',png', '.png') for row in rows]
    lines = ['My labels;;;;', header.upper(), rows[0], ';;;;', rows[1]]
    Path('saved.csv').write_bytes('\r\n'.join(lines).encode('utf-8-sig'))
    gaze('train labels.csv --kind hebbian --out clean.npz')
    gaze('train saved.csv --kind hebbian --out saved.npz')
    assert same_arrays('clean.npz', 'saved.npz')


def test_interrupted_training_leaves_the_previous_model_whole(gaze, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    write_labels(tmp_path, 1)
    gaze('train labels.csv --kind hebbian')
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    monkeypatch.setattr(Hebbian, 'learn', interrupt)
    assert 'stopped' in gaze('train labels.csv --kind hebbian --seed 1', status=0).err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ('options', 'cause'),
    [
        ('--out labels.csv', 'must name a .npz'),
        ('--kind hebbian --steps 5', 'only for --kind'),
        ('--heads labels.csv', 'only for --kind heads'),
        ('--kind heads --heads labels.csv', 'has no column x, y, w, h'),
        ('--start hebbian', 'cannot be trained further'),
    ],
)
def test_options_that_would_do_harm_or_nothing_are_refused(gaze, tmp_path, options, cause):
    write_labels(tmp_path, 1)
    assert cause in gaze(f'train labels.csv {options}', status=1).err


def test_the_default_model_is_tuned_repeatably_and_keeps_what_it_knew(gaze, tmp_path):
    pytest.importorskip('torch', reason='training the default model needs PyTorch')
    write_labels(tmp_path, 2)
    write_video(tmp_path / 'room.mp4', walk(3))
    for name in 'first', 'second':
        gaze(f'train labels.csv --steps 4 --backgrounds room.mp4 --out {name}.npz')
    assert same_arrays('first.npz', 'second.npz')
    image, (eyes,) = scene((640, 480), (400, 200, 70, 20))
    tuned = EyeSearch('first.npz').find(image)
    assert tuned != EyeSearch().find(image) and error(tuned[0], eyes) < 0.1


def test_a_model_is_not_replaced_by_the_one_trained_from_it(gaze, tmp_path):
    write_labels(tmp_path, 1)
    gaze('train labels.csv --kind hebbian')
    output = gaze('train labels.csv --kind hebbian --start eye_model.npz', status=1)
    assert 'would replace the input' in output.err


def test_the_head_finder_is_tuned_repeatably_and_saved_beside_an_eye_model(gaze, tmp_path):
    pytest.importorskip('torch', reason='training the head finder needs PyTorch')
    write_labels(tmp_path, 2)
    Path('heads.csv').write_text('image,x,y,w,h\n0.png,58,20,124,150\n')
    gaze('train labels.csv --kind hebbian --out eyes.npz')
    for name in 'first', 'second':
        gaze(f'train --kind heads --heads heads.csv --steps 1 --start eyes.npz --out {name}.npz')
    assert same_arrays('first.npz', 'second.npz')
    search, shipped = EyeSearch('first.npz'), EyeSearch().finder.arrays()
    assert isinstance(search.model, Hebbian)
    assert not np.array_equal(search.finder.arrays()['close_2'], shipped['close_2'])
    assert search.heads(cv2.imread('0.png'))[0].face


def test_training_from_scratch_writes_a_model_that_runs(gaze, tmp_path):
    pytest.importorskip('torch', reason='training the default model needs PyTorch')
    write_labels(tmp_path, 1)
    gaze('train labels.csv --from-scratch --steps 2')
    assert EyeSearch('eye_model.npz').find(cv2.imread('0.png')) == []
