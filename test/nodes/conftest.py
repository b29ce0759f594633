"""Tests of the real executables skip where there is no ROS 2."""

from importlib.util import find_spec

import pytest


class NeedsRos(pytest.Module):
    def collect(self):
        pytest.skip('needs ROS 2 and the built package', allow_module_level=True)


if not find_spec('gaze_active_sampling.msg'):

    def pytest_pycollect_makemodule(module_path, parent):
        return NeedsRos.from_parent(parent, path=module_path)
