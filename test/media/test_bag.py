import math
import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest
import yaml
from hypothesis import example, given
from hypothesis import strategies as st
from samples import IMAGE, MS, START, BagBuilder, cut, texture, walk, write_bag

from gaze_active_sampling.errors import InputError
from gaze_active_sampling.geometry.joints import JointParameters
from gaze_active_sampling.media import compression
from gaze_active_sampling.media.recording import open_recording
from gaze_active_sampling.media.source import DamageError

pytest.importorskip('rosbags')

FRAMES = [texture(160, 120, seed) for seed in range(30)]
TINY = np.zeros((4, 4, 3), np.uint8)
KINDS = [
    ('mcap', None),
    ('mcap', 'storage'),
    ('mcap', 'message'),
    ('mcap', 'file'),
    ('sqlite3', None),
    ('sqlite3', 'message'),
    ('sqlite3', 'file'),
    ('ros1', None),
    ('ros1', 'bz2'),
    ('ros1', 'lz4'),
]


def make(folder, storage, compression=None, frames=FRAMES):
    """The bag, and the one file that holds its messages."""
    path = write_bag(folder / ('a.bag' if storage == 'ros1' else 'a'), frames, storage, compression)
    return path, next(path.glob('a*')) if path.is_dir() else path


def assert_first_frames(frames):
    for number, frame in enumerate(frames):
        np.testing.assert_array_equal(frame.image, FRAMES[number])
        assert frame.stamp == START + number * 100 * MS


@pytest.mark.parametrize(('storage', 'compression'), KINDS)
def test_every_kind_of_bag_gives_its_frames_as_a_folder_or_a_bare_file(
    tmp_path, storage, compression
):
    (tmp_path / 'new').mkdir()
    paths = make(tmp_path / 'new', storage, compression)
    odd = (tmp_path / 'new').rename(tmp_path / 'опыт #1? 50%20')
    for path in paths:
        recording = open_recording(odd / path.relative_to(tmp_path / 'new'))
        frames = list(recording)
        assert (recording.topic, recording.count, len(frames)) == ('/camera/image_raw', 30, 30)
        assert_first_frames(frames)


@pytest.mark.parametrize(('storage', 'compression'), KINDS)
def test_a_cut_bag_gives_its_frames_and_then_says_where_it_ends(tmp_path, storage, compression):
    path, file = make(tmp_path, storage, compression)
    cut(file, 0.8)
    frames = []
    with pytest.raises(DamageError) as error:
        frames.extend(open_recording(path))
    assert (15 if compression else 23) <= len(frames) <= 24
    assert_first_frames(frames)
    assert f'after frame {len(frames) - 1} ' in str(error.value)


@pytest.fixture(scope='module', params=['mcap', 'sqlite3', 'ros1'])
def small_file(request, tmp_path_factory):
    return make(tmp_path_factory.mktemp('small'), request.param, frames=FRAMES[:3])[1]


@given(share=st.floats(0, 0.9999))
@example(share=0.99)
def test_a_bag_cut_anywhere_is_reported_and_gives_no_wrong_frame(small_file, share):
    copy = cut(shutil.copy(small_file, small_file.with_stem('copy')), share)
    frames = []
    with pytest.raises(InputError):
        frames.extend(open_recording(copy))
    assert_first_frames(frames)


@pytest.fixture(params=['mcap', 'sqlite3'])
def split_bag(request, tmp_path):
    """Eleven files of one frame each."""
    whole = tmp_path / 'whole'
    whole.mkdir()
    for number in range(11):
        with BagBuilder(tmp_path / f'part_{number}', request.param) as bag:
            bag.image(FRAMES[number], START + number * 100 * MS)
        shutil.copy(next(bag.path.glob('part*')), whole)
    metadata = yaml.safe_load((bag.path / 'metadata.yaml').read_text())
    names = [next(whole.glob(f'part_{number}.*')).name for number in range(11)]
    metadata['rosbag2_bagfile_information']['relative_file_paths'] = names
    (whole / 'metadata.yaml').write_text(yaml.safe_dump(metadata))
    return whole


