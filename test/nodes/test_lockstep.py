"""Recordings and the virtual head through the real executables, against the library."""

import csv
import math
import subprocess
import sys
import time

import numpy as np
import pytest
from rig import Camera, scanpath
from samples import MS, START, BagBuilder, cut, walk, write_folder, write_video
from sensor_msgs.msg import CameraInfo, Image, JointState

from gaze_active_sampling import GazeSampler, msg
from gaze_active_sampling.control.parameters import LimitParameters
from gaze_active_sampling.media.streams import stamp_of
from gaze_active_sampling.nodes.support.inputs import profile
from gaze_active_sampling.sim.loop import closed_loop
from gaze_active_sampling.sim.scenes import open_scene
from gaze_active_sampling.sim.virtual_head import VirtualHead, VirtualHeadParameters

KEPT = profile(1000, kept=True)


def replay(session, path, **parameters):
    gazes = session.record(msg.Gaze, 'gaze', KEPT)
    session.meet(*session.start_stages(lockstep=True, drive=False, **parameters))
    player = session.start('player', input=path, lockstep=True, **parameters)
    session.wait(lambda: player.poll() is not None, 300, 'the player to end')
    assert player.returncode == 0, player.output
    played = int(player.output.partition('played')[2].split()[0])
    session.wait(lambda: len(gazes) >= played)
    return gazes


def gaze_run(path, out, *options):
    command = [sys.executable, '-m', 'gaze_active_sampling.cli', 'run', path, '--out', out]
    subprocess.run([*command, *options], check=True, capture_output=True)
    with (out / 'scanpath.csv').open() as file:
        return [
            (*(float(row[name]) for name in ('x', 'y', 'pan', 'tilt', 'disorder')), row['regime'])
            for row in csv.DictReader(file)
        ]


def rows(gazes):
    return [(g.x, g.y, g.pan, g.tilt, g.disorder, g.regime) for g in gazes]


def virtual_head(**hardware):
    params = VirtualHeadParameters(**{'image_size': (320, 240), 'frame_rate': 15.0} | hardware)
    return VirtualHead(open_scene(None), params, LimitParameters())


@pytest.mark.parametrize('preset', ['default', 'paper'])
def test_replay_equals_gaze_run(session, tmp_path, preset):
    video = write_video(tmp_path / 'a walk é.mp4', walk(60))
    expected = gaze_run(video, tmp_path / 'out', '--seed', '7', '--preset', preset)
    assert len(expected) == 60
    assert rows(replay(session, video, seed=7, preset=preset)) == expected


def test_replay_with_faces_equals_gaze_run(session, tmp_path):
    head, frames = virtual_head(start_pose=(-0.7, -0.2)), []
    for number in range(40):
        head.advance(number * 500 * MS)
        frames.append(head.picture())
    folder = write_folder(tmp_path / 'frames', frames)
    gazes = replay(session, folder, faces=True, fps=10)
    assert rows(gazes) == gaze_run(folder, tmp_path / 'out', '--faces', '--fps', '10')
    assert any(gaze.mode == gaze.EYE_CONTACT for gaze in gazes)


def test_replay_of_a_bag_with_joints_equals_gaze_run_and_sends_no_command(session, tmp_path):
    head = virtual_head()
    with BagBuilder(tmp_path / 'bag') as bag:
        for frame, gaze in closed_loop(head, GazeSampler(drive=True), 4):
            time, (pan, tilt) = START + frame.stamp, frame.joints
            bag.info((320, 240), frame.camera.fx, time)
            bag.image(frame.image, time)
            bag.joints({'tilt': tilt + 0.1, 'pan': 0.3 - pan}, time + 5 * MS)
            number = np.array(gaze.command.position)
            empty = np.zeros(0)
            fields = ['pan', 'tilt'], number, empty, empty
            bag.message('/joint_commands', 'sensor_msgs/msg/JointState', time, None, *fields)
    mount = {'joint_signs': [-1, 1], 'joint_offsets': [0.3, 0.1]}
    options = [word for name, value in mount.items() for word in ('--set', f'{name}={value}')]
    gazes = replay(session, bag.path, **mount)
    assert rows(gazes) == gaze_run(bag.path, tmp_path / 'out', *options)
    assert np.ptp([gaze.info.pan for gaze in gazes]) > 0.2
    assert not any(map(session.node.count_publishers, ('joint_trajectory', 'joint_commands')))


def test_replay_of_real_footage_with_faces_equals_gaze_run(session, tmp_path, shared_data):
    clip = shared_data / 'clips' / 'caviar' / 'shop_corridor.mp4'
    assert rows(replay(session, clip, faces=True)) == gaze_run(clip, tmp_path, '--faces')


def test_the_closed_loop_equals_the_librarys_and_follows_the_one_event(session):
    gazes = session.record(msg.Gaze, 'gaze', KEPT)
    truths = session.record(msg.GroundTruth, 'ground_truth', KEPT)
    # The run takes moments, so its last node starts only when the head knows of this process.
    session.start('virtual_head', lockstep=True, image_size=[320, 240], frame_rate=15, duration=16)
    session.meet('virtual_head')
    session.start_stages(lockstep=True)
    head = virtual_head()
    exact = head.command  # a message holds a duration in whole nanoseconds
    head.command = lambda position, duration: exact(position, int(duration * 10**9) / 10**9)
    expected = [gaze for _, gaze in closed_loop(head, GazeSampler(drive=True), 16)]
    session.wait(lambda: len(gazes) == len(truths) == len(expected), 300)
    assert scanpath(gazes) == scanpath(expected)
    errors = [truth.error for truth in truths if truth.phase == 'one event']
    assert np.mean(np.less(errors, math.radians(4))) > 0.3


def test_lock_step_gives_up_on_topics_that_do_not_follow_the_frames(session):
    node = session.start('pipeline', lockstep=True)
    session.node.create_publisher(JointState, 'joint_states', KEPT)
    latched = session.node.create_publisher(CameraInfo, 'camera_info', KEPT)
    latched.publish(
        CameraInfo(width=160, height=120, k=[99.0, 0.0, 80.0, 0.0, 99.0, 60.0, 0.0, 0.0, 1.0])
    )
    camera = Camera.in_lockstep(session)
    session.meet('foveation_flow')
    assert [camera.ask().info.fx for _ in range(5)] == [99.0] * 5
    assert node.output.count('not awaited') == 2


def test_the_player_keeps_the_recordings_pace_and_loops(session, tmp_path):
    images = session.record(Image, 'image_raw')
    began = time.monotonic()
    session.start('player', input=write_video(tmp_path / 'walk.mp4', walk(10)), loop=True, rate=0.5)
    session.wait(lambda: len(images) > 21)
    assert time.monotonic() - began > 2 * 1.8
    tenths = [round(stamp_of(image) / (100 * MS)) for image in images[:21]]
    assert tenths == [(tenths[0] + number) % 10 for number in range(21)]


def test_a_truncated_video_is_played_up_to_the_damage(session, tmp_path):
    video = cut(write_video(tmp_path / 'walk.avi', walk(40), codec='MJPG'), 0.6)
    images, player = (
        session.record(Image, 'image_raw'),
        session.start('player', input=video, rate=5),
    )
    session.wait(lambda: player.poll() is not None and images)
    assert player.returncode == 2
    assert 'is damaged after frame' in player.output
