"""What users stored with earlier releases opens whole."""

import csv
import json
import shlex
from pathlib import Path

import numpy as np
import pytest
import yaml

from gaze_active_sampling import EyeSearch
from gaze_active_sampling.media.images import read_image
from gaze_active_sampling.scoring import run_files
from gaze_active_sampling.scoring.labels import read_tracks
from gaze_active_sampling.settings import Settings

RELEASED = Path(__file__).resolve().parents[2] / 'shared' / 'released'

pytestmark = pytest.mark.skipif(
    not RELEASED.is_dir(), reason='the samples of released formats are not in ../shared/released'
)


def stored(pattern):
    paths = sorted(RELEASED.glob(f'*/{pattern}'))
    return pytest.mark.parametrize('path', paths, ids=[str(p.relative_to(RELEASED)) for p in paths])


def test_every_stored_file_is_of_a_kind_that_is_tested_here():
    kinds = {path.suffix or path.name for path in RELEASED.glob('*/*')}
    assert kinds == {'run', '.npz', '.yaml', '.cdr'}


@stored('run')
def test_a_run_has_all_its_frames_and_scores_as_it_did(path, gaze, shared_data, tmp_path):
    description = json.loads((path / 'run.json').read_text())
    (track,) = read_tracks(path / 'scanpath.csv')
    assert list(track) == list(dict(run_files.read_maps(path))) == [*range(description['frames'])]
    run, boxes = (shlex.quote(str(p)) for p in (path, shared_data / 'clips/cdnet/canoe.boxes.csv'))
    rows = json.loads(gaze(f'score {run} --boxes {boxes} --json').out)['rows']
    assert rows['gaze']['near'] == pytest.approx(0.6, abs=0.05)

    with (tmp_path / 'own.csv').open('w') as file:
        csv.writer(file).writerows(
            [('frame', 'observer', 'x', 'y'), *((n, 0, *track[n]) for n in track)]
        )
    scores = json.loads(gaze(f'score {run} --fixations own.csv --json').out)
    assert scores['frames'] == description['frames']
    assert scores['rows']['gaze']['gaze_score'] > 9
    Settings.load(description['preset'], description['parameters'])


@stored('*.npz')
def test_an_eye_model_finds_eyes(path, shared_data):
    with (shared_data / 'faces/canada/labels.csv').open() as file:
        labels = list(csv.DictReader(file))[::4]
    search, found = EyeSearch(path), []
    for label in labels:
        faces = search.find(read_image(shared_data / 'faces/canada' / label['image']))
        left = float(label['left_x']), float(label['left_y'])
        found.append(any(np.hypot(*np.subtract(face.left, left)) < 12 for face in faces))
    assert np.mean(found) > 0.8


@stored('*.yaml')
def test_the_nodes_take_every_value_of_a_parameter_file(path, request):
    pytest.importorskip('gaze_active_sampling.msg', reason='needs ROS 2 and the built package')
    from rcl_interfaces.srv import GetParameters
    from rclpy.parameter import parameter_value_to_python

    session = request.getfixturevalue('session')
    values = yaml.safe_load(path.read_text())['/**']['ros__parameters']
    session.start('pipeline', '--params-file', path)
    taken = {}
    for node in 'foveation_flow', 'surprise', 'regime_selector', 'eyeball_controller', 'eye_search':
        for name in values:
            asked = GetParameters.Request(names=[name])
            for value in session.call(GetParameters, f'/{node}/get_parameters', asked).values:
                if value.type:
                    taken[name] = parameter_value_to_python(value)
    assert {name: values[name] for name in taken} == taken
    assert taken.keys() >= values.keys() & Settings.load().values().keys()


@stored('*.cdr')
def test_a_recorded_message_is_read_and_written_back_the_same(path):
    messages = pytest.importorskip('gaze_active_sampling.msg', reason='needs the built package')
    from rclpy.serialization import deserialize_message, serialize_message

    kind, data = getattr(messages, path.stem.title()), path.read_bytes()
    message = deserialize_message(data, kind)
    assert len(again := serialize_message(message)) == len(data)
    assert deserialize_message(again, kind) == message != kind()
