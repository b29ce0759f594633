"""Fixtures for tests of the real executables."""

import pytest


class NeedsRos(pytest.Module):
    def collect(self):
        pytest.importorskip('gaze_active_sampling.msg', reason='needs ROS 2 and the built package')
        return super().collect()


def pytest_pycollect_makemodule(module_path, parent):
    return NeedsRos.from_parent(parent, path=module_path)


@pytest.fixture
def session():
    """A private ROS graph. No node on it may end with a traceback."""
    from gaze_active_sampling.nodes.session import Session

    with Session() as graph:
        yield graph
        for process in graph.processes:
            assert 'Traceback' not in process.output
