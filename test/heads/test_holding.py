"""When something fails, the real executables hold the head, say why, and resume."""

import signal

import numpy as np
import pytest


@pytest.mark.parametrize(('axis', 'signs'), [('pan', [-1, 1]), ('tilt', [1, -1])])
def test_a_reversed_axis_holds_both_within_10_s_until_enabled(session, bench, axis, signs):
    # In lock step the 10 s are the scene's, however busy this machine is.
    session.start_stages(lockstep=True)
    head = bench(lockstep=True, motor_signs=signs)
    status = head.wait_for_status('against')
    assert status.level == status.ERROR
    assert f'the {axis} joint' in status.message
    assert f'joint_signs to {signs}' in status.message
    session.wait(lambda: head.truths and head.truths[-1].time > 16)
    late = np.array([truth.time > 10 for truth in head.truths])
    assert np.ptp(head.poses()[late], axis=0).max() < 1e-6
    assert (head.gazes[-1].mode, head.gazes[-1].commanded) == ('holding', False)
    # How far it then gets before it is held again depends on what the scene shows at that moment.
    since, gazes = len(head.truths) - 1, len(head.gazes)
    head.enable(True)
    session.wait(lambda: any(gaze.commanded for gaze in head.gazes[gazes:]))
    session.wait(lambda: np.ptp(head.poses(since), axis=0).max() > 0.01)


def test_stale_inputs_and_a_stuck_head_hold_and_resume(session, bench):
    head = bench(cables=('image_raw', 'joint_states', 'joint_trajectory'))
    session.start_stages()
    for topic, cause in ('image_raw', 'stale images'), ('joint_states', 'stale joints'):
        head.wait_until_moving()
        head.cut = {topic}
        status = head.wait_for_status(f'holding: {cause}')
        assert status.level == status.WARN
        head.check_holds()
        head.cut = set()
        head.wait_for_status('driving the head')

    head.wait_until_moving()
    head.cut = {'joint_trajectory'}
    head.wait_for_status('holding: the head does not follow')
    session.wait(lambda: head.gazes[-1].mode == 'holding')
    head.cut = set()
    head.wait_for_status('driving the head')
    head.wait_until_moving()


def test_killing_any_stage_holds_the_head_until_it_is_back(session, bench):
    head = bench()
    for name, process in session.start_stages(preset='patrol').items():
        head.wait_until_moving()
        process.stop(signal.SIGKILL)
        head.check_holds()
        session.start(name, preset='patrol')
    head.wait_until_on_target()


def test_without_eye_search_the_head_goes_on_by_motion_alone(session, bench):
    head = bench()
    eye_search = session.start_stages(preset='patrol', faces=True)['eye_search']
    head.wait_until_moving()
    eye_search.stop(signal.SIGKILL)
    head.wait_until_on_target()


def test_a_head_that_takes_velocities_is_stopped_on_every_hold_and_at_exit(session, bench):
    head = bench(cables=('image_raw', 'joint_states'), driver='velocity')
    settings = {'driver': 'velocity', 'max_speed': 0.3}
    pipeline = session.start('pipeline', **settings)
    for topic in 'image_raw', 'joint_states':
        head.send_turning()
        head.cut = {topic}
        head.check_holds(15)
        head.cut = set()
    head.send_turning()
    head.enable(False)
    head.check_holds(15)
    head.enable(True)
    for how in signal.SIGINT, signal.SIGTERM:
        head.send_turning()
        assert pipeline.stop(how) == 0
        head.check_holds(15)
        pipeline = session.start('pipeline', **settings)
    assert np.abs(head.poses()[:, 0]).max() <= 1

    # Nothing can send a stop after SIGKILL, but the next node does, even without pictures.
    head.send_turning()
    pipeline.stop(signal.SIGKILL)
    head.cut = {'image_raw'}
    session.start('pipeline', **settings)
    head.check_holds(15)
