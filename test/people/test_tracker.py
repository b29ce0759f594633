"""Ids, from heads whose true paths are known."""

import math

import numpy as np
import pytest

from gaze_active_sampling import Camera
from gaze_active_sampling.geometry.view import View
from gaze_active_sampling.people.head import Head
from gaze_active_sampling.people.tracker import Tracker
from gaze_active_sampling.signals import FrameInfo

CAMERA = Camera.from_fov(640, 480, 1.0)
WIDTH = 0.07  # rad: a head at about 2.5 m


class Room:
    """Shows a tracker the heads that a camera would see, with noise."""

    def __init__(self, rate=30, seed=0):
        self.tracker, self.rate, self.rng = Tracker(), rate, np.random.default_rng(seed)
        self.number, self.history = 0, []

    def show(self, pans, pan=0.0, base=0.0, camera=CAMERA, lens=None, score=6.0, resets=0):
        """`pans` are in the world; `lens` is the true camera where `camera` is wrong."""
        stamp = self.number * 10**9 // self.rate
        view, true = View(camera, pan), View(lens or camera, pan + base)
        self.number += 1
        self.tracker.advance(
            FrameInfo(self.number, resets, stamp, view, True, True, (base, 0.0), 0.0, (0, 0))
        )
        heads = []
        for direction in pans:
            width = WIDTH * true.camera.fx * math.exp(self.rng.normal(0, 0.04))
            centre = complex(*true.pixel((direction, 0.0)))
            centre += complex(*self.rng.normal(0, 0.03 * width, 2))
            hidden = any(abs(centre - head.centre) < 0.6 * width for head in heads)
            if camera.contains((centre.real, centre.imag)) and not hidden:
                heads.append(Head(centre, width, score, centre, (centre - 5, centre + 5)))
        self.tracker.update(heads)
        people = {t.id: self.tracker.person(t) for t in self.tracker.tracks if t.id}
        self.history.append(set(people))
        return people

    def hold(self, seconds, *args, **keywords):
        return [self.show(*args, **keywords) for _ in range(round(seconds * self.rate))][-1]


@pytest.mark.parametrize('seed', range(30))
def test_two_people_who_cross_keep_their_ids(seed):
    rng = np.random.default_rng(seed)
    room = Room(rng.choice([10, 15, 30]), seed)
    speeds = np.array([rng.uniform(0.15, 0.4), rng.choice([0, -rng.uniform(0.1, 0.4)])])
    order = rng.permutation(2)  # who is in front
    for time in np.arange(-1.1, 1.1, 1 / room.rate):
        people = room.show((speeds * time)[order])
    assert all(ids == {1, 2} for ids in room.history)
    assert [people[1].pan, people[2].pan] == pytest.approx((speeds * time)[order], abs=0.02)


@pytest.mark.parametrize('seed', range(10))
def test_a_track_that_slips_on_to_the_other_head_is_put_right_when_they_part(seed):
    room = Room(15, seed)
    for time in np.arange(-2, 2, 1 / 15):
        walker = 0.1 * time
        # The finder sees only the walker as they come near, and then only the one who stands.
        pans = [walker] if -0.8 < time < 0 else [0.0] if 0 <= time < 0.9 else [0.0, walker]
        people = room.show(pans)
    assert [people[1].pan, people[2].pan] == pytest.approx([0, walker], abs=0.02)


def test_someone_who_leans_behind_a_neighbour_and_back_keeps_their_id():
    room = Room(15)
    for time in np.arange(-2, 2, 1 / 15):
        people = room.show([0.0, min(0.1 * abs(time), 0.15) + 0.01])
    assert [people[1].pan, people[2].pan] == pytest.approx([0, 0.16], abs=0.02)
    assert all(ids == {1, 2} for ids in room.history)


@pytest.mark.parametrize('speed', [0.0, 0.2])
def test_an_id_lasts_through_an_occlusion_even_if_the_walker_stops_behind_it(speed):
    for after in speed, 0.0:
        room = Room()
        for time in np.arange(-1, 0, 1 / 30):
            room.show([speed * time])
        room.hold(1.2, [])
        (person,) = room.hold(0.3, [1.2 * after]).values()
        assert all(ids == {1} for ids in room.history)
        assert person.pan == pytest.approx(1.2 * after, abs=0.02) and person.age > 2


