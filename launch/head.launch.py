"""The nodes, for a real camera and head."""

from pathlib import Path

from launch.actions import OpaqueFunction

from gaze_active_sampling.nodes.support.launching import Launcher, declare_arguments
from launch import Action, LaunchContext, LaunchDescription


def start(context: LaunchContext) -> list[Action]:
    """The nodes; with `calibrate`, only after a calibration that succeeded."""
    launcher, calibrator = Launcher(context), Launcher(context)
    calibrate, file = launcher.flag('calibrate'), launcher.arguments['calibration_file']
    if calibrate or file:
        launcher.files.append(file or 'calibration.yaml')
    if not calibrate:
        return launcher.stages()
    output = str(Path(launcher.files[-1]).expanduser().absolute())
    return [calibrator.node('calibrate', then=launcher.stages(), output=output)]


def generate_launch_description() -> LaunchDescription:
    arguments = declare_arguments(
        driver=('', 'joint_trajectory, float64_multi_array, joint_state or float64.'),
        command_topic=('', "The topic that the head's driver listens to."),
        calibrate=('false', 'First sweep the head to measure it, and write calibration_file.'),
        calibration_file=('', 'Loaded after params_file. calibrate writes ./calibration.yaml.'),
    )
    return LaunchDescription([*arguments, OpaqueFunction(function=start)])
