"""The controller on made-up signals, with a head that is always where it was last sent."""

import numpy as np
import pytest
from pictures import CAMERA, frame_info
from scipy import stats

from gaze_active_sampling import InputError
from gaze_active_sampling.attention.controller import EyeballController
from gaze_active_sampling.attention.surprise import draw_points
from gaze_active_sampling.settings import Settings
from gaze_active_sampling.signals import Choice, Eyes, Face, Regime, Salience


class Rig:
    def __init__(self, preset='default', drive=False, **values):
        s = Settings.load(preset, values)
        self.controller = EyeballController(s.shift, s.joints, s.limits, 0, drive)
        self.pose, self.number, self.random = (0.0, 0.0), 0, np.random.default_rng(0)

    def run(self, frames, regime=Regime.BROWNIAN, movers=(), faces=None):
        """Movers and faces are directions."""
        return [self._step(regime, movers, faces) for _ in range(frames)]

    def _step(self, regime, movers, faces):
        info = frame_info(self.number, pose=self.pose)
        self.number += 1
        surprise = np.zeros((30, 40), np.float32)
        for x, y in filter(CAMERA.contains, map(info.view.pixel, movers)):
            surprise[
                max(int(y / 8) - 1, 0) : int(y / 8) + 2, max(int(x / 8) - 1, 0) : int(x / 8) + 2
            ] = 3
        salience = Salience(info, surprise, draw_points(surprise, CAMERA, 50, self.random))
        seen = filter(CAMERA.contains, map(info.view.pixel, faces or ()))
        eyes = faces and Eyes(info, tuple(Face((x - 8, y), (x + 8, y), 1.0) for x, y in seen))
        self.controller.observe_joints(self.pose, info.stamp)
        gaze = self.controller.step(Choice(salience, 0.5, 0.5, regime), eyes, info.stamp)
        if gaze.command:
            self.pose = gaze.command.position
        return gaze


def shifts(gazes):
    return np.diff([(gaze.x, gaze.y) for gaze in gazes], axis=0)


def share_on(gazes, direction):
    return np.mean([np.hypot(g.pan - direction[0], g.tilt - direction[1]) < 0.05 for g in gazes])


@pytest.mark.parametrize(('regime', 'alpha'), [(Regime.BROWNIAN, 2.0), (Regime.LEVY, 1.3)])
def test_the_paper_shifts_on_every_frame_by_the_regimes_law(regime, alpha):
    # So small a scale that the borders hardly matter.
    gazes = Rig('paper', brownian_scale=0.01, levy_scale=0.01).run(1500, regime)
    assert (gazes[0].x, gazes[0].y) == pytest.approx((159.5, 119.5))
    law = stats.levy_stable.rvs(alpha, 0, scale=0.01 * 240 / 8, size=10000, random_state=0)
    assert stats.ks_2samp(shifts(gazes).ravel(), law).pvalue > 0.01


def test_the_default_regimes_move_very_differently():
    brownian, levy = (np.hypot(*shifts(Rig().run(1000, regime)).T) for regime in Regime)
    assert np.median(levy[levy > 0.01]) > 4 * np.median(brownian[brownian > 0.01])
    assert 0.05 < np.mean(levy > 0.01) < 0.2  # about three fixations a second


def test_among_movers_a_levy_gaze_hops_and_a_brownian_one_dwells():
    movers = (0.2, 0.1), (-0.2, 0.1), (0.0, -0.15)
    runs = [Rig().run(500, regime, movers) for regime in Regime]
    brownian, levy = (np.count_nonzero(np.hypot(*shifts(run).T) > 60) for run in runs)
    assert levy > 4 * brownian > 0
    assert all(share_on(run, mover) > 0.1 for run in runs for mover in movers)


def test_the_head_tires_of_a_swing_but_not_of_a_slow_walker():
    def last_share(path):
        rig = Rig(drive=True)
        gazes = [rig.run(1, movers=[path(n / 25)])[0] for n in range(500)]
        return np.mean([gaze.mode != 'exploring' for gaze in gazes[-125:]])

    assert last_share(lambda time: (0.08 * np.sin(1.5 * time), 0.0)) < 0.1
    assert last_share(lambda time: (0.02 * time, 0.0)) == 1
    assert last_share(lambda time: (0.3 * np.sin(0.8 * time), 0.0)) == 1  # paces up and down


def test_look_at_is_obeyed_within_the_limits_and_then_let_go():
    rig = Rig(drive=True)
    rig.run(1)
    rig.controller.look_at(1.4, -0.3)
    assert {gaze.mode for gaze in rig.run(60, movers=[(0.1, 0)])} == {'directed'}
    assert rig.pose == pytest.approx((1.0, -0.3), abs=0.002)
    assert rig.run(60)[-1].mode != 'directed'
    with pytest.raises(InputError, match='look_at'):
        rig.controller.look_at(np.nan, 0)


def test_a_disabled_head_gets_no_command():
    rig = Rig(drive=True)
    rig.controller.enable(False)
    assert {(gaze.mode, gaze.command) for gaze in rig.run(20)} == {('holding', None)}
    rig.controller.enable(True)
    assert all(gaze.command for gaze in rig.run(20))


def test_an_observed_head_gets_no_command():
    assert not any(gaze.command for gaze in Rig().run(20, movers=[(0.2, 0)]))


def test_the_head_centres_the_eyes_and_mostly_stays_with_a_lone_person():
    rig = Rig(drive=True)
    assert rig.run(40, faces=[(0.2, -0.1)])[-1].mode == 'eye_contact'
    assert rig.pose == pytest.approx((0.2, -0.1), abs=0.005)
    assert share_on(rig.run(1000, Regime.LEVY, faces=[(0.2, -0.1)]), (0.2, -0.1)) > 0.8


@pytest.mark.parametrize('faces', [[(0.15, 0), (-0.15, 0)], [(0.1, 0), (-0.8, 0.2)]])
def test_time_is_shared_between_people_in_view_or_not(faces):
    gazes = Rig(drive=True).run(2000, Regime.LEVY, faces=faces)[1000:]
    assert min(share_on(gazes, face) for face in faces) > 0.3


def test_a_surprise_breaks_eye_contact_which_then_resumes():
    rig, face = Rig(drive=True), [(0.0, 0.0)]
    rig.run(50, faces=face)
    assert share_on(rig.run(25, movers=[(0.25, -0.1)], faces=face), (0.25, -0.1)) > 0.8
    assert rig.run(30, faces=face)[-1].mode == 'eye_contact'
