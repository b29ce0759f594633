"""The wheel, run away from the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree

import pytest
from samples import walk, write_video

from gaze_active_sampling import __version__

ROOT = Path(__file__).resolve().parents[1]


def test_ros_and_pip_give_one_version():
    assert ElementTree.parse(ROOT / 'package.xml').findtext('version') == __version__


def test_the_wheel_holds_all_that_the_command_needs(tmp_path):
    pytest.importorskip('setuptools', minversion=None if find_spec('wheel') else '70.1')
    source, site = tmp_path / 'source', tmp_path / 'site'
    shutil.copytree(ROOT / 'gaze_active_sampling', source / 'gaze_active_sampling')
    for name in 'setup.py', 'setup.cfg', 'pyproject.toml', 'README.md', 'LICENSE':
        shutil.copy(ROOT / name, source)
    build = "from setuptools.build_meta import build_wheel; build_wheel('.')"
    subprocess.run([sys.executable, '-c', build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(source.glob('*.whl'))) as wheel:
        wheel.extractall(site)
    assert (
        'gaze = gaze_active_sampling.cli.main:main'
        in next(site.glob('*/entry_points.txt')).read_text()
    )

    write_video(tmp_path / 'clip.mp4', walk(5))
    paths = os.pathsep.join([str(site), os.environ.get('PYTHONPATH', '')])
    for command in ['run', 'clip.mp4', '--faces'], ['sim', '--duration', '0.2']:
        line = [sys.executable, '-m', 'gaze_active_sampling.cli', *command, '--out', command[0]]
        subprocess.run(line, cwd=tmp_path, env=os.environ | {'PYTHONPATH': paths}, check=True)
        assert (tmp_path / command[0] / 'report.html').exists()
