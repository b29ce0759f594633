"""Parameters of the real executables."""

import os

import pytest
import yaml
from rcl_interfaces.srv import DescribeParameters, GetParameters, SetParameters
from rclpy.parameter import Parameter, parameter_value_to_python
from rig import Camera

from gaze_active_sampling import msg
from gaze_active_sampling.nodes.support.catalogue import GROUPS, STAGES
from gaze_active_sampling.settings import Settings


def get(session, node, *names):
    request = GetParameters.Request(names=names)
    values = session.call(GetParameters, f'{node}/get_parameters', request).values
    return [parameter_value_to_python(value) for value in values]


def change(session, node, name, value):
    request = SetParameters.Request(parameters=[Parameter(name, value=value).to_parameter_msg()])
    return session.call(SetParameters, f'{node}/set_parameters', request).results[0]


def test_each_node_describes_the_parameters_that_the_reference_lists(session, tmp_path):
    session.start('pipeline')
    session.start('virtual_head', frame_rate=1)
    assert set(Settings.groups().values()) <= set(GROUPS)
    for node in (*STAGES, 'eye_search', 'virtual_head'):
        groups = [group for group, (_, nodes) in GROUPS.items() if node in nodes]
        specs = {name: spec for group in groups for name, spec in group.specs().items()}
        request = DescribeParameters.Request(names=list(specs))
        found = session.call(DescribeParameters, f'{node}/describe_parameters', request).descriptors
        for spec, descriptor in zip(specs.values(), found, strict=True):
            assert descriptor.description.startswith(spec.description)
            spans = [*descriptor.floating_point_range, *descriptor.integer_range]
            if spec.limits and not spec.choices and not isinstance(spec.default, tuple):
                assert [(span.from_value, span.to_value) for span in spans] == [spec.limits]


def test_whole_numbers_are_accepted_for_fractions_also_in_lists(session, tmp_path):
    file = tmp_path / 'my head.yaml'
    file.write_text(
        '/**:\n  ros__parameters:\n    max_speed: 1\n'
        '    pan_limits: [-1, 0.5]\n    joint_offsets: [0, 1]\n'
    )
    session.start('eyeball_controller', '--params-file', str(file), '-p', 'tilt_limits:=[0, 0.25]')
    values = get(
        session, 'eyeball_controller', 'max_speed', 'pan_limits', 'joint_offsets', 'tilt_limits'
    )
    assert repr(values) == '[1.0, [-1.0, 0.5], [0.0, 1.0], [0.0, 0.25]]'


def test_the_shipped_file_leaves_the_preset_in_charge(session, request):
    file = request.config.rootpath / 'config' / 'head.yaml'
    assert yaml.safe_load(file.read_text()) == {'/**': {'ros__parameters': {'preset': 'default'}}}
    session.start('surprise', '--params-file', str(file), preset='paper')
    paper = Settings.load('paper').surprise
    values = get(session, 'surprise', *paper.specs())
    assert type(paper)(*values) == paper != Settings.load().surprise


def test_the_shipped_file_works_with_every_line_uncommented(session, request, tmp_path):
    file = tmp_path / 'all.yaml'
    shipped = (request.config.rootpath / 'config' / 'head.yaml').read_text()
    file.write_text(shipped.replace('    # ', '    '))
    node = session.start('pipeline', '--params-file', str(file))
    Camera(session).connect()
    assert 'ignored' not in node.output


@pytest.mark.parametrize(
    ('executable', 'arguments', 'words'),
    [
        ('surprise', ['-p', 'preset:=fast'], "unknown preset 'fast'"),
        ('eyeball_controller', ['-p', 'max_speed:=-1.0'], 'max_speed must be from'),
        ('eyeball_controller', ['-p', 'pan_limits:=[1.0, -1.0]'], 'pan_limits must be [min, max]'),
        ('regime_selector', ['-p', 'seed:=soon'], 'seed must be a whole number'),
        ('regime_selector', ['--params-file', 'nowhere.yaml'], 'nowhere.yaml'),
        ('regime_selector', ['--params-file', os.devnull], 'is empty'),
        ('eye_search', ['-p', 'eye_model:=nowhere.npz'], 'nowhere.npz'),
        ('player', ['-p', 'input:=nowhere.mp4'], 'nowhere.mp4'),
        ('player', [], 'input must name'),
    ],
)
def test_bad_settings_give_one_line_that_names_the_cause(session, executable, arguments, words):
    process = session.start(executable, *arguments)
    assert process.wait(60) == 2
    (line,) = process.output.splitlines()
    assert words in line


def test_a_mistyped_name_is_pointed_out(session):
    process = session.start('eyeball_controller', max_sped=0.1, wheel_radius=0.1)
    get(session, 'eyeball_controller', 'max_speed')
    assert "'max_sped' is ignored: did you mean max_speed?" in process.output
    assert 'wheel_radius' not in process.output


def test_a_stages_own_parameters_change_while_shared_ones_are_read_only(session):
    session.start('pipeline')
    saliences, camera = session.record(msg.Salience, 'salience'), Camera(session).connect()
    assert change(session, 'surprise', 'interest_points', 7).successful
    camera.play_until(lambda: saliences and len(saliences[-1].points) == 14)
    assert change(session, 'regime_selector', 'regime_memory', 2).successful
    refusal = change(session, 'regime_selector', 'regime_memory', 'long')
    assert 'regime_memory must be a number' in refusal.reason
    assert not change(session, 'eyeball_controller', 'max_speed', 9.0).successful
    assert not change(session, 'surprise', 'seed', 1).successful
    assert get(session, 'eyeball_controller', 'max_speed') == [1.5]
