"""head.launch.py with calibrate:=true measures a reversed head, and then drives it."""

import unittest

import launch_testing
import yaml
from including import description, session

from gaze_active_sampling import msg

FILE = session.folder / 'my head.yaml'


def generate_test_description():
    return description('head.launch.py', calibrate='true', calibration_file=FILE)


class TestCalibrate(unittest.TestCase):
    def test_the_nodes_start_on_the_new_file(self):
        session.start('virtual_head', image_size=[320, 240], frame_rate=15.0, motor_signs=[1, -1])
        gazes = session.record(msg.Gaze, 'gaze')
        session.wait(lambda: gazes, 180, 'the nodes to start')
        values = yaml.safe_load(FILE.read_text())['/**']['ros__parameters']
        assert values['joint_signs'] == [1, -1]
        # Without the file, the reversed axis would have stopped the head within these 10 s.
        session.wait(lambda: len(gazes) > 150)
        assert any(gaze.commanded for gaze in gazes[-15:])


@launch_testing.post_shutdown_test()
class TestExit(unittest.TestCase):
    def test_every_node_exits_cleanly(self, proc_info):
        launch_testing.asserts.assertExitCodes(proc_info)
