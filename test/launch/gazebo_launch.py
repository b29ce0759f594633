"""gazebo.launch.py in a namespace, on conda-forge's Gazebo or else on the one that ROS has."""

import os
import unittest

import numpy as np
from ament_index_python import get_packages_with_prefixes
from including import description, session
from launch_testing.actions import ReadyToTest
from launch_testing.util import KeepAliveProc
from sensor_msgs.msg import JointState

from gaze_active_sampling import msg
from launch import LaunchDescription

HAVE_GAZEBO = 'GAZE_GAZEBO_PREFIX' in os.environ or 'ros_gz_bridge' in get_packages_with_prefixes()


def generate_test_description():
    if not HAVE_GAZEBO:
        return LaunchDescription([KeepAliveProc(), ReadyToTest()])
    return description('gazebo.launch.py', namespace='sim')


class TestGazebo(unittest.TestCase):
    @unittest.skipUnless(HAVE_GAZEBO, 'needs ros_gz_bridge or GAZE_GAZEBO_PREFIX')
    def test_the_head_turns_and_pursues_a_figure(self):
        gazes = session.record(msg.Gaze, '/sim/gaze')
        joints = session.record(JointState, '/sim/joint_states')
        session.wait(lambda: sum(gaze.mode == 'pursuing' for gaze in gazes) > 25, 180, 'pursuit')
        assert np.abs([state.position[0] for state in joints]).max() > 0.4
