"""What cameras send, through the real nodes: video packets, holes and doubtful intrinsics."""

from importlib import import_module

import numpy as np
import pytest
from rig import Camera, header, scanpath
from samples import MS, START, BagBuilder, video_packets, walk, walker_at, write_video
from sensor_msgs.msg import CameraInfo, CompressedImage

from gaze_active_sampling import GazeSampler, msg
from gaze_active_sampling.media.recording import open_recording
from gaze_active_sampling.nodes.support.inputs import profile


def packet_message(transport, data, stamp):
    if transport == 'compressed':
        return CompressedImage(header=header(stamp), format='h264', data=data)
    package = {'ffmpeg': 'ffmpeg_image_transport_msgs', 'foxglove': 'foxglove_msgs'}[transport]
    pytest.importorskip(package)
    types = import_module(f'{package}.msg')
    if transport == 'ffmpeg':
        return types.FFMPEGPacket(header=header(stamp), encoding='libx264', data=data)
    return types.CompressedVideo(timestamp=header(stamp).stamp, format='h264', data=data)


@pytest.mark.parametrize('transport', ['compressed', 'ffmpeg', 'foxglove'])
def test_live_video_that_is_joined_between_key_frames_is_followed(session, transport):
    packets = video_packets(list(walk(40)), tune='zerolatency')[5:]
    messages = [packet_message(transport, data, START + n * 100 * MS) for n, data in packets]
    gazes = session.record(msg.Gaze, 'gaze')
    session.start('pipeline', image_transport=transport)
    camera = session.publisher(type(messages[0]), f'image_raw/{transport}')
    session.meet('eyeball_controller')
    for (number, _), message in zip(packets, messages, strict=True):
        camera.publish(message)
        session.wait(lambda n=number: len(gazes) >= n - 9, what='a gaze')
    assert [gaze.info.stamp for gaze in gazes] == [START + n * 100 * MS for n in range(10, 40)]
    errors = [np.hypot(*np.subtract((g.x, g.y), walker_at(n))) for n, g in enumerate(gazes, 10)]
    assert np.median(errors) < 15


@pytest.mark.parametrize('transport', ['ffmpeg', 'foxglove'])
def test_the_player_can_send_video(session, tmp_path, transport):
    packet_message(transport, b'', 0)
    gazes, clip = session.record(msg.Gaze, 'gaze'), write_video(tmp_path / 'a.mp4', walk(10))
    session.start('pipeline', image_transport=transport)
    session.start('player', input=clip, loop=True, image_transport=transport)
    session.wait(lambda: len(gazes) > 15, what='gazes')
    assert (gazes[-1].info.width, gazes[-1].info.height) == (160, 120)


def test_a_live_rectified_topic_is_not_undistorted_again(session):
    session.start('pipeline', '-r', 'image_raw:=image_rect')
    camera, infos = Camera(session, 'image_rect'), session.publisher(CameraInfo, 'camera_info')
    info = CameraInfo(width=160, height=120, d=[-0.3, 0.1, 0.0, 0.0, 0.0])
    info.k = np.array([150, 0, 80, 0, 150, 60, 0, 0, 1.0])
    info.p = np.array([120, 0, 80, 0, 0, 120, 60, 0, 0, 0, 1.0, 0])
    infos.publish(info)
    camera.play_until(lambda: camera.gazes and camera.gazes[-1].info.fx == 120, "P's focal length")
    assert not any(camera.gazes[-1].info.distortion)


@pytest.mark.parametrize('transport', ['raw', 'compressed'])
def test_depth_with_holes_replays_as_the_library_reads_it(session, tmp_path, transport):
    random = np.random.default_rng(0)
    with BagBuilder(tmp_path / 'bag') as bag:
        for number, frame in enumerate(walk(12)):
            depth = np.where(random.random((120, 160)) < 0.05, np.nan, 1 + frame[..., 1] / 50)
            bag.image(depth.astype('f4'), START + number * 100 * MS, encoding='32FC1')
    gazes = session.record(msg.Gaze, 'gaze', profile(100, kept=True))
    session.start('pipeline', lockstep=True, image_transport=transport)
    session.meet('eyeball_controller')
    session.start('player', input=bag.path, lockstep=True, image_transport=transport)
    session.wait(lambda: len(gazes) == 12, what='every gaze')
    assert scanpath(gazes) == scanpath(map(GazeSampler().process, open_recording(bag.path)))
