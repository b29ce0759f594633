"""The files that other programs read: ros_gz_bridge, Gazebo and RViz."""

import json
import math
from xml.etree import ElementTree

import pytest
import yaml

from gaze_active_sampling.settings import Settings
from gaze_active_sampling.sim.gazebo import aim_errors, share_on_target

# From ros_gz_bridge: the keys of bridge_config.cpp, and the pairs of mappings.py.
BRIDGE_KEYS = {'ros_topic_name', 'gz_topic_name', 'ros_type_name', 'gz_type_name', 'direction'}
BRIDGED = {
    'sensor_msgs/msg/Image': 'gz.msgs.Image',
    'sensor_msgs/msg/CameraInfo': 'gz.msgs.CameraInfo',
    'sensor_msgs/msg/JointState': 'gz.msgs.Model',
    'nav_msgs/msg/Odometry': 'gz.msgs.Odometry',
    'rosgraph_msgs/msg/Clock': 'gz.msgs.Clock',
    'std_msgs/msg/Float64': 'gz.msgs.Double',
}


def test_the_bridge_file_is_one_that_ros_gz_accepts_and_covers_the_head(root):
    entries = yaml.safe_load((root / 'config' / 'gazebo_bridge.yaml').read_text())
    for entry in entries:
        assert set(entry) == BRIDGE_KEYS
        assert BRIDGED[entry['ros_type_name']] == entry['gz_type_name']
        is_command = entry['ros_topic_name'].startswith('joint_commands/')
        assert entry['direction'] == ('ROS_TO_GZ' if is_command else 'GZ_TO_ROS')
    models = [ElementTree.parse(path) for path in (root / 'resource' / 'head').glob('*.sdf')]
    elements = [element for model in models for element in model.iter()]
    topics = {f'/{element.text}' for element in elements if element.tag.endswith('topic')}
    assert {entry['gz_topic_name'] for entry in entries} == topics | {'/clock'}


def test_gazebos_config_stays_inside_the_urdfs_limits(root):
    file = yaml.safe_load((root / 'config' / 'drivers' / 'gazebo.yaml').read_text())
    values = file['/**']['ros__parameters']
    urdf = ElementTree.parse(root / 'resource' / 'head' / 'head.urdf')
    for axis, name in zip(('pan', 'tilt'), values['joint_names'], strict=True):
        limit = urdf.find(f"joint[@name='{name}']/limit").attrib
        low, high = values[f'{axis}_limits']
        assert float(limit['lower']) < low < high < float(limit['upper'])
        assert values['max_speed'] < float(limit['velocity'])


def test_driver_configs_name_only_known_parameters(root):
    files = list((root / 'config' / 'drivers').glob('*.yaml'))
    assert len(files) == 7
    for file in files:
        names = set(yaml.safe_load(file.read_text())['/**']['ros__parameters'])
        assert names - {'driver', 'base_frame'} <= set(Settings.load().values())


def test_the_rviz_layout_shows_the_overlay_and_the_marker(root):
    layout = yaml.safe_load((root / 'resource' / 'rviz' / 'gaze.rviz').read_text())
    displays = layout['Visualization Manager']['Displays']
    shown = {item['Class']: item['Topic']['Value'] for item in displays if 'Topic' in item}
    assert shown == {
        'rviz_default_plugins/Image': 'overlay',
        'rviz_default_plugins/Marker': 'gaze_marker',
    }


def poses(second, pan):
    """A head 1 m up, and a figure whose model is turned so that it stands at (4, 4, 1)."""

    def turned(yaw):
        return {'z': math.sin(yaw / 2), 'w': math.cos(yaw / 2)}

    entities = [
        (1, 'head', {'z': 1}, turned(0)),
        (3, 'figure_left', {'x': 4, 'y': 1}, turned(math.pi / 2)),
        (2, 'camera_link', {}, turned(pan)),
        (4, 'body', {'x': 3, 'z': 1}, turned(0)),
    ]
    keys = 'id', 'name', 'position', 'orientation'
    pose = [dict(zip(keys, entity, strict=True)) for entity in entities]
    return json.dumps({'header': {'stamp': {'sec': str(second)}}, 'pose': pose})


def test_aim_is_the_angle_to_the_figure_and_its_share_is_by_time():
    errors = aim_errors([poses(0, 0), poses(1, 0.5), poses(4, 0.8)])
    assert errors[:, 1] == pytest.approx([math.pi / 4, math.pi / 4 - 0.5, 0.8 - math.pi / 4])
    assert share_on_target(errors) == pytest.approx(0.75)
