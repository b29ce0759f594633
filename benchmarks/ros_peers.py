"""Empty rclpy nodes to compare with: `python -m benchmarks.ros_peers 0|1|2|3|service KIND`.

KIND is the namespace, and says how they run: `events` as our nodes do, `default` on `rclpy.spin`.
"""

from __future__ import annotations

import sys
from contextlib import suppress

import rclpy
from gaze_active_sampling.srv import FindEyes
from rclpy.executors import ExternalShutdownException
from sensor_msgs.msg import Image
from std_msgs.msg import Header
from trajectory_msgs.msg import JointTrajectory

from gaze_active_sampling.nodes.support.spinning import spin

# The first relay drops the pixels, so that only the first hop is large, as in our nodes.
_HOPS = (
    (Image, 'image_raw', lambda image: image.header),
    (Header, 'first', lambda header: header),
    (Header, 'second', lambda header: header),
    (Header, 'third', lambda header: JointTrajectory(header=header)),
    (JointTrajectory, 'joint_trajectory', None),
)


def main() -> None:
    """Run one relay, or the service."""
    rclpy.init()
    role, executor = sys.argv[1:]
    node = rclpy.create_node(f'empty_{role}', namespace=executor)
    if role == 'service':
        node.create_service(FindEyes, 'find_eyes', lambda request, response: response)
    else:
        (kind, topic, convert), (next_kind, next_topic, _) = _HOPS[int(role) : int(role) + 2]
        publisher = node.create_publisher(next_kind, next_topic, 10)
        node.create_subscription(kind, topic, lambda m: publisher.publish(convert(m)), 10)
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        if executor == 'events':
            spin(node)
        else:
            rclpy.spin(node)


if __name__ == '__main__':
    main()
