"""Runs each launch_testing file in this folder, and `ros2 launch` itself."""

import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from samples import walk, write_video

HERE = Path(__file__).parent
FILES = sorted(set(HERE.glob('*_launch.py')) - {Path(__file__)})
NO_LAUNCH = 'needs the launch tools of an installed ROS 2: no package registry offers them'


def run(*command):
    pytest.importorskip('launch_testing', reason=NO_LAUNCH)
    from harness.session import isolate

    with ExitStack() as stack:
        isolate(stack)
        folders = HERE, HERE.parent, HERE.parents[1], os.environ.get('PYTHONPATH', '')
        os.environ['PYTHONPATH'] = os.pathsep.join(map(str, folders))
        return subprocess.run(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, timeout=600
        )


def ros2_launch(*arguments):
    if not shutil.which('ros2'):
        pytest.skip(NO_LAUNCH)
    return run('ros2', 'launch', 'gaze_active_sampling', *arguments)


@pytest.mark.parametrize('file', FILES, ids=lambda file: file.stem)
def test_launch_file(file):
    result = run(sys.executable, '-m', 'launch_testing.launch_test', file)
    assert result.returncode == 0, result.stdout


def test_the_demo_ends_after_its_duration():
    result = ros2_launch('demo.launch.py', 'duration:=2', 'single_process:=true')
    assert result.returncode == 0, result.stdout
    assert 'virtual_head' in result.stdout
    assert 'Traceback' not in result.stdout


@pytest.mark.parametrize(
    ('arguments', 'words'),
    [
        (['head.launch.py', 'preset:=fast'], "unknown preset 'fast'"),
        (['head.launch.py', 'params_file:=nowhere.yaml'], 'nowhere.yaml'),
        (['replay.launch.py', 'input:=2024'], '2024: No such file'),
    ],
)
def test_bad_arguments_end_the_launch_with_an_error(arguments, words):
    result = ros2_launch(*arguments)
    assert result.returncode != 0
    assert words in result.stdout


def test_a_replay_ends_with_its_input(tmp_path):
    video = write_video(tmp_path / 'walk.mp4', walk(20))
    result = ros2_launch('replay.launch.py', f'input:={video}', 'lockstep:=true', 'faces:=true')
    assert result.returncode == 0, result.stdout
    assert 'played 20 frames' in result.stdout


@pytest.mark.parametrize('how', [signal.SIGTERM, signal.SIGKILL])
def test_no_node_outlives_the_launch(how):
    if not shutil.which('ros2'):
        pytest.skip(NO_LAUNCH)
    from trajectory_msgs.msg import JointTrajectory

    from harness.session import Session

    with Session() as session:
        commands = session.record(JointTrajectory, 'joint_trajectory')
        launch = session.run('ros2', 'launch', 'gaze_active_sampling', 'demo.launch.py')
        session.wait(lambda: commands)
        launch.stop(how)
        session.wait(lambda: session.node.get_node_names() == ['probe'], what='the nodes to end')
        assert session.node.count_publishers('joint_trajectory') == 0
