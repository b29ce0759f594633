"""demo.launch.py, as five processes and as one."""

import unittest

import launch_testing
from including import description, session

from gaze_active_sampling import msg


@launch_testing.parametrize('single_process', ['false', 'true'])
def generate_test_description(single_process):
    namespace = f'single_{single_process}'
    return description(
        'demo.launch.py', namespace=namespace, single_process=single_process, faces='true'
    )


class TestDemo(unittest.TestCase):
    def test_the_head_turns_to_the_portrait(self, single_process):
        gazes = session.record(msg.Gaze, f'/single_{single_process}/gaze')
        session.wait(lambda: gazes and gazes[-1].mode == msg.Gaze.EYE_CONTACT, 120)
        session.wait(lambda: abs(gazes[-1].info.pan) > 0.5)


@launch_testing.post_shutdown_test()
class TestExit(unittest.TestCase):
    def test_every_node_exits_cleanly(self, proc_info):
        launch_testing.asserts.assertExitCodes(proc_info)
