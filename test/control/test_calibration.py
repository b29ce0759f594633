"""Calibration against the virtual head, whose true values are known."""

import math
from dataclasses import replace

import numpy as np
import pytest
import yaml

from gaze_active_sampling.control.calibration import Calibration, Measurement
from gaze_active_sampling.errors import InputError
from gaze_active_sampling.settings import Settings
from gaze_active_sampling.signals import SECOND, Frame
from gaze_active_sampling.sim.scenes import open_scene
from gaze_active_sampling.sim.virtual_head import VirtualHead, VirtualHeadParameters

ROUGH = {
    'picture_age': 0.15,
    'drop_share': 0.1,
    'encoder_step': math.radians(0.4),
    'encoder_period': 0.1,
    'backlash': math.radians(1),
    'motor_strength': 0.5,
    'motor_lag': 0.1,
    'exposure_time': 0.02,
    'sensor_noise': 4,
    'exposure_change': 0.3,
    'flicker': 0.1,
}


class Rig:
    """A calibration wired to a virtual head. `spoil` may change each frame on its way."""

    def __init__(self, given=None, scene=None, spoil=None, seed=0, **truth):
        self.settings = Settings.load(values=given)
        self.truth = VirtualHeadParameters(
            **{'image_size': (320, 240), 'calibrated': False, 'frame_rate': 20, **truth}
        )
        self.head = VirtualHead(open_scene(scene, seed), self.truth, self.settings.limits, seed)
        if scene is None:  # the walker and the crowd, but not the visitor, who fills a narrow view
            self.head.scene.duration = 24.0
        self.spoil = spoil or (lambda frame: frame)
        self.commands = []

    def calibrate(self):
        head, settings, reported = self.head, self.settings, -SECOND
        calibration = Calibration(settings.camera, settings.joints, settings.limits)
        for stamp in range(0, 200 * SECOND, head.period):
            head.advance(stamp)
            if stamp - reported >= (self.truth.encoder_period - 0.001) * SECOND:
                reported = stamp
                calibration.observe_joints(stamp, settings.joints.to_angles(head.joints()))
            if (image := head.picture()) is None:
                continue
            if command := calibration.step(
                self.spoil(Frame(image, stamp, None, head.camera)), stamp
            ):
                head.obey(command)
                self.commands.append((stamp / SECOND, command))
            if calibration.result:
                return calibration.result
        pytest.fail('the calibration did not end')

    def check(self):
        found, truth = self.calibrate(), self.truth
        print(f'fov {found.horizontal_fov / truth.lens_fov - 1:+.1%}', end=', ')
        print(f'delay {1e3 * (found.picture_delay - truth.picture_age):+.0f} ms')
        assert found.joint_signs == truth.motor_signs
        assert found.horizontal_fov == pytest.approx(truth.lens_fov, rel=0.03)
        assert found.picture_delay == pytest.approx(truth.picture_age, abs=1 / 30)
        assert abs(math.remainder(found.camera_roll - truth.mount_roll, math.tau)) < 0.03


@pytest.mark.parametrize(
    'case',
    [
        pytest.param({}, id='perfect'),
        pytest.param(ROUGH, id='rough'),
        pytest.param({**ROUGH, 'calibrated': True, 'lens_distortion': -0.2}, id='distorted'),
        pytest.param({'motor_signs': (-1, 1), 'lens_fov': 1.2}, id='pan reversed, wide'),
        pytest.param({'motor_signs': (1, -1), 'lens_fov': 0.3}, id='tilt reversed, narrow'),
        pytest.param({'given': {'joint_signs': (-1, -1)}}, id='wrong signs given'),
        pytest.param({'mount_roll': 0.3, 'start_pose': (0.2, 0.3)}, id='rolled, looking down'),
        pytest.param(
            {'mount_roll': 3.1, 'motor_signs': (1, -1), 'given': {'camera_roll': math.pi}},
            id='upside down',
        ),
        pytest.param({'trajectory_controller': True, 'motor_lag': 0.1, 'sag': 0.02}, id='sagging'),
        pytest.param({'given': {'driver': 'velocity'}, 'velocity_gain': 1.2}, id='velocities'),
        pytest.param({'given': {'driver': 'follow_joint_trajectory'}}, id='an action'),
        pytest.param({'given': {'tilt_limits': (0, 0)}, 'motor_signs': (-1, 1)}, id='pan only'),
    ],
)
def test_finds_the_true_values(case):
    Rig(**case).check()


