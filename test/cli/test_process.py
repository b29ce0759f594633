"""The command as a process: what it imports, signals, and a disk that fills."""

import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from samples import texture, write_video

import gaze_active_sampling

GAZE = [sys.executable, '-m', 'gaze_active_sampling.cli']


@pytest.fixture(autouse=True)
def earlier(tmp_path, monkeypatch):
    """The results of an earlier run in `out`, which must outlast each test."""
    home = str(Path(gaze_active_sampling.__file__).parents[1])
    monkeypatch.setenv('PYTHONPATH', home, prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)
    files = [Path('out', name) for name in ('overlay.mp4', 'report.html', 'scanpath.csv')]
    Path('out').mkdir()
    for file in files:
        file.write_text('earlier')
    yield
    assert sorted(Path('out').iterdir()) == files
    assert [file.read_text() for file in files] == ['earlier'] * 3


@pytest.mark.parametrize('command', ['', 'run', 'sim', 'eyes', 'train', 'score', 'convert'])
def test_help_loads_no_heavy_library(command):
    line = [sys.executable, '-X', 'importtime', *GAZE[1:], *command.split(), '--help']
    result = subprocess.run(line, capture_output=True, text=True, check=True)
    assert f'usage: gaze {command}' in result.stdout
    assert 'numpy' not in result.stderr


@pytest.mark.parametrize('number', [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_ends_a_run_quietly(number):
    with subprocess.Popen(
        [*GAZE, 'sim', '--out', 'out', '--video', '--duration', '9999'],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # as in a terminal
    ) as process:
        while process.poll() is None and not list(Path('out').glob('.*/overlay.mp4')):
            time.sleep(0.02)
        process.send_signal(number)
        errors = process.communicate(timeout=120)[1]
    assert process.returncode == 0
    assert b'Traceback' not in errors


@pytest.mark.parametrize(('room', 'options'), [(2_000, []), (50_000, []), (1_500_000, ['--video'])])
def test_a_full_disk_is_an_error(room, options):
    write_video(Path('clip.mp4'), (texture(640, 480, seed) for seed in range(60)))
    result = subprocess.run(
        [*GAZE, 'run', 'clip.mp4', '--out', 'out', *options],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert result.returncode == 1
    assert 'Traceback' not in result.stderr
    assert 'out' in result.stderr.splitlines()[-1]
