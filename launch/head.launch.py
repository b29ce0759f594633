"""The nodes, for a real camera and head."""

from pathlib import Path

from launch.actions import OpaqueFunction, Shutdown

from gaze_active_sampling.control.drivers import COMMAND_TOPICS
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
    output = Path(launcher.files[-1]).expanduser().absolute()
    before = version(output)

    def go_on(_: LaunchContext) -> list[Action]:
        # A calibration that is stopped exits with 0 too, and must not start the gaze.
        written = version(output) != before
        return launcher.stages() if written else [Shutdown(reason='calibrate was stopped')]

    return [calibrator.node('calibrate', then=[OpaqueFunction(function=go_on)], output=str(output))]


def version(path: Path) -> tuple[int, int] | None:
    """Something that changes when the file is written."""
    return (path.stat().st_ino, path.stat().st_mtime_ns) if path.exists() else None


def generate_launch_description() -> LaunchDescription:
    arguments = declare_arguments(
        driver=('', f'The kind of command: one of {", ".join(COMMAND_TOPICS)}.'),
        command_topic=('', "The topic or action that the head's driver listens to."),
        calibrate=('false', 'First sweep the head to measure it, and write calibration_file.'),
        calibration_file=('', 'Loaded after params_file. calibrate writes ./calibration.yaml.'),
    )
    return LaunchDescription([*arguments, OpaqueFunction(function=start)])