def test_a_split_bag_is_read_in_order_even_without_its_metadata(split_bag):
    for _ in range(2):
        frames = list(open_recording(split_bag))
        assert len(frames) == 11
        assert_first_frames(frames)
        (split_bag / 'metadata.yaml').unlink(missing_ok=True)


def test_a_missing_part_of_a_split_bag_is_damage(split_bag):
    next(split_bag.glob('part_4.*')).unlink()
    with pytest.raises(DamageError, match=r'after frame 3 .*part_4'):
        list(open_recording(split_bag))


def test_messages_that_a_killed_recorder_left_in_the_write_ahead_log_are_read(tmp_path):
    path, file = make(tmp_path, 'sqlite3', frames=FRAMES[:1])
    with closing(sqlite3.connect(file)) as database:
        database.executescript(
            'PRAGMA journal_mode = WAL; INSERT INTO messages (topic_id, timestamp, data) '
            'SELECT topic_id, timestamp + 1, data FROM messages'
        )
        left = shutil.copytree(path, tmp_path / 'left behind')
    assert len(list(open_recording(left))) == 2


def test_bad_frames_are_skipped_and_counted(tmp_path):
    with BagBuilder(tmp_path / 'bag') as bag:
        bag.image(TINY, START)
        bag.image(TINY, START + MS, encoding='h264')
        bag.raw('/camera/image_raw', IMAGE, START + 2 * MS, b'\0\1\0\0junk')
        bag.image(TINY, START + 3 * MS)
    recording = open_recording(bag.path)
    assert [number for number, _ in recording.numbered()] == [0, 3]
    assert recording.skipped == 2


def test_several_image_topics_are_listed_and_one_can_be_chosen(tmp_path):
    with BagBuilder(tmp_path / 'bag') as bag:
        bag.image(FRAMES[1], START, topic='/left/image')
        bag.png(FRAMES[0], START, topic='/right/image/compressed')
    for topic in None, '/middle':
        with pytest.raises(InputError, match='/left/image, /right/image/compressed'):
            open_recording(bag.path, topic)
    for topic in 'right/image', '/right/image/compressed':
        assert_first_frames([next(iter(open_recording(bag.path, topic)))])


@pytest.mark.parametrize(('raw_frames', 'chosen'), [(10, 'image_raw'), (4, 'image_raw/compressed')])
def test_one_camera_under_several_topics_and_beside_our_overlay_needs_no_choice(
    tmp_path, raw_frames, chosen
):
    with BagBuilder(tmp_path / 'bag') as bag:
        bag.info((4, 4), 5.0, START, topic='/camera_info')
        for n in range(10):
            bag.image(TINY, START + n * MS, topic='/head/overlay')
            for topic in 'image_raw/compressed', 'image_raw/zstd', 'image_rect/compressed':
                bag.png(TINY, START + n * MS, topic=f'/camera/{topic}')
            if n < raw_frames:
                bag.image(TINY, START + n * MS)
    recording = open_recording(bag.path)
    assert recording.topic == f'/camera/{chosen}'
    assert [frame.camera.fx for frame in recording] == [5.0] * 10


@pytest.mark.parametrize(('storage', 'packing'), [kind for kind in KINDS if kind[1]])
def test_nothing_is_unpacked_past_the_limit(tmp_path, monkeypatch, storage, packing):
    path, _ = make(tmp_path, storage, packing, [np.zeros((1000, 1000, 3), np.uint8)])
    assert len(list(open_recording(path))) == 1
    monkeypatch.setattr(compression, 'MAX_UNPACKED', 2**20)
    monkeypatch.setattr(compression, '_FILE_ALLOWANCE', 2**20)
    with pytest.raises(InputError, match='unpacks to over the limit of 1 MiB'):
        list(open_recording(path))


def test_a_bag_without_images_lists_what_it_has(tmp_path):
    with BagBuilder(tmp_path / 'bag') as bag:
        bag.joints({'pan': 0}, START)
    with pytest.raises(InputError, match=r'no images; it has /joint_states \(sensor_msgs/msg/Joi'):
        open_recording(bag.path)


