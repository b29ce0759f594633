"""Directing the head from outside, and the events that it reports."""

import math

import numpy as np
import pytest
from made_up import RATE, Rig, share_of

from gaze_active_sampling import InputError

PEOPLE = {1: (0.2, 0.0), 2: (-0.1, 0.0)}


def test_look_at_is_obeyed_within_the_limits_and_then_let_go():
    rig = Rig(drive=True)
    rig.run(0)
    rig.controller.look_at(1.4, -0.3)
    assert {gaze.mode for gaze in rig.run(3.4, movers=[(0.1, 0)])} == {'directed'}
    assert rig.pose == pytest.approx((1.0, -0.3), abs=0.002)
    assert rig.run(1)[-1].mode != 'directed'
    with pytest.raises(InputError, match='look_at'):
        rig.controller.look_at(np.nan, 0)


def test_a_small_look_at_is_not_overshot():
    rig = Rig(drive=True)
    for pan in 0.0, 0.1:
        rig.controller.look_at(pan, 0)
        rig.run(1.5)
    assert max(pan for pan, _ in rig.poses) == pytest.approx(0.1, abs=0.005)


def test_a_stream_of_look_at_is_followed_there_and_back():
    rig, errors = Rig(drive=True), []
    for _ in range(80):
        rig.controller.look_at(pan := 0.4 * math.sin(rig.time), 0)
        rig.run(0.12)
        errors.append(abs(rig.pose[0] - pan))
    assert max(errors[10:]) < 0.1


@pytest.mark.parametrize('period', [0.04, 0.2, 0.48])
@pytest.mark.parametrize('pans', [(0.5, -0.5), (0.1, 0.2), (0.5, -0.5, 0.1)])
def test_several_streams_of_look_at_do_not_shake_the_head(pans, period):
    rig = Rig(drive=True)
    while rig.time < 8:
        for pan in pans:
            rig.controller.look_at(pan, 0)
            rig.run(period * 2 / len(pans))
    assert np.ptp(np.array(rig.poses[3 * RATE :])[:, 0]) < 0.01
    while rig.time < 12:  # the stream that is left gets the head
        rig.controller.look_at(pans[0], 0)
        rig.run(period)
    assert rig.pose[0] == pytest.approx(pans[0], abs=0.01)


def test_a_goal_outranks_look_at_which_outranks_attend_which_outranks_the_map():
    rig = Rig(drive=True)

    def pan_after(seconds):
        rig.run(seconds, people=PEOPLE, speaker=2)
        return pytest.approx(rig.pose[0], abs=0.01)

    pan_after(1)
    rig.controller.attend(1)
    rig.controller.look_at(0.6, 0, 4)
    rig.controller.point((-0.6, 0))
    assert pan_after(2) == -0.6
    assert rig.controller.arrived
    rig.controller.point(None)
    assert pan_after(1.7) == 0.6
    assert pan_after(3) == 0.2
    rig.controller.attend(None)
    assert pan_after(2) == -0.1


def test_a_goal_is_approached_at_its_own_speed():
    rig = Rig(drive=True)
    rig.controller.point((0.8, 0), max_speed=0.3)
    rig.run(4)
    assert np.diff(np.array(rig.poses)[:, 0]).max() * RATE == pytest.approx(0.3, rel=0.05)


def test_a_goal_that_moves_is_not_lagged():
    rig = Rig(drive=True)
    for _ in range(3 * RATE):
        rig.controller.point((0.3 * rig.time, 0))
        rig.run(0)
    assert rig.pose[0] == pytest.approx(0.9, abs=0.015)


def test_attend_holds_one_person_without_looking_round_until_they_leave():
    rig = Rig(drive=True)
    rig.run(1, people=PEOPLE)
    rig.controller.attend(1)
    gazes = rig.run(60, movers=[(0.4, -0.1)], people=PEOPLE, speaker=2)
    assert {gaze.attended for gaze in gazes} == {1}
    assert np.ptp(rig.poses[3 * RATE :], axis=0).max() < 0.005
    assert rig.run(3, people={2: PEOPLE[2]}, speaker=2)[-1].attended == 2
    with pytest.raises(InputError, match=r'id 1; the known ids are \[2\]'):
        rig.controller.attend(1)


def test_a_parked_head_stays_at_home_until_it_is_enabled():
    rig = Rig(drive=True, home=(-0.4, 0.3))
    rig.controller.park()
    rig.run(2.5)
    rig.controller.look_at(0.5, 0)
    gazes = rig.run(20, movers=[(-0.3, 0.2)])
    assert rig.pose == pytest.approx((-0.4, 0.3), abs=0.002)
    assert share_of(gazes, 'holding') == 1
    assert not any(gaze.command for gaze in gazes)
    rig.controller.enable(True)
    rig.run(2, movers=[(-0.65, 0.3)])
    assert rig.pose == pytest.approx((-0.65, 0.3), abs=0.04)


def test_a_disabled_head_gets_no_command():
    rig = Rig(drive=True)
    rig.controller.enable(False)
    assert {(gaze.mode, gaze.command) for gaze in rig.run(1)} == {('holding', None)}
    rig.controller.enable(True)
    assert all(gaze.command for gaze in rig.run(1))


def test_an_observed_head_gets_no_command():
    assert not any(gaze.command for gaze in Rig().run(1, movers=[(0.2, 0)]))


def test_an_old_picture_is_placed_by_the_pose_at_its_own_stamp():
    rig = Rig(drive=True)
    rig.controller.look_at(1, 0)
    gazes = rig.run(0.8)
    a, b = gazes[8].info, gazes[9].info
    view = rig.controller.view_at((a.stamp + b.stamp) // 2)
    assert view.pan == pytest.approx((a.view.pan + b.view.pan) / 2)
    assert view.pan < rig.pose[0] - 0.3
    assert rig.controller.view_at(-(10**9)) is None


def kinds(gazes):
    return [(event.kind, event.person) for gaze in gazes for event in gaze.events]


def test_a_visit_is_four_events():
    rig = Rig()
    gazes = rig.run(1, people={}) + rig.run(5, people={7: (0.1, 0)}) + rig.run(4, people={})
    assert kinds(gazes) == [
        ('person_arrived', 7),
        ('target_found', None),
        ('person_left', 7),
        ('target_lost', None),
    ]


def test_a_flickering_mover_gives_no_chatter():
    rig, gazes = Rig(), []
    for _ in range(5):
        gazes += rig.run(0.8, movers=[(0.1, 0)]) + rig.run(0.6)
    assert kinds(gazes) == [('target_found', None)]
