"""Parameters of the real executables."""

import os
import signal

import pytest
import yaml
from rcl_interfaces.srv import DescribeParameters
from rig import Camera

from gaze_active_sampling import msg
from gaze_active_sampling.nodes.support.catalogue import GROUPS, STAGES
from gaze_active_sampling.settings import Settings
from harness.robot import Robot, get_parameter, set_parameter, towards


def get(session, node, *names):
    return [get_parameter(session, node, name) for name in names]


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


def test_a_change_takes_effect_and_a_refused_one_changes_nothing(session):
    robot = Robot(session, directed_time=60)
    saliences = session.record(msg.Salience, 'salience')
    assert set_parameter(session, 'surprise', 'interest_points', 7).successful
    session.wait(lambda: saliences and len(saliences[-1].points) == 14)

    robot.send('look_at', towards(0.9, 0))
    # As `ros2 param set` sends a list of a whole number and a fraction.
    assert set_parameter(session, 'eyeball_controller', 'pan_limits', '[-1, 0.5]').successful
    assert set_parameter(session, 'eyeball_controller', 'max_speed', 1).successful
    assert set_parameter(session, 'eyeball_controller', 'ignore_zones', [0, 1, 0, 1]).successful
    assert set_parameter(session, 'eyeball_controller', 'ignore_zones', []).successful
    for node, name, value, words in (
        ('regime_selector', 'regime_memory', 'long', 'regime_memory must be a number'),
        ('eyeball_controller', 'pan_limits', [0.5, -0.5], 'must be [min, max]'),
        ('eyeball_controller', 'pan_limits', '[0, ', 'must be a list'),
        ('eyeball_controller', 'ignore_zones', [0.1, 0.2, 0.3], 'ignore_zones'),
        ('eyeball_controller', 'max_speed', None, 'max_speed must be a number'),
        ('eyeball_controller', 'driver', 'velocity', 'driver'),
        ('surprise', 'seed', 1, 'seed'),
        ('surprise', 'preset', 'fast', 'preset must be one of'),
        ('eye_search', 'eye_model', 'nowhere.npz', 'nowhere.npz'),
    ):
        before = get_parameter(session, node, name)
        refusal = set_parameter(session, node, name, value)
        assert not refusal.successful
        assert words in refusal.reason
        assert get_parameter(session, node, name) == before
    values = get(session, 'eyeball_controller', 'pan_limits', 'max_speed', 'ignore_zones')
    assert repr(values) == '[[-1.0, 0.5], 1.0, []]'
    robot.rests_at((0.5, 0))


def test_a_preset_reaches_every_stage_spares_chosen_values_and_outlasts_a_restart(session):
    nodes, paper = session.start_stages(interest_points=9), Settings.load('paper').values()
    assert set_parameter(session, 'eyeball_controller', 'max_speed', 0.25).successful
    assert set_parameter(session, 'regime_selector', 'preset', 'paper').successful
    nodes['eyeball_controller'].stop(signal.SIGKILL)
    session.start('eyeball_controller', '-r', '__node:=again')
    expected = paper | {'interest_points': 9, 'max_speed': 0.25, 'preset': 'paper'}
    for stage in STAGES:
        node = 'again' if stage == 'eyeball_controller' else stage
        session.wait(lambda node=node: get_parameter(session, node, 'preset') == 'paper')
        groups = [group for group, (_, readers) in GROUPS.items() if stage in readers]
        for name in {name for group in groups for name in group.specs()} & set(expected):
            value = get_parameter(session, node, name)
            assert (tuple(value) if isinstance(value, list) else value) == expected[name], name
    Camera(session).connect()


def test_use_sim_time_can_be_switched_while_running(session):
    session.start('pipeline')
    camera = Camera(session).connect()
    for value in True, False, True:
        assert set_parameter(session, 'surprise', 'use_sim_time', value).successful
        camera.ask()
    session.wait(lambda: session.node.count_subscribers('/clock') == 0)


def test_faces_is_fixed_in_lock_step(session):
    session.start('surprise', lockstep=True)
    assert 'in lock step' in set_parameter(session, 'surprise', 'faces', True).reason
