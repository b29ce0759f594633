"""head.launch.py with a camera and a head on topics of their own."""

import unittest

import launch_testing
from including import description, kill, session
from std_srvs.srv import SetBool
from trajectory_msgs.msg import JointTrajectory

from gaze_active_sampling import msg

TOPICS = {
    'image_raw': '/cam/rgb',
    'camera_info': '/cam/camera_info',
    'joint_states': '/neck/states',
    'joint_trajectory': '/neck/goal',
}


def generate_test_description():
    limits = session.folder / 'my limits.yaml'
    limits.write_text('/**:\n  ros__parameters:\n    pan_limits: [0, 0.25]\n    preset: paper\n')
    return description(
        'head.launch.py',
        namespace='robot',
        params_file=limits,
        preset='default',
        image_topic=TOPICS['image_raw'],
        image_transport='compressed',
        joint_states_topic=TOPICS['joint_states'],
        command_topic=TOPICS['joint_trajectory'],
        use_sim_time='true',
    )


class TestHead(unittest.TestCase):
    def test_it_drives_the_head_and_keeps_it_disabled_across_a_respawn(self, proc_info):
        remaps = [word for name, topic in TOPICS.items() for word in ('-r', f'{name}:={topic}')]
        session.start('virtual_head', *remaps, image_size=[160, 120], image_transport='compressed')
        commands = session.record(JointTrajectory, TOPICS['joint_trajectory'])
        gazes = session.record(msg.Gaze, '/robot/gaze')
        session.wait(lambda: len(commands) > 90 and gazes)
        pans = [command.points[0].positions[0] for command in commands]
        assert 0 <= min(pans) < max(pans) <= 0.25
        assert gazes[-1].info.fx > 200, 'the camera_info beside the image was not used'

        session.call(SetBool, '/robot/enable', SetBool.Request(data=False))
        kill(proc_info, 'eyeball_controller')
        session.spin(0.2)
        commands.clear()
        gazes.clear()
        session.wait(lambda: len(gazes) > 60)
        assert not commands
        session.call(SetBool, '/robot/enable', SetBool.Request(data=True))
        session.wait(lambda: commands)


@launch_testing.post_shutdown_test()
class TestExit(unittest.TestCase):
    def test_every_node_exits_cleanly(self, proc_info):
        launch_testing.asserts.assertExitCodes(proc_info)
