"""A recording through the nodes. It ends with the recording, and never commands a head."""

from launch.actions import OpaqueFunction

from gaze_active_sampling.nodes.support.launching import Launcher, declare_arguments
from launch import Action, LaunchContext, LaunchDescription


def start(context: LaunchContext) -> list[Action]:
    """In lock step nothing is respawned, since the result would no longer be exact."""
    launcher = Launcher(context)
    lockstep, arguments = launcher.flag('lockstep'), launcher.arguments
    launcher.values |= {'drive': False, 'lockstep': lockstep}
    # A parameter file that names the controller outranks these values, so there is a second lock.
    arguments['command_topic'] = 'replay/never_sent'
    own = {name: arguments[name] for name in ('input', 'topic') if arguments[name]}
    own |= {name: float(arguments[name]) for name in ('fps', 'rate') if arguments[name]}
    player = launcher.node('player', loop=launcher.flag('loop'), **own)
    return [*launcher.stages(respawn=not lockstep), player]


def generate_launch_description() -> LaunchDescription:
    arguments = declare_arguments(
        input=('', 'A video, a folder of images or a bag.'),
        topic=('', 'The image topic of a bag that has several.'),
        fps=('', 'The frame rate of a folder of images.'),
        lockstep=('false', 'Play as fast as the nodes go, and lose no frame.'),
        loop=('false', 'Start again at the end.'),
        rate=('', 'Speed over real time, unless in lock step.'),
        # Under the usual names, a live head's nodes would take the recording for their own input.
        image_topic=('replay/image_raw', 'Where the frames are played.'),
        joint_states_topic=('replay/joint_states', 'Where the recorded joints are played.'),
    )
    return LaunchDescription([*arguments, OpaqueFunction(function=start)])
