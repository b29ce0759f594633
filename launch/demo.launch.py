"""The nodes and the virtual head, in a ROS domain of their own on this computer."""

from launch.actions import OpaqueFunction

from gaze_active_sampling.nodes.support.launching import (
    SIMULATION_ARGUMENTS,
    Launcher,
    declare_arguments,
)
from launch import Action, LaunchContext, LaunchDescription


def start(context: LaunchContext) -> list[Action]:
    """The launch ends with the virtual head."""
    launcher = Launcher(context)
    simulation = launcher.simulate()
    path, duration = launcher.arguments['input'], float(launcher.arguments['duration'])
    head = launcher.node('virtual_head', duration=duration, **{'input': path} if path else {})
    return [*simulation, *launcher.stages(), head]


def generate_launch_description() -> LaunchDescription:
    arguments = declare_arguments(
        **SIMULATION_ARGUMENTS,
        input=('', 'A recording or a picture to look into; by default a generated scene.'),
        duration=('0', 'Seconds after which the demo ends; 0 for never.'),
        driver=('', 'The kind of command that the virtual head takes.'),
        command_topic=('', 'Where the commands for the virtual head travel.'),
    )
    return LaunchDescription([*arguments, OpaqueFunction(function=start)])
