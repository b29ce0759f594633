"""Fixtures and settings for every test."""

import os
import shlex
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from gaze_active_sampling.cli.main import main

os.environ.setdefault('OMP_NUM_THREADS', '1')
os.environ.setdefault('OPENBLAS_NUM_THREADS', '1')

# The same examples on every run, and no verdict that depends on how busy the machine is.
settings.register_profile(
    'repeatable',
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile('repeatable')


@pytest.fixture(scope='session')
def shared_data():
    """The folder of labelled recordings, which is not part of the repository."""
    folder = Path(__file__).resolve().parents[2] / 'shared' / 'data'
    if not folder.is_dir():
        pytest.skip('the labelled recordings are not in ../shared/data')
    return folder


@pytest.fixture
def gaze(tmp_path, monkeypatch, capsys):
    """Runs a command line in an empty folder, checks its exit status, and gives its output."""

    def call(line, status=0):
        try:
            result = main(shlex.split(line))
        except SystemExit as exit:
            result = exit.code
        output = capsys.readouterr()
        assert result == status, output.err
        return output

    monkeypatch.chdir(tmp_path)
    handlers = {number: signal.getsignal(number) for number in (signal.SIGTERM, signal.SIGHUP)}
    yield call
    for number, handler in handlers.items():
        signal.signal(number, handler)
