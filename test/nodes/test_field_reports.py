"""What users of similar nodes have run into, through the real executables."""

import math
import os
import signal
import time
from itertools import count
from pathlib import Path

import cv2
import numpy as np
import pytest
from rig import PERIOD, Camera, header, image, scanpath
from rosgraph_msgs.msg import Clock
from samples import START, walk, walker_at
from sensor_msgs.msg import CameraInfo, CompressedImage

from gaze_active_sampling import GazeSampler
from gaze_active_sampling.nodes.support.catalogue import STAGES
from gaze_active_sampling.nodes.support.inputs import profile
from gaze_active_sampling.signals import Frame

HOUR = 3600 * 10**9
GREYS = [cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY) for frame in walk(93)]


def library_scanpath(pictures):
    sampler, stamps = GazeSampler(), count(START + PERIOD, PERIOD)
    return scanpath(sampler.process(Frame(picture, next(stamps))) for picture in pictures)


def share_near_the_walker(gazes):
    return np.mean([math.dist((g.x, g.y), walker_at(n)) < 20 for n, g in enumerate(gazes)][10:])


def test_frames_of_a_best_effort_camera_arrive(session):
    session.start('pipeline')
    camera = Camera(session, qos=profile(5, reliable=False))
    camera.play_until(lambda: len(camera.gazes) > 10)


def test_a_reliable_camera_gets_a_reliable_subscriber(session):
    session.start('pipeline')
    Camera(session).connect()
    (subscriber,) = session.node.get_subscriptions_info_by_topic('/image_raw')
    assert subscriber.qos_profile.reliability == profile(1).reliability


