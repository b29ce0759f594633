"""What the map remembers: used-up targets, familiar places, and ignore zones."""

import math

import numpy as np
import pytest
from made_up import RATE, Rig, share_of, share_on
from pictures import CAMERA

from gaze_active_sampling import Camera, InputError

FAN, ZONE = (0.1, 0.0), (0.0, 0.25, -0.1, 0.1)


def at(gaze, direction):
    x, y = gaze.info.view.pixel(direction)
    return gaze.priority[int(y / 8), int(x / 8)]


def test_the_published_map_shows_a_target_being_used_up_and_restored():
    rig = Rig(dwell_time=2, inhibition_time=2, habituation_time=0)
    fresh = at(rig.run(0.04, movers=[FAN])[-1], FAN)
    assert at(rig.run(3, movers=[FAN])[-1], FAN) < 0.35 * fresh
    rig.controller.look_at(-0.2, 0.1, 5)
    # From elsewhere, the jump costs a quarter.
    assert at(rig.run(3, movers=[FAN])[-1], FAN) == pytest.approx(0.75 * fresh, rel=0.1)


def test_what_is_used_up_moves_with_its_mover():
    def walker(time):
        return 0.08 * time - 0.2, 0.0

    rig = Rig(inhibition_time=100)
    rig.run(3, movers=[walker])
    rig.controller.look_at(-0.3, -0.2, 5)
    gaze = rig.run(3, movers=[walker, (-0.1, 0.15)])[-1]
    assert at(gaze, walker(6)) < 0.4 * at(gaze, (-0.1, 0.15))


def test_a_place_that_always_moves_is_ignored_after_habituation_time():
    rig = Rig(habituation_time=4)
    assert share_of(rig.run(3.5, movers=[FAN])[10:], 'exploring') == 0
    assert share_of(rig.run(5, movers=[FAN])[-3 * RATE :], 'exploring') == 1


def test_visitors_to_one_place_do_not_add_up_to_a_habit():
    rig = Rig()
    for _ in range(4):
        gazes = rig.run(6, movers=[FAN])
        rig.run(0.8)
    assert share_of(gazes[RATE:], 'exploring') == 0


def test_the_head_tires_of_a_swing_but_not_of_a_slow_walker():
    def last_share(path):
        return 1 - share_of(Rig(drive=True).run(20, movers=[path])[-125:], 'exploring')

    assert last_share(lambda time: (0.08 * np.sin(1.5 * time), 0.0)) < 0.1
    assert last_share(lambda time: (0.02 * time, 0.0)) == 1
    assert last_share(lambda time: (0.3 * np.sin(0.8 * time), 0.0)) == 1  # paces up and down


def familiar_with_a_fan():
    rig = Rig(habituation_time=2)
    rig.run(4, movers=[FAN])
    return rig


def test_a_familiar_place_stays_so_when_the_base_turns():
    rig = familiar_with_a_fan()
    rig.base = 0.25
    assert share_of(rig.run(1, movers=[FAN]), 'exploring') == 1
    assert share_of(rig.run(1, movers=[FAN, (0.35, 0.0)])[10:], 'exploring') == 0


@pytest.mark.parametrize('fov', [0.71, 0.5, 1.0])
def test_a_familiar_place_stays_so_when_the_lens_changes(fov):
    rig = familiar_with_a_fan()
    rig.camera = Camera.from_fov(CAMERA.width, CAMERA.height, fov)
    assert share_of(rig.run(1, movers=[FAN]), 'exploring') == 1


def test_places_are_forgotten_as_the_base_travels():
    rig = familiar_with_a_fan()
    rig.controller.observe_travel(0.3)
    assert share_of(rig.run(1, movers=[FAN])[10:], 'exploring') == 0


def test_the_head_keeps_its_target_while_the_base_turns():
    rig = Rig(drive=True)
    rig.run(1, movers=[FAN])
    for _ in range(3 * RATE):
        rig.base += 0.25 / RATE
        rig.run(0, movers=[FAN])
    assert rig.pose[0] + rig.base == pytest.approx(FAN[0], abs=0.04)


@pytest.mark.parametrize('drive', [False, True])
def test_a_zone_silences_motion_people_and_cues(drive):
    rig = Rig(drive=drive, ignore_zones=ZONE)
    rig.controller.cue(*FAN, 5, 60)
    gazes = rig.run(20, movers=[FAN], people={1: (0.02, 0.05)}, speaker=1)
    assert share_of(gazes, 'exploring') == 1
    assert not any(0 < gaze.pan < 0.25 and abs(gaze.tilt) < 0.1 for gaze in gazes[RATE:])
    assert not any(gaze.people or gaze.events or gaze.cues for gaze in gazes)
    assert at(gazes[0], FAN) == 0


def test_a_zone_may_span_the_back_of_a_full_circle():
    rig = Rig(drive=True, continuous_pan=True, ignore_zones=(3.0, 3.4, -0.2, 0.2))
    rig.pose = -math.pi, 0.0
    assert share_of(rig.run(1, movers=[(-3.05, 0.0)]), 'exploring') == 1


def test_what_lies_beside_a_zone_is_followed():
    gazes = Rig(drive=True, ignore_zones=ZONE).run(4, movers=[FAN, (-0.15, 0.0)])
    assert share_on(gazes[RATE:], (-0.15, 0.0)) == 1


@pytest.mark.parametrize(
    ('zones', 'cause'),
    [
        ([0, 1, 0], 'four numbers'),
        ([0, 1, 0, 1, 1, 0, 0, 1], 'zone 2 .* pan'),
        ([0, 1, 0.5, 0.2], 'zone 1 .* tilt'),
        ([0, math.nan, 0, 1], 'from -7 to 7'),
        ([0, 90, 0, 30], 'from -7 to 7'),
        ([[0, 1, 0, 1]], 'must be a number'),
    ],
)
def test_a_malformed_zone_is_refused_by_name(zones, cause):
    with pytest.raises(InputError, match=cause):
        Rig(ignore_zones=zones)