@pytest.mark.parametrize('away', [{'pan': 1.5}, {'base': 1.5}, {'pan': -3.0, 'base': 0.5}])
def test_people_are_remembered_while_the_camera_looks_away(away):
    room = Room(rate=10)
    room.hold(1, [-0.2, 0.2])
    people = room.hold(20, [-0.2, 0.2], **away)
    assert not any(person.in_view for person in people.values())
    assert people[2].pan == pytest.approx(0.2 - away.get('base', 0), abs=WIDTH)
    people = room.hold(0.3, [-0.1, 0.3])
    assert [people[1].pan, people[2].pan] == pytest.approx([-0.1, 0.3], abs=0.02)
    assert all(ids == {1, 2} for ids in room.history)


def test_ids_last_through_a_saccade_with_a_wrong_field_of_view():
    room, lens = Room(), Camera.from_fov(640, 480, 0.8)
    room.hold(1, [0.3], lens=lens)
    for pan in 0.2, 0.5, 0.6:
        room.show([], pan=pan)
    assert set(room.hold(0.2, [0.3], pan=0.6, lens=lens)) == {1}


def test_someone_who_slips_out_at_the_edge_leaves():
    room = Room(rate=10)
    room.hold(1, [0.49])
    assert room.hold(4, []) and not room.hold(5, [])


def test_a_pan_that_wraps_is_no_move():
    room = Room()
    room.hold(1, [3.1], pan=3.13)
    (person,) = room.hold(0.2, [3.1], pan=3.15 - math.tau).values()
    assert person.id == 1 and person.moving < 0.1
    assert person.pan == pytest.approx(3.1 - math.tau, abs=0.01)


@pytest.mark.parametrize(
    'change',
    [
        {'camera': Camera.from_fov(640, 480, 0.6)},
        {'camera': CAMERA.resized(320, 240)},
        {'camera': Camera.from_fov(640, 480, 1.7), 'lens': CAMERA},
    ],
    ids=['zoom', 'resolution', 'calibration'],
)
def test_ids_last_through_a_change_of_the_camera(change):
    room = Room()
    room.hold(1, [-0.25, 0.2])
    people = room.hold(0.5, [-0.25, 0.2], **change)
    assert all(ids == {1, 2} for ids in room.history) and people[1].pan < 0 < people[2].pan


def test_someone_who_is_not_there_on_a_look_back_has_left_and_the_id_is_not_used_again():
    room = Room(rate=10)
    room.hold(1, [0.0])
    room.hold(5, [], pan=2.0)
    assert room.hold(1.5, []) and not room.hold(1, [])
    assert set(room.hold(1, [0.0])) == {2}
    assert set(room.show([0.0], resets=1)) == {3}


def test_someone_who_walks_out_of_a_resting_view_has_left():
    room = Room()
    moving = [room.show([0.3 * time]) for time in np.arange(0, 4.5, 1 / 30)]
    assert moving[40][1].moving > 0.7 and not moving[-1]


def test_memory_ends():
    room = Room(rate=2)
    room.hold(2, [0.0])
    assert not room.hold(61, [], pan=2.0)


@pytest.mark.parametrize('rate', [5, 30])
def test_a_doubtful_head_must_last_and_a_steady_look_alike_never_arrives(rate):
    assert not Room(rate).hold(10, [0.0], score=0.8)
    room = Room(rate)
    assert not room.show([0.0], score=2.5) and not room.hold(1, [])
    assert room.hold(0.6, [0.0], score=2.5)
    assert room.hold(5, [0.0], score=-1.0), 'a known person needs less'
    assert not room.hold(4, [0.0], score=-1.0), 'but not for ever'


def test_a_head_that_is_found_only_now_and_then_does_not_flicker():
    room = Room()
    room.show([0.1])
    for _ in range(300):
        people = room.show([0.1] if room.rng.random() < 0.2 else [])
    assert all(ids == {1} for ids in room.history) and people[1].moving < 0.2
