"""Files of head boxes."""

import cv2
import numpy as np
import pytest

from gaze_active_sampling import InputError
from gaze_active_sampling.people.boxes import read_boxes
from gaze_active_sampling.people.labels import read_labels


@pytest.fixture
def folder(tmp_path):
    for name in 'images', 'labels':
        (tmp_path / name).mkdir()
    for name in 'a', 'b':
        cv2.imwrite(str(tmp_path / 'images' / f'{name}.png'), np.zeros((100, 200), np.uint8))
    return tmp_path


@pytest.mark.parametrize(
    'text',
    [
        '0 0.25 0.5 0.1 0.4\n2 0.5 0.5 1 1\n',
        '\ufeff0\t.25  .5 .1 .4 \r\n\r\n',
        '0 0.2 0.3 0.3 0.3 0.25 0.7',
    ],
    ids=['another class', 'saved on Windows', 'an outline'],
)
def test_yolo_labels_and_a_table_give_the_same_box(folder, text):
    (folder / 'labels/a.txt').write_bytes(text.encode())
    (folder / 'heads.csv').write_text('image,x,y,w,h\nimages/a.png,40,30,20,40\n')
    (first, empty), (row,) = read_boxes(folder, classes=[0]), read_boxes(folder / 'heads.csv')
    for boxes in first, row:
        assert boxes.pixels(200, 100) == pytest.approx(np.array([[49.5, 49.5, 20, 40]]))
    assert empty.pixels(200, 100).shape == (0, 4)


@pytest.mark.parametrize('line', ['head .5 .5 .1 .1', '0 40 30 20 40', '0 .5 .5', '0 nan .5 .1 .1'])
def test_a_bad_yolo_line_is_named(folder, line):
    (folder / 'labels/b.txt').write_text(f'0 .5 .5 .1 .1\n{line}\n')
    with pytest.raises(InputError, match=r'b\.txt, line 2: expected a class'):
        read_boxes(folder)


def test_a_set_without_boxes_or_in_another_layout_is_refused(folder):
    with pytest.raises(InputError, match='has no boxes'):
        read_boxes(folder)
    with pytest.raises(InputError, match='must hold the folders images and labels'):
        read_boxes(folder / 'images')


def test_a_picture_with_a_held_out_person_is_left_out_whole(folder):
    rows = 'a.png,0,0,9,9,anna', 'b.png,0,0,9,9,anna', 'b.png,50,0,9,9,ben'
    (folder / 'images/heads.csv').write_text('\n'.join(['image,x,y,w,h,person', *rows]))
    (kept,) = read_boxes(folder / 'images/heads.csv', held_out=['ben'])
    assert kept.path.name == 'a.png'


def test_poses_are_read_only_when_asked_for(folder):
    table = folder / 'images/faces.csv'
    table.write_text('image,x,y,w,h,pan,tilt\na.png,0,0,9,9,90,-45\n')
    assert read_boxes(table)[0].poses is None
    assert read_boxes(table, poses=True)[0].poses[0] == pytest.approx([np.pi / 2, -np.pi / 4])


@pytest.mark.parametrize(('saved', 'working'), [('images', 'labels'), ('labels', '.')])
def test_paths_as_gaze_eyes_printed_them_are_found(folder, monkeypatch, saved, working):
    table = folder / saved / 'eyes.csv'
    table.write_text('image,left_x,left_y,right_x,right_y\nimages/a.png,10,10,30,10\n')
    monkeypatch.chdir(folder / working)
    assert read_labels(table)[0].read().shape == (100, 200)
