"""When and where the gaze shifts."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up import RATE, Rig, share_of, share_on
from pictures import CAMERA
from scipy import stats

from gaze_active_sampling.signals import Regime
from harness.motion_measures import AT_REST, longest_unseen, speeds

MOVERS = (0.2, 0.1), (-0.2, 0.1), (0.0, -0.15)


def steps(gazes):
    return np.diff([(gaze.x, gaze.y) for gaze in gazes], axis=0)


@pytest.mark.parametrize(('regime', 'alpha'), [(Regime.BROWNIAN, 2.0), (Regime.LEVY, 1.3)])
def test_the_paper_shifts_on_every_frame_by_the_regimes_law(regime, alpha):
    # So small a scale that the borders hardly matter.
    gazes = Rig('paper', brownian_scale=0.01, levy_scale=0.01).run(60, regime, MOVERS)
    assert (gazes[0].x, gazes[0].y) == pytest.approx((159.5, 119.5))
    law = stats.levy_stable.rvs(alpha, 0, scale=0.01 * 240 / 8, size=10000, random_state=0)
    assert stats.ks_2samp(steps(gazes).ravel(), law).pvalue > 0.01


def test_brownian_shifts_stay_on_a_target_and_levy_ones_are_the_long_ones():
    gazes = Rig(habituation_time=0).run(40, Regime.BROWNIAN, MOVERS)
    made = list(zip(gazes[1:], np.hypot(*steps(gazes).T), strict=True))
    brownian, levy = ([d for g, d in made if g.shifted and g.regime is law] for law in Regime)
    assert 0 < np.median(brownian) < max(brownian) < 30 < 90 < np.percentile(levy, 75)


@pytest.mark.parametrize('drive', [False, True])
@pytest.mark.parametrize('regime', Regime)
def test_every_mover_gets_its_turn(regime, drive):
    gazes = Rig(drive=drive, boredom_time=0, habituation_time=0).run(40, regime, MOVERS)
    shares = [share_on(gazes, mover) for mover in MOVERS]
    assert min(shares) > 0.1
    assert sum(shares) > 0.95


@pytest.mark.parametrize('drive', [False, True])
def test_nothing_but_a_drawn_shift_takes_the_gaze_elsewhere(drive):
    rig = Rig(drive=drive, brownian_scale=0, levy_scale=0)
    rig.controller.cue(0.33, -0.24, 5, 30)
    gazes = rig.run(10, Regime.LEVY, [(-0.25, 0.15)], {1: (0.2, 0.2)}, speaker=1)
    assert share_on(gazes, (0, 0), 0.01) == 1


def test_a_target_that_is_used_up_is_left_by_a_levy_flight():
    gazes = Rig().run(8, Regime.BROWNIAN, MOVERS[:2])
    flights = [
        g for g, step in zip(gazes[1:], steps(gazes), strict=True) if math.hypot(*step) > 120
    ]
    assert len(flights) >= 3
    assert {(gaze.shifted, gaze.regime) for gaze in flights} == {(True, 'levy')}


@pytest.mark.parametrize('drive', [False, True])
@pytest.mark.parametrize('movers', [(), MOVERS[:1]], ids=['empty', 'a mover'])
@pytest.mark.parametrize('fixation_time', [1.0, 3.0])
def test_fixation_time_is_the_mean_time_between_shifts(fixation_time, movers, drive):
    forever = {'habituation_time': 0, 'boredom_time': 0}
    gazes = Rig('patrol', drive, fixation_time=fixation_time, **forever).run(45, movers=movers)
    assert 45 / sum(gaze.shifted for gaze in gazes) == pytest.approx(fixation_time, rel=0.25)


@pytest.mark.parametrize('drive', [False, True])
def test_a_longer_dwell_time_means_fewer_changes_of_target(drive):
    def changes(dwell_time):
        rig = Rig(drive=drive, dwell_time=dwell_time, habituation_time=0, boredom_time=0)
        sides = [gaze.pan > 0 for gaze in rig.run(40, movers=[(0.12, 0), (-0.12, 0)])]
        return np.count_nonzero(np.diff(sides))

    assert changes(2.0) > 1.5 * changes(20.0) > 0


def test_a_new_mover_cuts_a_long_rest_short():
    rig = Rig(drive=True)
    rig.run(25)
    mover = rig.pose[0] - math.copysign(0.15, rig.pose[0]), rig.pose[1]
    assert share_on(rig.run(1, movers=[mover])[-12:], mover) == 1


@pytest.mark.parametrize(('preset', 'resting'), [('default', (0.6, 1)), ('patrol', (0, 0.4))])
def test_in_an_empty_room_only_patrol_never_settles_and_all_is_seen(preset, resting):
    rig = Rig(preset, drive=True)
    rig.run(100, Regime.LEVY)
    poses = np.array(rig.poses)
    assert np.mean(speeds(poses[: 12 * RATE], RATE) < AT_REST) < 0.4
    assert resting[0] <= np.mean(speeds(poses[20 * RATE :], RATE) < AT_REST) < resting[1]
    assert longest_unseen(poses[::3], RATE / 3, CAMERA, (1.0, 0.5)) < 60


def test_the_head_searches_briskly_again_after_something_has_happened():
    rig = Rig(drive=True)
    rig.run(25)
    rig.run(2, movers=[rig.pose])
    rig.run(10)
    assert np.mean(speeds(np.array(rig.poses[-10 * RATE :]), RATE) < AT_REST) < 0.4


@pytest.mark.parametrize('seed', range(3))
def test_the_head_waits_for_a_walker_who_comes_to_a_halt(seed):
    def walker(time):
        return 0.5 * math.sin(time / 2), 0.0

    rig = Rig(drive=True, seed=seed)
    rig.run(3, movers=[walker])
    assert share_on(rig.run(0.8), walker(3), within=0.1) == 1


def test_the_head_does_not_nod_with_a_mover_that_bobs():
    rig = Rig(drive=True)
    rig.run(8, movers=[lambda time: (0.08 * time - 0.1, 0.02 * math.sin(12 * time))])
    pans, tilts = np.array(rig.poses[3 * RATE :]).T
    assert np.ptp(tilts) < math.radians(0.5)
    assert pans[-1] == pytest.approx(0.54, abs=0.03)


def test_a_head_with_a_fixed_tilt_follows_a_mover_below_its_axis():
    rig = Rig(drive=True, tilt_limits=(0, 0))
    rig.run(6, movers=[lambda time: (0.1 * time, 0.15)])
    assert rig.pose == pytest.approx((0.6, 0), abs=0.05)


def test_a_pan_without_ends_follows_round_and_round():
    rig = Rig(drive=True, continuous_pan=True)
    gazes = rig.run(30, movers=[lambda time: (0.5 * time, 0.0)])
    assert share_of(gazes[RATE:], 'pursuing') > 0.98
    assert rig.pose[0] == pytest.approx(15, abs=0.07)


def test_a_pan_without_ends_searches_the_whole_circle():
    rig = Rig('patrol', drive=True, continuous_pan=True)
    rig.run(40)
    assert longest_unseen(np.array(rig.poses[::3]), RATE / 3, CAMERA, (math.pi, 0.5)) < 39


directions = st.tuples(st.floats(-1.2, 1.2), st.floats(-0.7, 0.7))


@settings(max_examples=20)
@given(st.lists(directions, max_size=4), st.sampled_from(Regime), st.booleans(), st.integers(0, 9))
def test_the_gaze_jumps_only_on_a_shift_and_stays_in_reach(movers, regime, drive, seed):
    gazes = Rig(drive=drive, seed=seed).run(3, regime, movers)
    path = np.array([(gaze.pan, gaze.tilt) for gaze in gazes])
    jumped = np.hypot(*np.diff(path, axis=0).T) > 0.05
    assert all(gaze.shifted for gaze, jump in zip(gazes[1:], jumped, strict=True) if jump)
    assert (np.abs(path) <= (1, 0.5)).all()
