"""Puts this folder on the path, for `harness`, and gives tests a ROS graph of their own."""

import pytest


@pytest.fixture
def session(monkeypatch):
    """A private ROS graph. A process on it that crashes or prints a traceback fails the test."""
    pytest.importorskip('gaze_active_sampling.msg', reason='needs ROS 2 and the built package')
    from harness.session import Session

    # Humble always checks the type of each field that is set; later distributions only on request.
    monkeypatch.setenv('ROS_PYTHON_CHECK_FIELDS', '1')
    with Session() as graph:
        yield graph
        graph.check()
        for process in graph.processes:
            assert 'Traceback' not in process.output
