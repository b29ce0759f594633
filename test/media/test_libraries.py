import sys
import sysconfig

import pytest

from gaze_active_sampling.errors import InputError
from gaze_active_sampling.media.libraries import require


@pytest.mark.parametrize('library', ['av', 'mcap', 'rosbags'])
@pytest.mark.parametrize('in_venv', [False, True])
def test_pip_is_advised_only_to_a_python_that_accepts_it(tmp_path, monkeypatch, library, in_venv):
    (tmp_path / 'EXTERNALLY-MANAGED').touch()
    monkeypatch.setattr(sysconfig, 'get_path', lambda _: tmp_path)
    monkeypatch.setattr(sys, 'prefix', 'venv' if in_venv else sys.base_prefix)
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(InputError, match=f'this needs the Python library {library}') as error:
        require(library, 'this')
    assert ('pip install' in str(error.value)) == in_venv
