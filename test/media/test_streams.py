import math
from itertools import pairwise
from types import SimpleNamespace as Message

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import MS, START

from gaze_active_sampling.geometry.joints import JointParameters
from gaze_active_sampling.media.streams import JointReader, Timeline

HOURS = 3 * 3600 * 1000 * MS


def state(**joints):
    return Message(name=list(joints), position=list(joints.values()))


def test_joints_are_read_by_name_with_signs_and_offsets():
    params = JointParameters(('yaw', 'pitch'), joint_signs=(1, -1), joint_offsets=(0.5, 0))
    assert JointReader(params).read(state(wheel=9, pitch=0.25, yaw=0.75)) == (0.25, -0.25)


def test_two_drivers_may_each_publish_one_joint():
    reader = JointReader(JointParameters())
    assert reader.read(state(pan=0.1)) is None
    assert reader.read(state(wheel=3)) is None
    assert reader.read(state(tilt=0.2)) == (0.1, 0.2)


@pytest.mark.parametrize('bad', [math.nan, math.inf, 1e300])
def test_a_joint_without_a_value_gives_no_pose_rather_than_an_old_one(bad):
    reader = JointReader(JointParameters())
    assert reader.read(state(pan=0.1, tilt=0.2))
    assert reader.read(state(pan=0.3, tilt=bad)) is None
    assert reader.read(Message(name=['pan', 'tilt'], position=[])) is None


@pytest.mark.parametrize('start', [0, START])
def test_good_stamps_pass_unchanged_and_in_silence(start):
    said = []
    timeline = Timeline(said.append)
    for n in range(50):
        stamp, arrival = start + n * 33 * MS, n * 33 * MS + (n % 7) * 4 * MS
        assert timeline.frame(stamp, arrival) == stamp
        assert timeline.joints(stamp + 5 * MS, arrival) == stamp + 5 * MS
    assert not said


def test_joints_stamped_zero_at_the_start_of_a_simulation_are_not_repaired():
    said = []
    timeline = Timeline(said.append)
    assert (timeline.frame(0, 7 * MS), timeline.joints(0, 9 * MS), said) == (0, 0, [])


@pytest.mark.parametrize('stuck', [0, START])
def test_stamps_that_stand_still_give_way_to_arrival_time_said_once(stuck):
    said = []
    timeline = Timeline(said.append)
    times = [timeline.frame(stuck, HOURS + n * 40 * MS) for n in range(5)]
    assert times == [stuck + n * 40 * MS for n in range(5)]
    assert timeline.joints(START + HOURS, HOURS + 170 * MS) == stuck + 170 * MS
    assert len(said) == 1


@pytest.mark.parametrize('skew', [HOURS, -HOURS, -START, -300 * MS])
def test_joints_on_another_clock_are_placed_by_arrival_said_once(skew):
    said = []
    timeline = Timeline(said.append)
    for n in range(5):
        now = n * 40 * MS
        timeline.frame(START + now, now)
        assert timeline.joints(START + now + skew, now + 10 * MS) == START + now + 10 * MS
    assert len(said) == 1


def test_a_jump_back_is_passed_on_so_that_the_stages_reset():
    timeline = Timeline(print)
    timeline.frame(START + 500 * MS, 0)
    assert timeline.frame(START, 40 * MS) == START


def test_a_recording_that_starts_at_zero_loops_without_a_warning():
    said = []
    timeline, stamps = Timeline(said.append), [n % 5 * 40 * MS for n in range(15)]
    for n, stamp in enumerate(stamps):
        assert timeline.frame(stamp, n * 40 * MS) == timeline.joints(stamp, n * 40 * MS) == stamp
    assert not said


def test_joints_keep_their_stamps_after_a_pause_of_the_simulation():
    timeline = Timeline(print)
    timeline.frame(5000 * MS, 0)
    assert timeline.joints(5010 * MS, 60_000 * MS) == 5010 * MS


@given(st.lists(st.tuples(st.integers(0, 50), st.integers(0, 90)), min_size=2, max_size=20))
def test_time_never_goes_back_unless_the_stamps_do(steps):
    timeline, stamp, arrival, times = Timeline(lambda _: None), START, 0, []
    for advance, wait in steps:
        stamp, arrival = stamp + advance // 10 * 10 * MS, arrival + wait * MS
        times.append(timeline.frame(stamp, arrival))
    assert all(later > earlier for earlier, later in pairwise(times))