@pytest.mark.parametrize('clip', ['pets2009/s2l1', 'cdnet/fall'])
def test_finds_them_in_real_footage_with_movers(shared_data, clip):
    Rig(scene=shared_data / 'clips' / f'{clip}.mp4', **ROUGH).check()


def test_an_undeclared_upside_down_camera_gives_the_signs_that_steer_it():
    found = Rig(mount_roll=math.pi).calibrate()
    assert found.joint_signs == (-1, -1)
    assert abs(found.camera_roll) < 0.03


def test_moves_are_small_slow_and_within_the_limits():
    given = {'pan_limits': (-0.3, 0.1), 'tilt_limits': (0.05, 0.2), 'max_speed': 0.3}
    rig = Rig(given, start_pose=(0.2, 0.06))  # pan starts outside
    rig.check()
    times = np.array([time for time, _ in rig.commands])
    positions = np.array([command.position for _, command in rig.commands])
    setpoints = np.array([command.setpoint for _, command in rig.commands])
    assert (positions >= (-0.1 - 1e-9, 0.05)).all()
    assert (positions <= (0.1, 0.2)).all()
    assert np.abs(np.diff(setpoints, axis=0) / np.diff(times)[:, None]).max() <= 0.3


def test_a_wrong_reading_moves_nothing_and_spoils_nothing():
    rig = Rig({'driver': 'float64'})
    true = rig.head.joints
    rig.head.joints = lambda: (2.9, -1.0) if len(rig.commands) % 50 == 49 else true()
    rig.check()
    assert max(np.abs(command.setpoint).max() for _, command in rig.commands) < 0.11


@pytest.mark.parametrize('noise', [0, 6])
def test_a_blank_wall_is_refused_before_anything_moves(noise):
    random = np.random.default_rng(0)

    def blank(frame):
        return replace(frame, image=random.normal(120, noise, (240, 320)).astype(np.uint8))

    rig = Rig(spoil=blank)
    with pytest.raises(InputError, match='too little texture'):
        rig.calibrate()
    assert not rig.commands


def test_a_camera_that_is_not_on_the_head_is_refused():
    first = []

    def frozen(frame):
        first.append(frame.image)
        return replace(frame, image=first[0])

    with pytest.raises(InputError, match='picture stood still while joint pan turned'):
        Rig(spoil=frozen).calibrate()


@pytest.mark.parametrize(
    ('case', 'cause'),
    [
        ({'motor_strength': 0}, 'joint pan did not follow'),
        ({'mount_roll': math.pi / 2}, 'joint_names.*camera_roll'),
        ({'base_swing': 0.3}, 'keep the base'),
        ({'picture_age': 0.7}, 'within 0.5 s'),
        ({'encoder_period': 3}, 'stopped for over 2 s'),
        ({'encoder_period': 1}, 'at 4 Hz or more'),
        ({'given': {'pan_limits': (0, 0), 'tilt_limits': (0, 0.01)}}, 'no room'),
    ],
)
def test_what_cannot_be_measured_is_refused_by_its_cause(case, cause):
    with pytest.raises(InputError, match=cause):
        Rig(**case).calibrate()


FOUND = Measurement((1, -1), 0.7, 3.14, 0.05)


def test_the_file_gives_the_settings_back_unless_it_is_from_a_newer_version(tmp_path):
    FOUND.save(tmp_path / 'head.yaml')
    values = yaml.safe_load((tmp_path / 'head.yaml').read_text())['/**']['ros__parameters']
    settings = Settings.load(values=values)
    camera = settings.camera
    assert settings.joints.joint_signs == (1, -1)
    assert (camera.horizontal_fov, camera.camera_roll, camera.picture_delay) == (0.7, 3.14, 0.05)
    values['calibration_version'] += 1
    with pytest.raises(InputError, match='calibration_version 2 is newer'):
        Settings.load(values=values)
