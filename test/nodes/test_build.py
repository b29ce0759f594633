"""What the build installs, and what the build and the harness must not hide."""

import ast
import re
import signal
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from ament_index_python import get_package_prefix

import gaze_active_sampling

ROOT = Path(__file__).parents[2]
# rosdep's keys where they differ from the module's name. None: it has no key, and package.xml says
# how to install it, or it is needed only for one driver, for training or inside Gazebo's Python.
KEYS = {
    'cv2': 'python3-opencv',
    'PIL': 'python3-pil',
    'rosbags': 'python3-rosbags-pip',
    'tf2_ros': 'tf2_ros_py',
    'unique_identifier_msgs': 'action_msgs',
    **{name: f'python3-{name}' for name in ('matplotlib', 'numpy', 'scipy', 'tqdm', 'yaml')},
    **dict.fromkeys(('av', 'mcap', 'ptz_action_server_msgs', 'torch', 'gz')),
}


def test_the_installed_package_has_our_init_and_not_the_empty_generated_one():
    prefix = Path(get_package_prefix('gaze_active_sampling'))
    (installed,) = prefix.glob('**/*-packages/gaze_active_sampling/__init__.py')
    assert f"__version__ = '{gaze_active_sampling.__version__}'" in installed.read_text()


def test_package_xml_names_everything_that_is_imported():
    imported = set()
    for path in [*ROOT.glob('gaze_active_sampling/**/*.py'), *ROOT.glob('launch/*.py')]:
        for node in ast.walk(ast.parse(path.read_text(encoding='utf-8'))):
            if isinstance(node, ast.Import):
                imported.update(each.name for each in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module)
    tops = {name.partition('.')[0] for name in imported} - set(sys.stdlib_module_names)
    needed = {KEYS.get(name, name) for name in tops} - {None, 'gaze_active_sampling'}
    package = ElementTree.parse(ROOT / 'package.xml').getroot()
    assert not needed - {each.text for each in package if re.fullmatch('(exec_)?depend', each.tag)}


def test_a_field_of_the_wrong_type_aborts_and_that_fails_a_test(session):
    script = (
        'import numpy, resource, rclpy.serialization, gaze_active_sampling.msg as msg\n'
        'resource.setrlimit(resource.RLIMIT_CORE, (0, 0))\n'
        'rclpy.serialization.serialize_message(msg.FrameInfo(clear=numpy.bool_(True)))'
    )
    process = session.run(sys.executable, '-c', script, env={'ROS_PYTHON_CHECK_FIELDS': '0'})
    with pytest.raises(RuntimeError, match='ended with'):
        session.wait(lambda: process.returncode == 0)
    # Humble checks in Python, before the generated C code can.
    assert process.returncode == -signal.SIGABRT or 'AssertionError' in process.output
    session.processes.remove(process)
