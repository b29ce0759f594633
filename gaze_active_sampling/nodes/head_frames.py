"""The node that publishes the frames of the demo's and Gazebo's head, so that RViz can show it."""

from __future__ import annotations

from xml.etree import ElementTree

from ament_index_python import get_package_share_path
from geometry_msgs.msg import Quaternion, TransformStamped, Vector3
from nav_msgs.msg import Odometry
from scipy.spatial.transform import Rotation
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from ..errors import InputError
from .support.base import GazeNode
from .support.convert import finite
from .support.inputs import profile
from .support.spinning import spin


class HeadFrames(GazeNode):
    """Publishes resource/head/head.urdf on `robot_description`, and its links and `odom` on tf."""

    def __init__(self) -> None:
        try:
            from tf2_ros import StaticTransformBroadcaster, TransformBroadcaster
        except ImportError:
            raise InputError('tf2_ros is not installed') from None
        super().__init__('head_frames')
        share = get_package_share_path('gaze_active_sampling')
        text = (share / 'resource' / 'head' / 'head.urdf').read_text()
        description = self.create_publisher(String, 'robot_description', profile(1, kept=True))
        description.publish(String(data=text))
        joints = ElementTree.fromstring(text).findall('joint')
        fixed = [joint for joint in joints if joint.get('type') == 'fixed']
        self._moving = {joint.get('name'): joint for joint in joints if joint not in fixed}
        StaticTransformBroadcaster(self).sendTransform([_transform(joint) for joint in fixed])
        self._broadcaster = TransformBroadcaster(self)
        self.listen(JointState, 'joint_states', self._on_joints, 10)
        self.listen(Odometry, 'odom', self._on_odometry, 10)

    def _on_odometry(self, odometry: Odometry) -> None:
        place, turn = odometry.pose.pose.position, odometry.pose.pose.orientation
        base = TransformStamped(header=odometry.header, child_frame_id=odometry.child_frame_id)
        base.transform.translation = Vector3(x=place.x, y=place.y, z=place.z)
        base.transform.rotation = turn
        self._broadcaster.sendTransform(base)

    def _on_joints(self, state: JointState) -> None:
        transforms = [
            _transform(self._moving[name], *finite(name, angle))
            for name, angle in zip(state.name, state.position, strict=False)
            if name in self._moving
        ]
        for transform in transforms:
            transform.header.stamp = state.header.stamp
        self._broadcaster.sendTransform(transforms)


def _transform(joint: ElementTree.Element, angle: float = 0.0) -> TransformStamped:
    def attribute(tag: str, name: str) -> str:
        return next((element.get(name, '') for element in joint.iter(tag)), '')

    def vector(tag: str, name: str) -> list[float]:
        return [float(word) for word in (attribute(tag, name) or '0 0 0').split()]

    turn = Rotation.from_rotvec([angle * part for part in vector('axis', 'xyz')])
    x, y, z, w = (Rotation.from_euler('xyz', vector('origin', 'rpy')) * turn).as_quat().tolist()
    result = TransformStamped(child_frame_id=attribute('child', 'link'))
    result.header.frame_id = attribute('parent', 'link')
    result.transform.rotation = Quaternion(x=x, y=y, z=z, w=w)
    x, y, z = vector('origin', 'xyz')
    result.transform.translation = Vector3(x=x, y=y, z=z)
    return result


def main() -> None:
    """Run the node."""
    spin(HeadFrames())
