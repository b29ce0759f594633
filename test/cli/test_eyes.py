"""`gaze eyes`."""

import csv
import json
from pathlib import Path

import cv2
import numpy as np
import pytest
from portraits import scene


@pytest.fixture
def eyes(tmp_path):
    image, (truth,) = scene((320, 240), (150, 100, 50, 10))
    cv2.imwrite(str(tmp_path / 'face.png'), image)
    cv2.imwrite(str(tmp_path / 'empty.png'), scene((320, 240))[0])
    return truth.view(float)


def test_json_has_an_entry_for_every_image(gaze, eyes):
    first, second = json.loads(gaze('eyes face.png empty.png').out)
    assert second == {'image': 'empty.png', 'faces': []}
    (face,) = first['faces']
    assert face['left'] + face['right'] == pytest.approx(eyes, abs=2)


def test_csv_is_a_labels_file_whose_names_stay_text(gaze, eyes):
    Path('face.png').rename('=1+1.png')
    table = gaze('eyes . --csv').out
    (row,) = list(csv.reader(table.splitlines()))[1:]
    assert row[0] == './=1+1.png'
    assert list(map(float, row[1:5])) == pytest.approx(eyes, abs=2)
    Path('labels.csv').write_text(table)
    gaze('train labels.csv --kind hebbian')


def test_a_bad_image_is_named_and_the_others_are_still_done(gaze, eyes):
    Path('cut.png').write_bytes(Path('face.png').read_bytes()[:500])
    output = gaze('eyes cut.png gone.png face.png', status=1)
    assert [entry['image'] for entry in json.loads(output.out)] == ['face.png']
    assert 'cut.png' in output.err and 'gone.png' in output.err


def test_saccades_are_drawn_at_the_face_and_no_drawing_replaces_another(gaze, eyes):
    Path('other').mkdir()
    Path('empty.png').rename('other/face.png')
    gaze('eyes face.png other/face.png --draw .')
    drawn = np.argwhere((cv2.imread('face.eyes.png') != cv2.imread('face.png')).any(axis=2))
    assert drawn.mean(axis=0) == pytest.approx((100, 150), abs=8)
    assert (cv2.imread('face-2.eyes.png') == cv2.imread('other/face.png')).all()
