"""The whole algorithm steering the virtual head."""

import math

import numpy as np
import pytest

from gaze_active_sampling import GazeSampler
from gaze_active_sampling.control.parameters import LimitParameters
from gaze_active_sampling.sim.loop import closed_loop
from gaze_active_sampling.sim.square import Square
from gaze_active_sampling.sim.virtual_head import VirtualHead, VirtualHeadParameters
from harness.events import Events

ROUGH = {
    'picture_age': 0.15,
    'drop_share': 0.1,
    'encoder_step': 0.007,
    'encoder_period': 0.1,
    'backlash': 0.015,
    'motor_lag': 0.05,
    'calibrated': False,
    'lens_distortion': -0.15,
    'exposure_time': 0.015,
    'sensor_noise': 4,
    'exposure_change': 0.2,
    'flicker': 0.08,
    'base_swing': 0.15,
}


class Paused(Square):
    """The square, for ever in the phase that starts at `start` and lasts `length`."""

    def __init__(self, start, length):
        super().__init__()
        self.when = lambda time: start + time % length

    def picture(self, time):
        return super().picture(self.when(time))


def in_a_plain_room(scene):
    """The scene before a wall with a few long edges and hardly a corner."""
    wall = scene._backdrop
    wall[:] = 170
    wall[:, 500:514] = wall[:, 1150:1164] = wall[700:710] = 100
    wall[380:425, 300:360] = wall[450:495, 900:960] = 50
    return scene


def steer(scene, seconds, faults=(), **settings):
    """Each frame's gaze, true pose, and distance to the target in degrees."""
    params = VirtualHeadParameters(**{'image_size': (320, 240), 'frame_rate': 15} | dict(faults))
    head = VirtualHead(scene, params, LimitParameters())
    sampler = GazeSampler(drive=True, **{'horizontal_fov': 0.8} | settings)
    gazes, poses, errors = zip(
        *((g, head.pose, head.error()) for _, g in closed_loop(head, sampler, seconds)), strict=True
    )
    return gazes, np.array(poses), np.degrees(np.array(errors, float)), sampler


def share(gazes, *modes):
    return np.mean([gaze.mode in modes for gaze in gazes])