@pytest.mark.parametrize('storage', ['mcap', 'ros1'])
@pytest.mark.parametrize('skew', [0, 5 * 3600_000 * MS])
def test_each_frame_gets_the_pose_at_its_stamp_and_the_intrinsics(tmp_path, storage, skew):
    with BagBuilder(tmp_path / ('a.bag' if storage == 'ros1' else 'a'), storage) as bag:
        for ms in range(0, 3000, 10):
            time = START + ms * MS
            if ms % 250 == 0:  # the head turns at 0.1 and -0.2 rad/s
                bag.joints({'wheel': 1, 'tilt': -ms / 5000, 'pan': ms / 10000}, time, time + skew)
                bag.joints({'pan': math.nan, 'tilt': math.nan}, time + 1, time + 1 + skew)
                bag.joints({'pan': 1, 'tilt': 1}, time + 2, topic='/ptu/cmd')
            if ms % 100 == 30 and ms < 2700:
                bag.image(TINY, time)
                bag.info((4, 4), 5.0, time + MS)
    frames = list(open_recording(bag.path))
    seconds = np.array([frame.stamp - START for frame in frames]) / 1e9
    np.testing.assert_allclose(
        [f.joints for f in frames], np.outer(seconds, (0.1, -0.2)), atol=1e-9
    )
    assert [frame.camera.fx for frame in frames] == [5.0] * 27


def test_a_joint_that_wraps_is_unwrapped_and_a_glitch_left_out_before_interpolating(tmp_path):
    with BagBuilder(tmp_path / 'bag') as bag:
        for ms in range(0, 1000, 20):
            pan = 1.5 if ms == 720 else math.remainder(3 + ms / 3000, math.tau)
            bag.joints({'pan': pan, 'tilt': 0}, START + ms * MS)
            if ms < 980:
                bag.image(TINY, START + (ms + 10) * MS)
    said = []
    pans = [frame.joints[0] for frame in open_recording(bag.path, warn=said.append)]
    np.testing.assert_allclose(pans, 3 + np.arange(10, 980, 20) / 3000)
    assert len(said) == 1
    assert "'pan' reads 1.5" in said[0]


def test_two_heads_in_one_bag_are_not_mixed(tmp_path):
    with BagBuilder(tmp_path / 'bag') as bag:
        for value, head in enumerate(['a', 'b'], 1):
            bag.joints({'pan': value, 'tilt': 0}, START, topic=f'/{head}/joint_states')
            bag.info((4, 4), value, START, topic=f'/{head}/camera/camera_info')
            bag.png(TINY, START, topic=f'/{head}/camera/image/compressed')
    for value, head in enumerate(['a', 'b'], 1):
        (frame,) = open_recording(bag.path, f'/{head}/camera/image')
        assert (frame.joints, frame.camera.fx) == ((value, 0), value)


def test_joints_under_other_names_are_listed_and_can_be_named(tmp_path):
    with BagBuilder(tmp_path / 'bag') as bag:
        bag.joints({'yaw': 0.1, 'pitch': 0.2}, START)
        bag.image(TINY, START)
    said = []
    assert [frame.joints for frame in open_recording(bag.path, warn=said.append)] == [None]
    assert 'joint_names from pitch, yaw' in said[0]
    (frame,) = open_recording(bag.path, joints=JointParameters(('yaw', 'pitch'), (1, -1)))
    assert frame.joints == (0.1, -0.2)


def test_zero_stamps_give_way_to_the_time_of_recording(tmp_path):
    with BagBuilder(tmp_path / 'bag') as bag:
        for number, frame in enumerate(walk(4)):
            bag.image(frame, START + number * 50 * MS, stamp=0)
    said = []
    stamps = [frame.stamp for frame in open_recording(bag.path, warn=said.append)]
    assert (stamps, len(said)) == ([0, 50 * MS, 100 * MS, 150 * MS], 1)


@pytest.mark.parametrize('camera', ['depth/frontleft', 'camera/hand_mono', 'camera/hand_color'])
def test_other_tools_raw_and_compressed_bags_show_the_same_picture(shared_data, camera):
    (raw,), (packed,) = (
        open_recording(shared_data / 'bags' / f'ros1_ctu_{kind}.bag', f'/spot/{camera}/image')
        for kind in ('raw', 'compressed')
    )
    assert np.corrcoef(raw.image.ravel(), packed.image.ravel())[0, 1] > 0.98
