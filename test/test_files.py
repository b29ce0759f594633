import pytest

from gaze_active_sampling.errors import InputError
from gaze_active_sampling.files import replacing


def test_a_finished_draft_takes_the_place_of_the_file(tmp_path):
    path = tmp_path / 'new folder' / 'result.txt'
    for text in 'first', 'second':
        with replacing(path) as draft:
            draft.write_text(text)
        assert path.read_text() == text
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize('failure', [KeyboardInterrupt, OSError])
def test_a_failure_leaves_the_earlier_file_and_no_draft(tmp_path, failure):
    path = tmp_path / 'result.txt'
    path.write_text('earlier')
    with pytest.raises(failure), replacing(path) as draft:
        draft.write_text('half')
        raise failure
    assert path.read_text() == 'earlier'
    assert list(tmp_path.iterdir()) == [path]


def test_a_folder_in_the_way_or_a_file_for_a_folder_is_named(tmp_path):
    (tmp_path / 'file').touch()
    with pytest.raises(InputError, match='is a folder'), replacing(tmp_path):
        pass
    with pytest.raises(InputError, match='is a file'), replacing(tmp_path / 'file' / 'x'):
        pass
