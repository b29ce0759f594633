import shutil
from pathlib import Path

import pytest

from gaze_active_sampling.errors import InputError
from gaze_active_sampling.files import replacing, spare_inputs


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


def test_the_draft_of_a_killed_run_is_removed_and_that_of_a_running_one_is_not(tmp_path):
    with replacing(tmp_path / 'a') as running:
        running.write_text('running')
        killed = shutil.copytree(running.parent, f'{running.parent}2')
        with replacing(tmp_path / 'b') as draft:
            draft.touch()
        assert not Path(killed).exists()
    assert (tmp_path / 'a').read_text() == 'running'


def test_an_output_that_is_an_input_under_another_name_is_refused(tmp_path):
    (tmp_path / 'input').touch()
    (tmp_path / 'link').symlink_to('input')
    spare_inputs([tmp_path / 'new'], [tmp_path / 'input', tmp_path / 'missing'])
    with pytest.raises(InputError, match='would replace the input'):
        spare_inputs([tmp_path / 'new', tmp_path / 'input'], [tmp_path / 'link'])
