"""The `calibrate` executable, and the nodes on the file that it writes."""

import cv2
import numpy as np
import pytest
import yaml

EARLIER = '# an earlier calibration\n'


@pytest.fixture
def file(tmp_path):
    path = tmp_path / 'my head.yaml'
    path.write_text(EARLIER)
    return path


def finished(session, process):
    session.wait(lambda: process.poll() is not None, 180, 'calibrate to end')
    assert 'Traceback' not in process.output
    return process.returncode


def test_the_nodes_steer_a_miswired_head_with_what_it_wrote(session, bench, file, still_scene):
    truth = {'motor_signs': [-1, 1], 'picture_age': 0.1, 'lens_fov': 0.8, 'mount_roll': 0.2}
    head = bench(input=still_scene, calibrated=False, **truth)
    calibrate = session.start('calibrate', output=file)
    assert finished(session, calibrate) == 0, calibrate.output
    found = yaml.safe_load(file.read_text())['/**']['ros__parameters']
    assert found['joint_signs'] == [-1, 1]
    assert found['horizontal_fov'] == pytest.approx(0.8, rel=0.03)
    assert found['picture_delay'] == pytest.approx(0.1, abs=1 / 30)
    assert found['camera_roll'] == pytest.approx(0.2, abs=0.02)
    assert np.abs(head.poses()).max() < 0.11

    pipeline = session.start('pipeline', '--params-file', str(file))
    head.turn_to(0.3, 0.1)
    assert 'ERROR' not in pipeline.output


def test_a_blank_wall_moves_nothing_and_writes_nothing(session, bench, file, tmp_path):
    cv2.imwrite(str(tmp_path / 'wall.png'), np.full((480, 640), 128, np.uint8))
    head = bench(input=tmp_path / 'wall.png')
    calibrate = session.start('calibrate', output=file)
    assert finished(session, calibrate) == 2
    assert 'too little texture' in calibrate.output
    assert not head.poses().any()
    assert file.read_text() == EARLIER


def test_an_interrupted_run_leaves_the_earlier_file(session, bench, file, still_scene):
    head = bench(input=still_scene)
    calibrate = session.start('calibrate', output=file)
    session.wait(lambda: (np.abs(head.poses()) > 0.05).any(), what='the sweep')
    assert calibrate.stop() == 0
    assert 'Nothing was written' in calibrate.output
    assert file.read_text() == EARLIER


def test_it_leaves_a_head_alone_that_the_nodes_are_steering(session, file):
    session.start('eyeball_controller')
    calibrate = session.start('calibrate', output=file)
    assert finished(session, calibrate) == 2
    assert 'stop them first' in calibrate.output


def test_a_file_from_a_newer_version_stops_the_nodes(session, file):
    file.write_text('/**:\n  ros__parameters:\n    calibration_version: 2\n')
    pipeline = session.start('pipeline', '--params-file', str(file))
    assert finished(session, pipeline) == 2
    assert 'calibration_version 2 is newer' in pipeline.output


def test_stopping_it_stops_a_head_that_takes_velocities(session, bench, file, still_scene):
    head = bench(input=still_scene, driver='velocity')
    calibrate = session.start('calibrate', output=file, driver='velocity')
    session.wait(lambda: (np.abs(head.poses()) > 0.03).any(), what='the sweep')
    assert calibrate.stop() == 0
    head.check_holds(15)
