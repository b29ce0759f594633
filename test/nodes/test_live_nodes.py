"""The live nodes: diagnostics, dropping, the overlay, and `enable`."""

import signal

import cv2
import numpy as np
import pytest
from rig import Camera, Diagnostics, header
from sensor_msgs.msg import CompressedImage, Image
from std_srvs.srv import SetBool
from trajectory_msgs.msg import JointTrajectory

from gaze_active_sampling import msg
from gaze_active_sampling.nodes.support.catalogue import STAGES
from harness.robot import SMALL_HEAD


def enable(session, enabled):
    assert session.call(SetBool, 'enable', SetBool.Request(data=enabled)).success


def test_each_node_says_what_it_waits_for_and_then_its_rate(session):
    nodes, diagnostics = session.start_stages(), Diagnostics(session)
    for name, topic in zip(STAGES, ('image_raw', 'motion', 'salience', 'choice'), strict=True):
        words = f'waiting for /{topic}'
        session.wait(lambda n=name, w=words: diagnostics.says(n, w) and w in nodes[n].output)
    camera = Camera(session)
    camera.play_until(lambda: all(diagnostics.figure(name, 'rate (Hz)') > 2 for name in STAGES))
    assert all(diagnostics.figure(name, 'latency (ms)') > 0 for name in STAGES)
    camera.play_until(lambda: diagnostics.says('eyeball_controller', 'fixed camera'))
    assert all(nodes[name].output.count('waiting for') <= 2 for name in STAGES)


def test_a_slow_node_drops_old_frames_and_counts_them(session):
    flow, diagnostics = session.start_stages()['foveation_flow'], Diagnostics(session)
    camera = Camera(session).connect()
    for _ in range(5):  # from which it learns the camera's rate
        camera.ask()
    camera.gazes.clear()
    session.wait(lambda: diagnostics.figure('foveation_flow', 'frames'))
    flow.send_signal(signal.SIGSTOP)
    headers = [camera.publish() for _ in range(40)]
    flow.send_signal(signal.SIGCONT)
    session.wait(lambda: camera.gazes and camera.gazes[-1].header == headers[-1])
    assert len(camera.gazes) < 25
    # Later stages may skip frames too, so the gazes do not say how many this one dropped.
    session.wait(lambda: diagnostics.figure('foveation_flow', 'dropped') >= 15)


def test_a_node_that_is_slow_on_each_frame_skips_to_the_newest(session):
    node = session.start('pipeline', image_transport='compressed')
    camera = Camera(session, 'image_raw/compressed', CompressedImage)
    png = cv2.imencode(
        '.png', np.zeros((5000, 5000, 3), np.uint8), [cv2.IMWRITE_PNG_COMPRESSION, 3]
    )
    frame = CompressedImage(format='png', data=png[1].tobytes())
    session.wait(lambda: (camera.publish(frame), session.spin(1)) and camera.gazes)
    camera.ask(frame)
    camera.gazes.clear()
    node.send_signal(signal.SIGSTOP)
    headers = [camera.publish(frame) for _ in range(9)]
    node.send_signal(signal.SIGCONT)
    session.wait(lambda: camera.gazes and camera.gazes[-1].header == headers[-1])
    assert len(camera.gazes) < 9


def test_the_overlay_is_made_only_while_something_subscribes(session):
    pytest.importorskip('cv_bridge')
    session.start_stages()
    camera, overlays = Camera(session).connect(), []
    assert session.node.count_subscribers('annotations') == 0
    viewer = session.node.create_subscription(Image, 'overlay', lambda m: overlays.append(m), 5)
    camera.play_until(lambda: overlays)
    assert overlays[0].encoding == 'bgr8'
    assert overlays[0].width * 3 == overlays[0].height * 4
    camera.ask()
    assert overlays[0].header in [gaze.header for gaze in camera.gazes]
    session.node.destroy_subscription(viewer)
    session.wait(lambda: session.node.count_subscribers('annotations') == 0)


@pytest.mark.parametrize(('pose', 'drive'), [(None, True), ((0.1, 0.0), False)])
def test_a_fixed_or_observed_camera_is_never_commanded(session, pose, drive):
    session.start('pipeline', drive=drive)
    commands, camera = session.record(JointTrajectory, 'joint_trajectory'), Camera(session)
    camera.pose = pose
    camera.play_until(lambda: sum(g.info.has_joints == bool(pose) for g in camera.gazes) > 30)
    assert not commands
    assert not any(gaze.commanded for gaze in camera.gazes)


def test_joints_of_other_names_are_reported(session):
    session.start('pipeline', joint_names=['head_1_joint', 'head_2_joint'])
    camera, diagnostics = Camera(session), Diagnostics(session)
    camera.pose = 0.1, 0.0
    camera.play_until(lambda: diagnostics.says('eyeball_controller', "joints 'head_1_joint' and"))


def test_joints_that_only_the_controller_is_told_of_are_reported(session):
    session.start('pipeline', '-p', 'foveation_flow:joint_names:=[a, b]')
    camera, diagnostics = Camera(session), Diagnostics(session)
    camera.pose = 0.1, 0.0
    camera.play_until(
        lambda: diagnostics.says('eyeball_controller', 'foveation_flow has no joints')
    )


def test_a_disabled_head_stays_so_across_a_restart_until_it_is_enabled(session, tmp_path):
    controller = session.start('pipeline', hold_file=tmp_path / 'held')
    session.start('virtual_head', **SMALL_HEAD)
    commands, gazes = (
        session.record(JointTrajectory, 'joint_trajectory'),
        session.record(msg.Gaze, 'gaze'),
    )
    diagnostics = Diagnostics(session)
    session.wait(lambda: commands)
    enable(session, False)
    session.wait(lambda: [gaze.mode for gaze in gazes[-10:]] == [msg.Gaze.HOLDING] * 10)
    commands.clear()

    controller.stop(signal.SIGTERM)
    session.start('pipeline', hold_file=tmp_path / 'held')
    session.wait(lambda: diagnostics.says('eyeball_controller', 'before the restart: disabled'))
    gazes.clear()
    session.wait(lambda: len(gazes) > 20)
    assert not commands
    enable(session, True)
    session.wait(lambda: commands)
    assert not (tmp_path / 'held').exists()


def test_nonsense_on_the_stages_topics_is_refused_and_the_nodes_go_on(session):
    node, camera = session.start('pipeline', faces=True), Camera(session).connect()
    kinds = {
        'motion': msg.Motion,
        'salience': msg.Salience,
        'choice': msg.Choice,
        'tracks': msg.Tracks,
    }
    for topic, kind in kinds.items():
        publisher = session.node.create_publisher(kind, topic, 1)

        def refused(publisher=publisher, kind=kind, topic=topic):
            publisher.publish(kind(header=header(1)))
            return f'refused a message on /{topic}' in node.output

        camera.play_until(refused, topic)
        session.node.destroy_publisher(publisher)
    camera.gazes.clear()
    camera.play_until(lambda: len(camera.gazes) > 5)
    assert np.isfinite([(gaze.x, gaze.y) for gaze in camera.gazes]).all()