@pytest.mark.parametrize('bits', [10, 12, 16])
def test_each_encoding_gives_the_gaze_of_the_grey_picture(session, bits):
    def yuv(grey, first):
        colour = np.full_like(grey, 90)
        return np.dstack([grey, colour] if first else [colour, grey])

    def deep(grey, order):
        return (grey.astype(np.uint16) << (bits - 8)).astype(f'{order}u2')

    writers = [
        lambda grey: image(yuv(grey, True), 'yuv422_yuy2'),
        lambda grey: image(yuv(grey, True), 'yuyv', padding=6),
        lambda grey: image(yuv(grey, False), 'yuv422'),
        lambda grey: image(yuv(grey, False), 'uyvy'),
        lambda grey: image(grey, 'mono8', padding=3),
        lambda grey: image(deep(grey, '<'), 'mono16'),
        lambda grey: image(deep(grey, '>'), 'mono16'),
        lambda grey: image(deep(grey, '>'), '16UC1', padding=2),
    ]
    session.start('pipeline', lockstep=True)
    camera, greys = Camera.in_lockstep(session), GREYS[: 6 * len(writers)]
    gazes = [camera.ask(writers[number // 6](grey)) for number, grey in enumerate(greys)]
    assert scanpath(gazes) == library_scanpath(greys)


def test_bayer_frames_give_the_gaze_of_cv_bridges_grey_picture(session):
    bridge = pytest.importorskip('cv_bridge').CvBridge()
    session.start('pipeline', lockstep=True)
    camera, gazes, greys = Camera.in_lockstep(session), [], []
    for number, mosaic in enumerate(GREYS[:32]):
        name = 'bayer_' + ('rggb', 'bggr', 'gbrg', 'grbg')[number % 4]
        greys.append(bridge.imgmsg_to_cv2(image(mosaic, f'{name}8'), 'mono8'))
        wide = image(mosaic.astype(np.uint16) << 8, f'{name}16')
        gazes.append(camera.ask(image(mosaic, f'{name}8') if number < 16 else wide))
    assert scanpath(gazes) == library_scanpath(greys)


@pytest.mark.parametrize('format', ['jpg', 'yuv422_yuy2; jpeg compressed mono8'])
def test_compressed_frames_are_decoded_whatever_the_format_says(session, format):
    session.start(
        'pipeline', '-r', 'image_raw:=/cam/rgb', lockstep=True, image_transport='compressed'
    )
    camera = Camera.in_lockstep(session, topic='/cam/rgb/compressed', kind=CompressedImage)
    files = [cv2.imencode('.jpg', grey)[1] for grey in GREYS[:20]]
    gazes = [camera.ask(CompressedImage(format=format, data=file.tobytes())) for file in files]
    assert scanpath(gazes) == library_scanpath(cv2.imdecode(file, 0) for file in files)


def test_a_malformed_frame_is_refused_by_name_and_the_node_goes_on(session):
    node, camera = session.start('pipeline'), Camera(session).connect()
    short = image(GREYS[0])
    short.data = short.data[:-1]
    for bad, words in (short, 'truncated'), (image(GREYS[0], 'h264'), "encoding 'h264'"):
        camera.publish(bad)
        session.wait(lambda words=words: words in node.output, what=words)
        camera.ask()
    assert len(camera.gazes) == 2


def test_a_looping_bag_with_a_clock_resets_the_state_and_output_goes_on(session):
    session.start_stages(use_sim_time=True)
    clock = session.node.create_publisher(Clock, '/clock', profile(1, reliable=False))
    camera, laps = Camera(session).connect(), []
    for _ in range(2):
        camera.stamp, gazes = 5 * 10**9, []
        for grey in GREYS[:50]:
            clock.publish(Clock(clock=header(camera.stamp + PERIOD).stamp))
            gazes.append(camera.ask(image(grey)))
        assert share_near_the_walker(gazes) > 0.7
        laps.append({gaze.info.resets for gaze in gazes})
    assert laps == [{1}, {2}]
    # Nothing subscribes, so a 1 kHz clock costs the nodes nothing.
    assert clock.get_subscription_count() == 0


def test_a_change_of_size_resets_the_state(session):
    session.start('pipeline')
    camera = Camera(session).connect()
    gaze = camera.ask(image(GREYS[0][:30, :40]))
    assert gaze.info.resets == 1
    assert 0 <= gaze.x <= 39
    assert 0 <= gaze.y <= 29


def test_stamps_that_are_zero_then_jump_back_then_lie_hours_off_all_get_a_gaze(session):
    node, camera = session.start('pipeline'), Camera(session).connect()
    camera.pose = 0.2, 0.1
    for _ in range(20):
        camera.ask(stamp=0)
    for jump in -HOUR, 5 * HOUR:
        camera.stamp += jump
        camera.joint_skew = -3 * HOUR
        for _ in range(20):
            camera.ask()
    assert len(camera.gazes) == 60
    camera.pose = -0.3, 0.0
    camera.play_until(lambda: abs(camera.gazes[-1].info.pan + 0.3) < 0.02, 'the joints to count')
    assert node.output.count('image stamps are zero') == 1
    assert node.output.count("not on the images' clock") == 1


def test_intrinsics_come_from_k_else_p_else_the_field_of_view(session):
    session.start('pipeline', horizontal_fov=math.pi / 2)
    publisher = session.node.create_publisher(CameraInfo, 'camera_info', profile(1, kept=True))
    camera = Camera(session).connect()
    k, p = np.zeros(9), np.zeros(12)
    for focal, matrix, fy in (200.0, p, 5), (300.0, k, 4), (80.0, None, 0):
        if matrix is None:
            k[:], p[:] = 0, 0
        else:
            matrix[[0, fy, 2, fy + 1]] = focal, focal, 79.5, 59.5
        # Once only, as a driver that latches it would.
        publisher.publish(CameraInfo(width=160, height=120, k=k, p=p))
        camera.gazes.clear()
        camera.play_until(lambda f=focal: any(g.info.fx == pytest.approx(f) for g in camera.gazes))


def catches(process, number):
    status = Path(f'/proc/{process.pid}/status').read_text()
    return int(status.partition('SigCgt:')[2].split()[0], 16) >> (number - 1) & 1


@pytest.mark.parametrize('how', [signal.SIGINT, signal.SIGTERM])
def test_a_signal_ends_each_node_cleanly_also_during_start_up(session, how):
    for delay in 0.0, 0.1, 0.25, 0.5:
        process = session.start('pipeline')
        session.wait(lambda p=process: catches(p, signal.SIGTERM), what='Python to start')
        time.sleep(delay)
        assert process.stop(how) == 0
        assert process.output == ''
    nodes = [*session.start_stages(faces=True).values(), session.start('virtual_head')]
    gazes = Camera(session, topic='unused').gazes
    session.wait(lambda: gazes)
    assert [node.stop(how) for node in nodes] == [0] * 6


def test_the_shipped_file_applies_to_pipeline_in_a_namespace(session, tmp_path):
    shipped = Path(__file__).parents[2] / 'config' / 'head.yaml'
    file = tmp_path / 'head.yaml'
    file.write_text(shipped.read_text().replace('# horizontal_fov: 1.05', 'horizontal_fov: 2'))
    session.start('pipeline', '-r', '__ns:=/robot/left', '--params-file', str(file))
    camera = Camera(session, '/robot/left/image_raw', namespace='/robot/left').connect()
    assert camera.ask().info.fx == pytest.approx(80 / math.tan(1))
    names = {(name, '/robot/left') for name in (*STAGES, 'eye_search')}
    session.wait(lambda: names <= set(session.node.get_node_names_and_namespaces()))


def test_a_node_computes_on_one_thread(session):
    variables = 'OMP_NUM_THREADS', 'OPENBLAS_NUM_THREADS', 'OPENCV_FOR_THREADS_NUM'
    os.environ.update(dict.fromkeys(variables, '1'))
    resting = session.start('pipeline', '-r', '__ns:=/idle')
    for name in variables:
        del os.environ[name]
    working = session.start('pipeline', faces=True)
    camera = Camera(session).connect()
    for frame in walk(3, (1920, 1080)):
        camera.ask(image(frame))
    session.meet('idle/foveation_flow')

    def own_threads(process):
        names = [task.read_text() for task in Path(f'/proc/{process.pid}/task').glob('*/comm')]
        return names.count(Path(f'/proc/{process.pid}/comm').read_text())

    # A pool's threads bear the process's name, and so do the executor's.
    assert own_threads(working) == own_threads(resting)
