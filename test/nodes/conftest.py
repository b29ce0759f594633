"""Fixtures for tests of the real executables."""

from importlib.util import find_spec

import pytest


class NeedsRos(pytest.Module):
    def collect(self):
        pytest.skip('needs ROS 2 and the built package', allow_module_level=True)


if not find_spec('gaze_active_sampling.msg'):

    def pytest_pycollect_makemodule(module_path, parent):
        return NeedsRos.from_parent(parent, path=module_path)


@pytest.fixture
def session():
    """A private ROS graph. No node on it may end with a traceback."""
    from gaze_active_sampling.nodes.support.session import Session

    with Session() as graph:
        yield graph
        for process in graph.processes:
            assert 'Traceback' not in process.output
