"""What the launch_testing files share."""

import atexit
import os
import signal

from ament_index_python import get_package_share_path
from launch.actions import IncludeLaunchDescription
from launch_testing.actions import ReadyToTest
from launch_testing.util import KeepAliveProc

from harness.session import Session
from launch import LaunchDescription

# One private graph for the file that imports this; the launched processes inherit it.
session = Session().__enter__()
atexit.register(session.__exit__)


def description(file, **arguments):
    """One of the package's launch files, with arguments."""
    path = get_package_share_path('gaze_active_sampling') / 'launch' / file
    values = [(name, str(value)) for name, value in arguments.items()]
    include = IncludeLaunchDescription(str(path), launch_arguments=values)
    return LaunchDescription([include, KeepAliveProc(), ReadyToTest()])


def kill(proc_info, executable):
    """Kill a launched node as a crash would, and wait until it has been started again."""
    (process,) = (each for each in proc_info.processes() if executable in each.name)
    pid = process.process_details['pid']
    os.kill(pid, signal.SIGKILL)
    session.wait(lambda: process.process_details['pid'] != pid, what=f'{executable} to respawn')
