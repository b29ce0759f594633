"""What the launch files share: their common arguments, and the actions that start the nodes."""

from __future__ import annotations

import atexit
import os
import shutil
import tempfile
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import yaml
from ament_index_python import get_package_share_path
from launch.action import Action
from launch.actions import DeclareLaunchArgument, LogInfo, Shutdown
from launch.events.process import ProcessExited
from launch.launch_context import LaunchContext
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from ...control.drivers import COMMAND_TOPICS
from ..main import BAD_INPUT, LAUNCHED
from .catalogue import STAGES

# An empty default leaves a parameter to `params_file`, and a topic under its usual name.
_ARGUMENTS = {
    'namespace': ('', 'Namespace of every node and relative topic.'),
    'params_file': ('', 'Parameter files, separated by commas; config/head.yaml is a template.'),
    'use_sim_time': ('false', 'Passed to the nodes, which take their time from the frames anyway.'),
    'log_level': ('info', 'debug, info, warn, error or fatal.'),
    'single_process': ('false', 'Run all stages in one process.'),
    'preset': ('', 'default, patrol or paper.'),
    'seed': ('', 'Seed of every random draw.'),
    'faces': ('', "true to meet people's eyes."),
    'image_topic': ('image_raw', "The camera's topic, without /compressed."),
    'image_transport': ('', 'raw, compressed, ffmpeg or foxglove.'),
    'camera_info_topic': ('', "By default camera_info beside the image's topic."),
    'joint_states_topic': ('joint_states', "The head's joints."),
    'detections_topic': ('detections', "Another detector's boxes."),
}
# For the launch files that simulate a head.
SIMULATION_ARGUMENTS = {
    'domain_id': ('', "The ROS domain. By default 215, or 216 if 215 is this shell's."),
    'rviz': ('false', 'true opens RViz.'),
}
_TEXTS = ('preset', 'image_transport', 'driver')
_VALUES = ('use_sim_time', 'seed', 'faces')
_RESPAWN_DELAY = 1.0  # s
_LAST_DOMAIN = 232


def declare_arguments(**own: tuple[str, str]) -> list[Action]:
    """The common arguments, and a launch file's `own`, each as its default and description."""
    return [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in (_ARGUMENTS | own).items()
    ]


def _local_only() -> tuple[str, str]:
    if os.environ.get('ROS_DISTRO') == 'humble':
        return 'ROS_LOCALHOST_ONLY', '1'
    return 'ROS_AUTOMATIC_DISCOVERY_RANGE', 'LOCALHOST'


class Launcher:
    """Makes nodes that share the launch arguments, and the values that a launch file fixes."""

    def __init__(self, context: LaunchContext) -> None:
        self.arguments: dict[str, str] = dict(context.launch_configurations)
        self.environment: dict[str, str] = {}  # for every process
        self.files = [name for name in self.arguments['params_file'].split(',') if name]
        self.values: dict[str, Any] = {
            name: text if name in _TEXTS else yaml.safe_load(text)
            for name in _TEXTS + _VALUES
            if (text := self.arguments.get(name))
        }

    def flag(self, name: str) -> bool:
        """An argument that is true or false."""
        text = self.arguments[name]
        if text.lower() not in ('true', 'false', '1', '0'):
            raise ValueError(f'{name} must be true or false, not {text!r}')
        return text.lower() in ('true', '1')

    def simulate(self) -> list[Action]:
        """Give a simulated head a ROS graph of its own, its frames on tf, and RViz if asked for.

        Call this first. In the user's domain, the commands and the made-up joints, frames and
        clock would reach a real robot, even with discovery kept to this computer.
        """
        own = os.environ.get('ROS_DOMAIN_ID', '').strip()
        domain = self.arguments['domain_id'] or ('216' if own == '215' else '215')
        if not (domain.isdecimal() and int(domain) <= _LAST_DOMAIN):
            raise ValueError(f'domain_id must be from 0 to {_LAST_DOMAIN}, not {domain!r}')
        self.environment |= dict([_local_only(), ('ROS_DOMAIN_ID', domain)])
        self.environment |= {'ROS_STATIC_PEERS': '', 'ROS_DISCOVERY_SERVER': ''}
        actions = [LogInfo(msg=f'To reach these nodes: export ROS_DOMAIN_ID={domain}')]
        if find_spec('tf2_ros'):
            actions.append(self.node('head_frames', respawn=True))
        if self.flag('rviz'):
            layout = get_package_share_path('gaze_active_sampling') / 'resource/rviz/gaze.rviz'
            rviz = Node(
                package='rviz2',
                executable='rviz2',
                namespace=self.arguments['namespace'] or None,
                arguments=['-d', str(layout)],
                additional_env=self.environment,
            )
            actions.append(rviz)
        return actions

    def stages(self, respawn: bool = True) -> list[Action]:
        """The stages and eye_search. A head that is disabled stays so across a respawn."""
        folder = tempfile.mkdtemp(prefix='gaze_active_sampling_')
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
        names = ['pipeline'] if self.flag('single_process') else [*STAGES, 'eye_search']
        return [self.node(name, respawn, hold_file=f'{folder}/held') for name in names]

    def node(
        self, executable: str, respawn: bool = False, then: Sequence[Action] = (), **own: Any
    ) -> Node:
        """One executable with its `own` parameters. Its end is the end of the launch, unless it
        is respawned, or it succeeds and there is something to do `then`."""

        def on_exit(event: ProcessExited, context: LaunchContext) -> Sequence[Action]:
            if context.is_shutdown or (respawn and event.returncode != BAD_INPUT):
                return []
            if event.returncode:
                # Only an exception makes `ros2 launch` exit with an error.
                raise RuntimeError(f'{executable} failed; its last lines above say why')
            return then or [Shutdown(reason=f'{executable} has finished')]

        # As text, or launch would read a path such as 2024 as a number.
        values = {
            name: ParameterValue(value, value_type=str) if isinstance(value, str) else value
            for name, value in (self.values | own).items()
        }
        level = self.arguments['log_level']
        # No `name`: on `pipeline` it would give all five nodes the same one.
        return Node(
            package='gaze_active_sampling',
            executable=executable,
            namespace=self.arguments['namespace'] or None,
            ros_arguments=['--log-level', level, *self._file_arguments()],
            parameters=[values],
            remappings=self.remappings(),
            additional_env={**self.environment, LAUNCHED: '1'},
            output='screen',
            respawn=respawn,
            respawn_delay=_RESPAWN_DELAY,
            on_exit=on_exit,
        )

    def _file_arguments(self) -> list[str]:
        # launch_ros only warns of a missing file, and the head would then run on default limits.
        paths = (str(Path(name).expanduser().absolute()) for name in self.files)
        return [word for path in paths for word in ('--params-file', path)]

    def remappings(self) -> list[tuple[str, str]]:
        """The topics that the arguments move."""
        image = self.arguments['image_topic']
        folder, slash, _ = image.rpartition('/')
        topics = {
            'image_raw': image,
            'camera_info': self.arguments['camera_info_topic'] or f'{folder}{slash}camera_info',
            'detections': self.arguments['detections_topic'],
            'joint_states': self.arguments['joint_states_topic'],
        } | dict.fromkeys(COMMAND_TOPICS.values(), self.arguments.get('command_topic', ''))
        return [(name, topic) for name, topic in topics.items() if topic not in ('', name)]
