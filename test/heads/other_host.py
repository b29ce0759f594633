"""What test_several_heads.py runs on its hosts: `watch`, or `camera` with ROS arguments."""

import sys
import time

import rclpy

from gaze_active_sampling import msg
from gaze_active_sampling.nodes.main import main


def camera():
    """The virtual head on a computer whose date is three hours behind."""
    # Linux gives a namespace its own steady clock, but not its own date.
    date = time.time_ns
    time.time_ns = lambda: date() - 3 * 3600 * 10**9
    sys.exit(main('virtual_head'))


def watch():
    """Print, for each frame, its age by this host's date and whether the head is on the walker."""

    def report(truth):
        on_target = truth.phase == 'one event' and truth.error < 0.07
        print('frame', time.time() - truth.header.stamp.sec, int(on_target), flush=True)

    rclpy.init()
    node = rclpy.create_node('watch')
    node.create_subscription(msg.GroundTruth, 'ground_truth', report, 100)
    rclpy.spin(node)


if __name__ == '__main__':
    {'camera': camera, 'watch': watch}[sys.argv[1]]()
