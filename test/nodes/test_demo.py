"""What `make demo` runs, and the isolation that it relies on."""

import os
import subprocess
import sys

import pytest
from samples import read_video

from harness.session import Session


def demo(request, *arguments):
    pytest.importorskip('cv_bridge')
    command = [sys.executable, '-m', 'scripts.demo', *arguments]
    return subprocess.run(
        command,
        cwd=request.config.rootpath,
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )


def test_the_demo_ends_by_itself_and_leaves_a_video_and_a_summary(request, tmp_path):
    result = demo(request, '--out', tmp_path, '--duration', '5')
    assert result.returncode == 0, result.stderr
    summary = (tmp_path / 'summary.txt').read_text()
    assert 'nothing happens' in summary
    assert summary in result.stdout
    assert read_video(tmp_path / 'demo.mp4')[0].shape == (480, 640, 3)


def test_a_missing_input_is_named_and_earlier_results_stay(request, tmp_path):
    (tmp_path / 'demo.mp4').write_text('earlier')
    result = demo(request, 'nowhere.mp4', '--out', tmp_path, '--duration', '5')
    assert result.returncode == 1
    assert 'nowhere.mp4' in result.stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ('demo.mp4', 'earlier')
    ]


def test_sessions_stay_on_loopback_in_domains_of_their_own(monkeypatch):
    monkeypatch.setenv('ROS_DOMAIN_ID', '217')
    monkeypatch.setenv('ROS_AUTOMATIC_DISCOVERY_RANGE', 'OFF')
    before = dict(os.environ)
    with Session() as first, Session() as second:
        assert first.domain not in (217, second.domain)
        assert os.environ['ROS_AUTOMATIC_DISCOVERY_RANGE'] == 'LOCALHOST'
    assert os.environ == before
