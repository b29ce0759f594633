"""The nodes and the virtual head. Their topics stay on this machine."""

from launch.actions import OpaqueFunction

from gaze_active_sampling.nodes.support.launching import Launcher, declare_arguments, stay_local
from launch import Action, LaunchContext, LaunchDescription


def start(context: LaunchContext) -> list[Action]:
    """The launch ends with the virtual head."""
    launcher = Launcher(context)
    launcher.values['driver'] = 'joint_trajectory'
    path, duration = launcher.arguments['input'], float(launcher.arguments['duration'])
    scene = {'input': path} if path else {}
    return [*launcher.stages(), launcher.node('virtual_head', duration=duration, **scene)]


def generate_launch_description() -> LaunchDescription:
    arguments = declare_arguments(
        input=('', 'A recording or a picture to look into; by default a generated scene.'),
        duration=('0', 'Seconds after which the demo ends; 0 for never.'),
        command_topic=('', 'Where the commands for the virtual head travel.'),
    )
    return LaunchDescription([*arguments, stay_local(), OpaqueFunction(function=start)])
