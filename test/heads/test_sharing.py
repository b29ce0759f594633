"""Another client's goal on the trajectory controller is left to finish."""

import numpy as np
import pytest

pytest.importorskip('control_msgs')

from action_msgs.msg import GoalStatus
from control_msgs.action import FollowJointTrajectory
from rclpy.action import ActionClient
from rclpy.duration import Duration
from trajectory_msgs.msg import JointTrajectory, JointTrajectoryPoint


def send_goal(session, position, seconds):
    client = ActionClient(session.node, FollowJointTrajectory, 'follow_joint_trajectory')
    session.wait(client.server_is_ready, what='the action server')
    session.meet('virtual_head')
    time = Duration(seconds=seconds).to_msg()
    point = JointTrajectoryPoint(positions=position, time_from_start=time)
    trajectory = JointTrajectory(joint_names=['pan', 'tilt'], points=[point])
    return lambda: client.send_goal_async(FollowJointTrajectory.Goal(trajectory=trajectory))


def result_of(session, future):
    session.wait(future.done, what='the action server')
    return future.result()


@pytest.mark.parametrize('driver', ['joint_trajectory', 'follow_joint_trajectory'])
def test_the_gaze_yields_to_another_clients_goal_and_then_resumes(
    session, bench, still_scene, driver
):
    head = bench(input=still_scene, driver=driver, trajectory_controller=True)
    session.start('pipeline', driver=driver, directed_time=30.0)
    send = send_goal(session, [-0.6, 0.3], 4.0)
    head.turn_to(0.3, 0.0)
    session.spin(1.0)  # at rest nothing is sent, so no command can cross the goal on its way
    since = len(head.truths)
    goal = result_of(session, send())
    result = goal.get_result_async()
    head.wait_for_status("yielding to another client's goal")
    assert result_of(session, result).status == GoalStatus.STATUS_SUCCEEDED
    head.turn_to(0.3, 0.0)
    assert np.abs(head.poses(since) - (-0.6, 0.3)).max(axis=1).min() < 0.02