@pytest.mark.parametrize('faults', [{}, ROUGH], ids=['sound', 'rough'])
def test_a_frozen_scene_is_explored_all_over_and_nothing_is_chased(faults):
    gazes, poses, _, _ = steer(Paused(0, 1), 50, faults, preset='patrol')
    assert share(gazes, 'exploring') > 0.85
    assert share(gazes, 'pursuing') < 0.02
    assert np.histogram2d(*poses.T, (4, 3), [(-1, 1), (-0.5, 0.5)])[0].all()
    # It does not stop: in the second half, every direction in reach comes into view again.
    reach = np.mgrid[-0.95:0.95:20j, -0.45:0.45:10j].reshape(2, -1, 1).T
    off_axis = np.abs(poses[len(poses) // 2 :, None] - reach) / gazes[-1].info.view.camera.fov
    assert off_axis.max(2).min(0).max() < 0.5


@pytest.mark.parametrize(
    'faults', [{'picture_age': 0.15}, ROUGH | {'base_swing': 0}], ids=['late', 'rough']
)
def test_in_a_plain_room_the_head_follows_the_walker_and_not_its_own_motion(faults):
    gazes, _, _, _ = steer(in_a_plain_room(Paused(0, 1)), 20, faults)
    assert share(gazes, 'exploring') > 0.8
    level = {'tilt_limits': (0.0, 0.25)}  # or finding the walker would be a matter of luck
    runs = [steer(in_a_plain_room(Square()), 16, faults, seed=seed, **level) for seed in range(3)]
    assert np.median([np.mean(errors[-75:] < 4) for _, _, errors, _ in runs]) > 0.7


@pytest.mark.parametrize('faults', [{}, ROUGH], ids=['sound', 'rough'])
def test_the_walker_is_found_and_followed_in_the_brownian_regime(faults):
    gazes, _, errors, _ = steer(Square(), 16, faults)
    assert np.mean(errors[-50:] < 4) > 0.9
    assert np.mean([gaze.regime == 'brownian' for gaze in gazes[-50:]]) > 0.7


@pytest.mark.parametrize('faults', [{}, ROUGH], ids=['sound', 'rough'])
def test_a_crowd_brings_levy_flights_and_never_a_hold(faults):
    gazes, _, _, _ = steer(Paused(16, 8), 25, faults)
    assert share(gazes, 'holding') == 0
    assert np.mean([gaze.regime == 'levy' for gaze in gazes]) > 0.5


@pytest.mark.parametrize('distractor', ['fan', 'screen', 'tree'])
def test_the_head_gets_used_to_a_distractor_and_goes_on_finding_events(distractor):
    _, _, errors, _ = steer(Events(Square(), (0.6, 0.4), 1, 8, distractor), 64, preset='patrol')
    assert np.mean(errors[len(errors) // 2 :] < 4) > 0.4


@pytest.mark.parametrize('rough', [{}, ROUGH], ids=['sound', 'rough'])
@pytest.mark.parametrize(('signs', 'axis'), [((-1, 1), 'pan'), ((1, -1), 'tilt')])
def test_a_reversed_axis_is_named_and_holds_the_head(signs, axis, rough):
    gazes, _, _, sampler = steer(Square(), 12, rough | {'motor_signs': signs})
    held = [gaze for gaze in gazes if gaze.info.stamp > 9e9]
    assert share(held, 'holding') == 1
    assert not any(gaze.command for gaze in held)
    assert sampler.controller.faulted
    assert f'against the {axis} joint' in sampler.controller.hold_reason(gazes[-1].info.stamp)


@pytest.mark.parametrize(
    ('faults', 'settings'),
    [
        ({'mount_roll': math.pi}, {'camera_roll': math.pi}),
        ({'mount_roll': math.pi / 2}, {'camera_roll': math.pi / 2}),
        ({'calibrated': False}, {'horizontal_fov': 1.05}),
        ({'lens_fov': 1.6, 'lens_distortion': -0.1}, {}),
    ],
)
def test_other_cameras_and_mountings_follow_too(faults, settings):
    _, _, errors, _ = steer(Square(), 16, faults, **settings)
    assert np.mean(errors[-50:] < 4) > 0.9


@pytest.mark.parametrize('period', [0.2, 0.3, 0.5, 1.0])
def test_rare_joint_readings_are_not_taken_for_a_reversed_axis(period):
    gazes, _, _, _ = steer(Square(), 10, {'encoder_period': period, 'encoder_step': 0.0175})
    assert share(gazes, 'holding') == 0


@pytest.mark.parametrize('signs', [(1, 1), (-1, 1)])
@pytest.mark.parametrize('every', [3, 25])
def test_joints_that_come_only_with_some_frames_are_enough(every, signs):
    params = VirtualHeadParameters(
        image_size=(320, 240), frame_rate=25, encoder_step=0.0175, motor_signs=signs
    )
    head, sampler = VirtualHead(Square(), params, LimitParameters()), GazeSampler(drive=True)
    errors = []
    for number in range(16 * 25 if signs == (1, 1) else 10 * 25):
        head.advance(number * head.period)
        joints = None if number % every else head.joints()
        gaze = sampler.step(head.picture(), number / 25, joints, head.camera)
        if gaze.command:
            head.command(gaze.command.position, gaze.command.duration)
        errors.append(head.error())
    assert sampler.controller.faulted == (signs != (1, 1))
    assert sampler.controller.faulted or np.mean(np.degrees(errors[-75:]) < 4) > 0.9


def test_the_pictures_delay_and_field_of_view_are_learnt():
    gazes, _, _, _ = steer(Paused(0, 1), 15, {'picture_age': 0.12, 'calibrated': False})
    assert gazes[-1].info.delay == pytest.approx(0.12, abs=0.02)
    assert gazes[-1].info.view.camera.fov[0] == pytest.approx(0.7, rel=0.05)


def test_a_portrait_out_of_view_is_found_and_its_eyes_are_centred():
    scene = Paused(0, 1)
    gazes, poses, _, _ = steer(scene, 12, faces=True)
    contact = np.array([gaze.mode == 'eye_contact' for gaze in gazes])
    assert contact.sum() > 30
    assert np.median(poses[contact], axis=0) == pytest.approx(scene.face, abs=0.01)


def test_a_poster_gets_its_turn_and_the_head_then_returns_to_the_walker():
    bare, hung = Square(face=(1.2, -0.6)), Square(face=(-0.69, -0.12))

    class Unveiling(Square):
        def picture(self, time):
            return (bare if time < 3 else hung).picture(6 + time)

        def targets(self, time):
            return bare.targets(6 + time)

    gazes, _, errors, _ = steer(Unveiling(), 7.2, {'image_size': (480, 360)}, faces=True)
    assert share(gazes[55:75], 'eye_contact') == 1
    assert np.mean(errors[-15:] < 4) > 0.9
