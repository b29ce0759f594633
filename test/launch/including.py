"""What the launch_testing files share."""

import atexit
import os
import signal

from ament_index_python import get_package_share_path
from launch.actions import IncludeLaunchDescription, RegisterEventHandler
from launch.event_handlers import OnProcessExit
from launch_testing.actions import ReadyToTest
from launch_testing.util import KeepAliveProc

from harness.session import Session
from launch import LaunchDescription

# One private graph for the file that imports this; the launched processes inherit it.
session = Session().__enter__()
atexit.register(session.__exit__)
_killed = set()


def description(file, **arguments):
    """One of the package's launch files, with arguments.

    Respawning would hide a crash, so an exit with an error fails the test that is waiting. One that
    comes after the last wait is found by `test_launch.py`, in the output.
    """
    path = get_package_share_path('gaze_active_sampling') / 'launch' / file
    values = [(name, str(value)) for name, value in arguments.items()]
    values.append(('domain_id', str(session.domain)))
    include = IncludeLaunchDescription(str(path), launch_arguments=values)
    watch = RegisterEventHandler(OnProcessExit(on_exit=_note_exit))
    return LaunchDescription([watch, include, KeepAliveProc(), ReadyToTest()])


def _note_exit(event, context):
    ours = '/lib/gaze_active_sampling/' in event.cmd[0]
    # Python has no handler for a signal in its first moments.
    stopped = context.is_shutdown and event.returncode in (-signal.SIGINT, -signal.SIGTERM)
    if ours and event.returncode and event.pid not in _killed and not stopped:
        session.failure = f'UNEXPECTED EXIT of {event.process_name} with {event.returncode}'
        print(session.failure, flush=True)


def kill(proc_info, executable, expected=True):
    """Kill a launched node as a crash would, and wait until it has been started again."""
    (process,) = (each for each in proc_info.processes() if executable in each.name)
    pid = process.process_details['pid']
    if expected:
        _killed.add(pid)
    os.kill(pid, signal.SIGKILL)
    session.wait(lambda: process.process_details['pid'] != pid, what=f'{executable} to respawn')
