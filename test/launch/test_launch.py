"""Runs each launch_testing file in this folder, and `ros2 launch` itself."""

import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from xml.etree import ElementTree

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


def launch_test(file, folder):
    """Run a launch_testing file, which exits with 0 after a skip and after a respawned crash."""
    report = folder / 'report.xml'
    result = run(sys.executable, '-m', 'launch_testing.launch_test', file, '--junit-xml', report)
    assert result.returncode == 0, result.stdout
    assert 'UNEXPECTED EXIT' not in result.stdout, result.stdout
    results = ElementTree.parse(report)
    assert results.find('.//testcase') is not None
    if (skipped := results.find('.//skipped')) is not None:
        pytest.skip(skipped.get('message'))


@pytest.mark.parametrize('file', FILES, ids=lambda file: file.stem)
def test_launch_file(file, tmp_path):
    launch_test(file, tmp_path)


@pytest.mark.parametrize(
    ('body', 'outcome', 'words'),
    [
        ("kill(proc_info, 'pipeline', expected=False)", AssertionError, 'UNEXPECTED EXIT'),
        ("self.skipTest('no such robot')", pytest.skip.Exception, 'no such robot'),
    ],
)
def test_a_hidden_crash_is_a_failure_and_a_skip_is_a_skip(tmp_path, body, outcome, words):
    pytest.importorskip('launch_testing', reason=NO_LAUNCH)
    file = tmp_path / 'trial_launch.py'
    file.write_text(
        'import unittest\n'
        'from including import description, kill\n'
        'def generate_test_description():\n'
        "    return description('head.launch.py', single_process='true')\n"
        'class Trial(unittest.TestCase):\n'
        '    def test_it(self, proc_info):\n'
        "        proc_info.assertWaitForStartup('pipeline', timeout=60)\n"
        f'        {body}\n'
    )
    with pytest.raises(outcome, match=words):
        launch_test(file, tmp_path)


def test_the_demo_ends_after_its_duration():
    result = ros2_launch('demo.launch.py', 'duration:=2', 'single_process:=true')
    assert result.returncode == 0, result.stdout
    assert 'virtual_head' in result.stdout
    assert 'Traceback' not in result.stdout
    assert not re.search(r'has died.*exit code (?!-2,)', result.stdout)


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


@pytest.fixture
def launch(session):
    if not shutil.which('ros2'):
        pytest.skip(NO_LAUNCH)
    return lambda *arguments: session.run('ros2', 'launch', 'gaze_active_sampling', *arguments)


@pytest.mark.parametrize('how', [signal.SIGTERM, signal.SIGKILL])
def test_no_node_outlives_the_launch(session, launch, how):
    from trajectory_msgs.msg import JointTrajectory

    commands = session.record(JointTrajectory, 'joint_trajectory')
    demo = launch('demo.launch.py', f'domain_id:={session.domain}')
    session.wait(lambda: commands)
    demo.stop(how)
    session.wait(lambda: session.node.get_node_names() == ['probe'], what='the nodes to end')
    assert session.node.count_publishers('joint_trajectory') == 0


def test_the_demo_does_not_reach_a_robot_in_the_users_domain(session, launch):
    from trajectory_msgs.msg import JointTrajectory

    commands, seen = session.record(JointTrajectory, 'joint_trajectory'), set()
    demo = launch('demo.launch.py', 'duration:=5', 'single_process:=true')
    session.wait(lambda: seen.update(session.node.get_node_names()) or demo.poll() is not None)
    assert demo.returncode == 0, demo.output
    assert 'export ROS_DOMAIN_ID=215' in demo.output
    assert (seen, commands) == ({'probe'}, [])


def test_a_calibration_that_is_stopped_does_not_start_the_gaze(session, launch):
    file = session.folder / 'earlier.yaml'
    file.write_text('/**:\n  ros__parameters:\n    max_speed: 1.0\n')
    head = launch('head.launch.py', 'calibrate:=true', f'calibration_file:={file}')
    session.meet('calibrate')
    os.kill(int(re.search(r'process started with pid \[(\d+)', head.output)[1]), signal.SIGTERM)
    session.wait(lambda: head.poll() is not None)
    assert head.output.count('process started') == 1
