import cv2
import numpy as np
import pytest

from gaze_active_sampling.control.parameters import LimitParameters
from gaze_active_sampling.geometry.view import View
from gaze_active_sampling.signals import SECOND
from gaze_active_sampling.sim.scenes import RecordedScene, open_scene
from gaze_active_sampling.sim.virtual_head import VirtualHead, VirtualHeadParameters

SPOT = (-0.197396, 0.097743)  # atan(60 / 300), and atan(30 / hypot(60, 300))


@pytest.fixture
def make_head(tmp_path):
    picture = np.zeros((401, 600), np.uint8)
    picture[228:233, 358:362] = 255
    cv2.imwrite(str(tmp_path / 'spot.png'), picture)

    def make(**faults):
        scene = RecordedScene(tmp_path / 'spot.png', boxes={0: np.array([[357.5, 227.5, 4, 5]])})
        head = VirtualHead(scene, VirtualHeadParameters(**faults), LimitParameters())
        head.advance(0)
        return head

    return make


def spot_in(picture):
    moments = cv2.moments((picture * (picture > 120)).astype(np.float32))
    return moments['m10'] / moments['m00'], moments['m01'] / moments['m00']


@pytest.mark.parametrize('faults', [{}, {'lens_distortion': -0.3}, {'mount_roll': 2.0}])
def test_a_spot_is_drawn_where_the_camera_model_puts_it(make_head, faults):
    head = make_head(start_pose=(-0.05, 0.02), **faults)
    view = View(head.camera, -0.05, 0.02, faults.get('mount_roll', 0.0))
    assert spot_in(head.picture()) == pytest.approx(view.pixel(SPOT), abs=0.5)


def test_the_head_obeys_its_limits_on_the_way_to_a_target(make_head):
    head, pans = make_head(), []
    assert head.error() == pytest.approx(np.hypot(*SPOT), abs=0.015)
    head.command(SPOT, 0.0)
    for step in range(1, 60):
        head.advance(step * SECOND // 100)
        pans.append(head.pose[0])
    assert np.abs(np.diff(pans)).max() * 100 == pytest.approx(1.5)
    assert np.abs(np.diff(pans, 2)).max() * 100**2 <= 20.001
    assert head.error() == 0


def test_late_pictures_and_coarse_encoders_are_late_and_coarse(make_head):
    head = make_head(picture_age=0.15, encoder_step=0.01, encoder_period=0.1)
    first = head.picture()
    head.command((-0.2, 0.0), 0.5)
    head.advance(SECOND * 14 // 100)
    assert np.array_equal(head.picture(), first)
    assert head.joints() == pytest.approx((-0.04, 0))
    assert head.pose[0] < -0.05


def test_the_demo_scene_goes_through_the_papers_three_cases():
    scene = open_scene(None)
    counts = {scene.phase(time): len(scene.targets(time)) for time in range(24)}
    assert list(counts) == ['nothing happens', 'one event', 'a crowd']
    assert counts['nothing happens'] == 0 < counts['one event'] == 1 < 50 < counts['a crowd']


def stream(head, path_to, seconds=3):
    """Send a path on each of 30 frames a second, to a goal that advances at 1 rad/s."""
    for frame in range(30 * seconds):
        head.follow(path_to(min(frame / 30, 1.0), min((frame + 1) / 30, 1.0)))
        head.advance((frame + 1) * SECOND // 30)
    return head.pose


def test_as_a_trajectory_controller_it_lets_sag_add_up_unless_a_path_says_where_to_start(make_head):
    faults = {'trajectory_controller': True, 'sag': 0.02, 'motor_lag': 0.1}

    def from_the_joints(start, end):
        return [(0.5, (end, head.joints()[1]))]

    head = make_head(**faults)
    assert stream(head, from_the_joints)[1] > 0.2
    both = stream(make_head(**faults), lambda start, end: [(0, (start, 0)), (1 / 30, (end, 0))])
    assert both == pytest.approx((1.0, 0.02), abs=1e-3)


def test_a_velocity_stays_in_force_through_silence_and_past_the_limits(make_head):
    head = make_head(velocity_gain=1.2, command_delay=0.5)
    head.turn((0.5, 0.0))
    head.advance(SECOND // 2)
    assert head.pose == (0, 0)
    head.advance(4 * SECOND)
    assert head.pose[0] == pytest.approx(0.6 * 3.5, abs=0.02)


def test_each_joint_can_be_given_its_own_speed(make_head):
    head = make_head()
    head.go((0.2, 0.4), (0.4, 0.2))
    head.advance(SECOND)
    assert head.pose == pytest.approx((0.2, 0.2), abs=0.005)
