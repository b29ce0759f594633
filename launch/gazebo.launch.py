"""The nodes and a head in Gazebo, in a ROS domain of their own on this computer."""

import os
from pathlib import Path

from ament_index_python import get_package_share_path, get_packages_with_prefixes
from launch.actions import ExecuteProcess, OpaqueFunction, SetEnvironmentVariable, Shutdown
from launch_ros.actions import Node

from gaze_active_sampling.nodes.support.launching import (
    SIMULATION_ARGUMENTS,
    Launcher,
    declare_arguments,
)
from gaze_active_sampling.sim.gazebo import WORLDS, Gazebo
from launch import Action, LaunchContext, LaunchDescription


def start(context: LaunchContext) -> list[Action]:
    """Gazebo, whose end is the launch's; the bridge or the relay; and the stages."""
    share = get_package_share_path('gaze_active_sampling')
    launcher = Launcher(context)
    simulation = launcher.simulate()
    launcher.files.insert(0, str(share / 'config' / 'drivers' / 'gazebo.yaml'))
    prefix, namespace = launcher.arguments['gazebo_prefix'], launcher.arguments['namespace']
    gazebo = Gazebo(
        share / 'resource',
        Path(prefix).expanduser() if prefix else None,
        launcher.arguments['world'],
    )
    environment = {'GZ_IP': os.environ.get('GZ_IP', '127.0.0.1')}
    if namespace:
        # Gazebo's topics have no namespace, so two worlds need a partition each.
        environment['GZ_PARTITION'] = namespace.strip('/').replace('/', '_')

    if prefix:
        bridge = launcher.node('gazebo_relay', respawn=True, gazebo_prefix=str(gazebo.prefix))
    elif 'ros_gz_bridge' in get_packages_with_prefixes():
        bridge = Node(
            package='ros_gz_bridge',
            executable='parameter_bridge',
            namespace=namespace or None,
            parameters=[{'config_file': str(share / 'config' / 'gazebo_bridge.yaml')}],
            remappings=launcher.remappings(),
            additional_env=launcher.environment,
            respawn=True,
        )
    else:
        raise RuntimeError(
            'install ros_gz_bridge, or set gazebo_prefix to what scripts/setup_gazebo.sh prints'
        )
    commands = [[*gazebo.server(), '-r']] + [gazebo.window()] * launcher.flag('gui')
    simulator = [
        ExecuteProcess(
            cmd=command,
            additional_env=gazebo.environment(),
            output='screen',
            sigterm_timeout='2',  # the window may outlast both signals, and has nothing to save
            sigkill_timeout='1',
            on_exit=Shutdown(reason='Gazebo has ended'),
        )
        for command in commands
    ]
    variables = [SetEnvironmentVariable(name, value) for name, value in environment.items()]
    return [*simulation, *variables, *simulator, bridge, *launcher.stages()]


def generate_launch_description() -> LaunchDescription:
    arguments = declare_arguments(
        **SIMULATION_ARGUMENTS,
        world=(WORLDS[0], f'One of {", ".join(WORLDS)}. In the halls the head rides on a rover.'),
        gui=('false', "true opens Gazebo's window."),
        gazebo_prefix=(
            os.environ.get('GAZE_GAZEBO_PREFIX', ''),
            "A conda environment with Gazebo, reached through gazebo_relay. By default ROS's "
            'own Gazebo and ros_gz_bridge.',
        ),
    )
    return LaunchDescription([*arguments, OpaqueFunction(function=start)])
