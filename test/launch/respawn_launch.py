"""head.launch.py brings back any node that is killed, and the head waits for it."""

import time
import unittest

import numpy as np
from including import description, kill, session
from trajectory_msgs.msg import JointTrajectory

from harness.session import STAGES


def generate_test_description():
    return description('head.launch.py')


class TestRespawn(unittest.TestCase):
    def test_commands_stop_with_each_stage_and_resume_with_it(self, proc_info):
        session.start('virtual_head', image_size=[160, 120], frame_rate=15.0)
        stamps = []
        session.node.create_subscription(
            JointTrajectory, 'joint_trajectory', lambda _: stamps.append(time.monotonic()), 100
        )
        for name in STAGES:
            stamps.clear()
            session.wait(lambda: len(stamps) > 15)
            kill(proc_info, name)
            sent = len(stamps)
            session.wait(lambda sent=sent: len(stamps) > sent + 15, what='commands to resume')
            assert np.diff(stamps).max() > 0.9, f'the head was commanded without {name}'
