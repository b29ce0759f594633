"""People, cues, detections and a user's own source, which all compete on the one map."""

import math

import numpy as np
import pytest
from made_up import RATE, Rig, share_of, share_on

from gaze_active_sampling import InputError
from gaze_active_sampling.signals import Detection, Regime

LEFT, RIGHT = (0.15, 0.0), (-0.15, 0.0)


def walker(time):
    return 0.25 * math.sin(0.6 * time), 0.0


def test_the_head_centres_the_eyes_and_mostly_stays_with_a_lone_person():
    rig, people = Rig(drive=True), {1: (0.2, -0.1)}
    gaze = rig.run(2, people=people)[-1]
    assert (gaze.mode, gaze.attended) == ('eye_contact', 1)
    assert rig.pose == pytest.approx((0.2, -0.1), abs=0.005)
    assert share_on(rig.run(40, Regime.LEVY, people=people), (0.2, -0.1)) > 0.7


def test_without_a_head_the_gaze_rests_below_the_eyes():
    gazes = Rig().run(4, people={1: (0.0, 0.0)}, speaker=1)[RATE:]
    assert 119.5 + 3 < np.median([gaze.y for gaze in gazes]) < 119.5 + 16


@pytest.mark.parametrize('other', [RIGHT, (-0.8, 0.2)])
def test_time_is_shared_between_silent_people_in_view_or_not(other):
    gazes = Rig(drive=True).run(80, Regime.LEVY, people={1: LEFT, 2: other})[40 * RATE :]
    met = [gaze for gaze in gazes if gaze.attended]  # the rest of the time it looks round
    assert len(met) > 0.7 * len(gazes)
    assert min(share_on(met, face) for face in (LEFT, other)) > 0.3


def test_a_listener_looks_mostly_at_the_speaker_and_now_and_then_at_the_other():
    rig, people = Rig(drive=True), {1: LEFT, 2: RIGHT}
    for speaker in 1, 2:
        attended = [gaze.attended for gaze in rig.run(30, people=people, speaker=speaker)]
        assert 0.65 < attended.count(speaker) / len(attended) < 0.97
        assert speaker in attended[: 2 * RATE]


def test_a_newcomer_draws_the_gaze():
    rig = Rig(drive=True)
    rig.run(8, people={1: (0.0, 0.0)})
    assert rig.run(1, people={1: (0.0, 0.0), 2: (0.25, 0.0)})[-1].attended == 2


def test_a_surprise_breaks_eye_contact_which_then_resumes():
    rig, people = Rig(drive=True), {1: (0.0, 0.0)}
    rig.run(4, people=people)
    assert share_on(rig.run(1, movers=[(0.25, -0.1)], people=people), (0.25, -0.1)) > 0.6
    assert rig.run(2, people=people)[-1].mode == 'eye_contact'


def test_a_persons_own_gestures_do_not_take_the_gaze_from_their_face():
    gazes = Rig(drive=True).run(15, movers=[(0.05, 0.2)], people={1: (0.0, 0.0)}, speaker=1)
    assert share_of(gazes[RATE:], 'eye_contact') == 1


@pytest.mark.parametrize('seed', range(4))
def test_a_cue_draws_a_settled_head_from_afar_within_three_seconds(seed):
    rig = Rig(drive=True, seed=seed)
    rig.run(20 + seed)
    cue = -math.copysign(0.9, rig.pose[0]), 0.3
    rig.controller.cue(*cue, 1, 5)
    rig.run(3)
    assert math.dist(rig.pose, cue) < 0.05


def test_a_weak_cue_leaves_the_head_on_a_walker_and_a_strong_one_gets_its_turn():
    def share_on_the_cue(strength):
        rig = Rig(drive=True)
        rig.run(1, movers=[walker])
        rig.controller.cue(-0.7, 0.2, strength, 30)
        return share_on(rig.run(20, movers=[walker]), (-0.7, 0.2), 0.2)

    assert share_on_the_cue(0.02) == 0
    assert 0.2 < share_on_the_cue(1) < 0.9


def test_a_cue_ends_after_its_duration():
    rig = Rig(drive=True)
    rig.controller.cue(0.5, 0, 1, 2)
    assert rig.run(1.9)[-1].cues == ((0.5, 0),)
    assert rig.run(3)[-1].mode == 'exploring'


def test_a_flood_of_cues_is_refused_and_a_stream_in_one_place_is_not():
    rig = Rig(drive=True)
    for _ in range(1000):
        rig.controller.cue(0.3, 0, 1, 100)
    with pytest.raises(InputError, match='too many cues'):
        for number in range(1000):
            rig.controller.cue(0.05 * number, 0.3, 0.001, 100)
    assert share_on(rig.run(2)[RATE:], (0.3, 0)) == 1


@pytest.mark.parametrize(
    ('cue', 'cause'),
    [((math.nan, 0, 1, 1), 'cue'), ((0, 0, -1, 1), 'strength'), ((0, 0, 1, math.inf), 'duration')],
)
def test_a_bad_cue_is_refused_by_name(cue, cause):
    with pytest.raises(InputError, match=cause):
        Rig().controller.cue(*cue)


def test_detections_count_by_their_class_and_are_centred():
    rig = Rig(drive=True, detection_classes=['cat', 'chair'], detection_weights=[1, 0])
    for _ in range(4 * RATE):
        rig.controller.detect([Detection(*LEFT, 0.05, 'chair'), Detection(-0.4, 0.1, 0.05, 'cat')])
        rig.run(0)
    assert rig.pose == pytest.approx((-0.4, 0.1), abs=0.01)
    assert rig.run(4)[-1].mode == 'exploring'


class Door:
    def worth(self, directions, frame):
        return 2 * directions.near(pan=0.7, tilt=0.1, width=0.05)


def test_a_source_of_ones_own_draws_the_head_and_shows_in_the_published_map():
    rig = Rig(drive=True, sources=[Door()])
    gaze = rig.run(4)[-1]
    assert rig.pose == pytest.approx((0.7, 0.1), abs=0.03)
    assert gaze.priority[15, 20] > 10 * gaze.priority[0, 0]


@pytest.mark.parametrize('answer', [math.nan, -1.0, np.ones(3)])
def test_a_source_that_answers_nonsense_is_named(answer):
    class Broken:
        def worth(self, directions, frame):
            return answer

    with pytest.raises(InputError, match='Broken'):
        Rig(sources=[Broken()]).run(0)
