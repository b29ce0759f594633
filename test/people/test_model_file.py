"""Stored models."""

import re
from pathlib import Path

import numpy as np
import pytest
from portraits import scene

from gaze_active_sampling import EyeSearch, InputError, people
from gaze_active_sampling.people.model_file import load_models, save_models

WEIGHTS = Path(people.__file__).parents[1] / 'eyes' / 'weights'


def test_the_shipped_models_fit_in_15_mb():
    assert sum(path.stat().st_size for path in WEIGHTS.iterdir()) < 15e6


@pytest.mark.parametrize('name', ['default', 'hebbian'])
def test_a_saved_model_gives_the_same_answers(tmp_path, name):
    save_models(load_models(name), tmp_path / 'copy.npz')
    image = scene((320, 240), (150, 110, 55, 0))[0]
    assert EyeSearch(tmp_path / 'copy.npz').find(image) == EyeSearch(name).find(image) != []


def test_a_file_of_version_1_finds_eyes_and_borrows_the_shipped_head_finder(tmp_path):
    with np.load(WEIGHTS / 'default.npz') as arrays:
        old = {name: arrays[name] for name in arrays if not name.startswith('cover')}
    np.savez(tmp_path / 'old.npz', **{**old, 'version': 1})
    image = scene((320, 240), (150, 110, 55, 0))[0]
    assert EyeSearch(tmp_path / 'old.npz').heads(image) == EyeSearch().heads(image) != []


def test_a_file_with_only_a_head_finder_borrows_the_shipped_eye_model():
    image = scene((320, 240), (150, 110, 55, 0))[0]
    assert EyeSearch(WEIGHTS / 'heads.npz').find(image) == EyeSearch().find(image) != []


@pytest.mark.parametrize(
    ('change', 'cause'),
    [
        ({'version': 3}, 'version 3.*update'),
        ({'version': np.inf}, 'damaged'),
        ({'kind': 'heads'}, 'lacks'),
        ({'face_0': np.full((17, 16), 1e30)}, 'weights beyond'),
        ({'version': 'one'}, 'damaged'),
        ({'kind': 'other'}, "no kind 'other'"),
        ({'kind': 'hebbian'}, 'lacks'),
        ({'face_1': np.zeros((3, 3))}, 'face network has the wrong shape'),
        ({'face_1': np.array([np.nan])}, 'not finite'),
        ({'face_1': np.array([{}], object)}, 'damaged'),
    ],
)
def test_a_model_with_other_contents_is_refused_by_name(tmp_path, change, cause):
    with np.load(WEIGHTS / 'default.npz') as arrays:
        np.savez(tmp_path / 'odd.npz', **{**arrays, **change})
    with pytest.raises(InputError, match=f'odd.npz.*{cause}'):
        EyeSearch(tmp_path / 'odd.npz')


@pytest.mark.parametrize(
    'damage',
    [
        lambda data: b'',
        lambda data: b'image,left_x\n',
        lambda data: data[: len(data) // 2],
        lambda data: data[:50_000] + bytes(500) + data[50_500:],
    ],
)
def test_a_damaged_file_is_refused_by_name(tmp_path, damage):
    path = tmp_path / 'broken.npz'
    path.write_bytes(damage((WEIGHTS / 'default.npz').read_bytes()))
    with pytest.raises(InputError, match=f'{re.escape(str(path))} is damaged'):
        EyeSearch(path)


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(InputError, match='hebian: give default, hebbian'):
        EyeSearch('hebian')
