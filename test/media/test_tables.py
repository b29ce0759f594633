import pytest

from gaze_active_sampling.errors import InputError
from gaze_active_sampling.media.tables import read_table


def read(tmp_path, content):
    path = tmp_path / 'labels.csv'
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    rows = read_table(path, ('frame', 'left_x'))
    return [(row.integer('frame'), row.number('left_x')) for row in rows]


@pytest.mark.parametrize(
    'text',
    [
        'frame,left_x\n1,2.5\n2,-3\n',
        '\ufeffframe,left_x\r\n1,2.5\r\n2,-3',
        'frame,left_x\r1,2.5\r2,-3\r',
        'sep=;\nframe;left_x\n1;2,5\n2;-3\n',
        'Frame\tLeft X\n1.0\t2,5\n2.0\t−3\n',
        'Study 4, by frame\n\n,,\n LEFT_X , note, FRAME\n"2,5", "a, b", 1\n,,\n-3e0,,2\n\n',
        '# frame,left_x,\n1,2.5,\nframe,left_x\n2,-3,,\n',
    ],
)
def test_a_table_as_spreadsheets_save_it_reads_like_a_clean_one(tmp_path, text):
    assert read(tmp_path, text) == [(1, 2.5), (2, -3)]


@pytest.mark.parametrize('others', ['2;306.250', '2;306\n3;12.5'])
def test_three_decimals_between_semicolons_are_read_where_the_column_shows_them(tmp_path, others):
    assert read(tmp_path, f'frame;left_x\n1;1.006\n{others}\n')[0] == (1, 1.006)


@pytest.mark.parametrize(
    ('content', 'cause'),
    [
        ('frame,x\n1,2\n', 'has no column left_x'),
        ('', 'has no column frame, left_x'),
        ('frame,left_x,left_x\n', 'two columns named left_x'),
        ('title\nframe,left_x\n\n1,two\n', "line 4: left_x must be a plain number, not 'two'"),
        ('frame,left_x\n1,nan\n', 'plain number'),
        ('frame,left_x\n1\n', 'line 2: left_x is empty'),
        ('frame,left_x\n1.5,2\n', 'whole number'),
        ('frame,left_x\n1,2,5\n', '3 cells stand under 2 column names'),
        ('frame,left_x\n1,"1,234"\n', 'ambiguous'),
        ('frame;left_x\n1.000;2\n', 'ambiguous'),
        ('frame;left_x\n1;306\n2;1.006\n', "line 3: left_x '1.006' is ambiguous"),
        ('frame,left_x\n'.encode('utf-16'), 'CSV UTF-8'),
    ],
)
def test_a_bad_or_ambiguous_table_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)
