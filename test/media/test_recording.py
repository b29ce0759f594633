import struct
from pathlib import Path

import cv2
import numpy as np
import pytest
from samples import MS, cut, texture, walk, write_folder, write_video, write_y4m

from gaze_active_sampling.errors import InputError
from gaze_active_sampling.media.recording import open_recording
from gaze_active_sampling.media.source import DamageError, in_natural_order
from gaze_active_sampling.media.video import VideoClock

CONTAINERS = [('mp4', 'mp4v'), ('mov', 'mp4v'), ('mkv', 'mp4v'), ('avi', 'MJPG')]


@pytest.mark.parametrize(('suffix', 'codec'), CONTAINERS)
def test_a_video_gives_every_frame_at_its_time_on_every_pass(tmp_path, suffix, codec):
    path = write_video(tmp_path / f'видео 映像 50%.{suffix}', walk(20), 25, codec)
    recording = open_recording(path)
    for _ in range(2):
        frames = list(recording)
        assert [frame.stamp for frame in frames] == [n * 40 * MS for n in range(20)]
    for frame, original in zip(frames, walk(20), strict=True):
        assert cv2.absdiff(frame.image, original).mean() < 8


def test_a_video_whose_rate_varies_keeps_its_own_timestamps(tmp_path):
    path = write_video(tmp_path / 'clip.mp4', walk(20), 10)
    data = bytearray(path.read_bytes())
    table = data.rindex(b'stts')
    tick = struct.unpack_from('>I', data, table + 16)[0]
    data[table + 8 : table + 20] = struct.pack('>5I', 2, 10, tick // 2, 10, tick * 3 // 2)
    for name in b'stts', b'stbl', b'minf', b'mdia', b'trak', b'moov':
        box = data.rindex(name) - 4
        struct.pack_into('>I', data, box, struct.unpack_from('>I', data, box)[0] + 8)
    path.write_bytes(data)
    stamps = [frame.stamp for frame in open_recording(path)]
    assert np.diff(stamps).tolist() == [50 * MS] * 10 + [150 * MS] * 9


@pytest.mark.parametrize(
    'places',
    [
        [0] * 81,
        [*range(79), 0, 0],
        [*range(9), 8, *range(10, 81)],
        [0, *(start + offset for start in range(0, 80, 4) for offset in (4, 2, 1, 3))],
        [*range(40), *range(1, 42)],
    ],
    ids=['none', 'last missing', 'repeated', 'decoding order', 'joined files'],
)
def test_useless_timestamps_give_way_to_the_frame_rate(places):
    clock = VideoClock(25)
    times = [clock.time(number, 40.0 * place) for number, place in enumerate(places)]
    assert min(np.diff(times)) >= 20 * MS
    assert times[8:] == [number * 40 * MS for number in range(8, 81)]


def test_a_real_video_stamped_in_decoding_order_keeps_its_length(shared_data):
    stamps = [frame.stamp for frame in open_recording(shared_data / 'clips/find/012.mp4')]
    assert stamps[-1] == pytest.approx(395 * 1001 / 24 * MS, abs=MS)


@pytest.mark.parametrize(('suffix', 'codec'), CONTAINERS[2:])
def test_a_cut_video_gives_its_frames_and_then_says_where_it_ends(tmp_path, suffix, codec):
    noisy = (texture(160, 120, seed) for seed in range(60))
    path = cut(write_video(tmp_path / f'clip.{suffix}', noisy, 10, codec), 0.5)
    frames = []
    with pytest.raises(DamageError) as error:
        frames.extend(open_recording(path))
    assert 20 <= len(frames) <= 31
    assert f'after frame {len(frames) - 1} ' in str(error.value)
    assert f'byte {path.stat().st_size:,}' in str(error.value)


def test_a_video_whose_end_is_zeros_is_damaged(tmp_path):
    path = write_video(tmp_path / 'clip.avi', walk(40), 10, 'MJPG')
    size = path.stat().st_size
    path.write_bytes(path.read_bytes()[: size // 2].ljust(size, b'\0'))
    with pytest.raises(DamageError, match='zeros'):
        list(open_recording(path))


def test_an_mp4_that_lost_its_index_says_so(tmp_path):
    with pytest.raises(DamageError, match='no index'):
        open_recording(cut(write_video(tmp_path / 'clip.mp4', walk(20)), 0.6))


def test_one_bad_frame_in_a_video_is_skipped_and_counted(tmp_path):
    path = write_video(tmp_path / 'clip.avi', walk(20), 10, 'MJPG')
    before, *frames = path.read_bytes().split(b'\xff\xd8')
    end = frames[7].index(b'\xff\xd9')
    frames[7] = bytes(end) + frames[7][end:]
    path.write_bytes(b'\xff\xd8'.join([before, *frames]))
    recording = open_recording(path)
    assert [number for number, _ in recording.numbered()] == [*range(7), *range(8, 20)]
    assert recording.skipped == 1


def test_a_folder_is_read_in_natural_order_past_stray_files(tmp_path):
    names = ['Frame1.PNG', 'frame2.png', 'FRAME03.Bmp', 'frame10.JPG', 'frame100.tiff']
    for level, name in enumerate(names):
        picture = np.full((8, 8), 40 * level, np.uint8)
        (tmp_path / name).write_bytes(cv2.imencode(f'.{name.split(".")[1]}', picture)[1])
    for stray in 'notes.txt', '._frame2.png', 'Thumbs.db', 'old.bag':
        (tmp_path / stray).write_text('stray')
    (tmp_path / 'folder.png').mkdir()
    recording = open_recording(tmp_path, fps=4)
    assert [(f.image[0, 0], f.stamp) for f in recording] == [
        (40 * n, 250 * MS * n) for n in range(5)
    ]
    assert recording.skipped == 0


@pytest.mark.parametrize(
    'names',
    [
        [str(round(1700000000 + n * 0.05, 2)) for n in range(30)],
        [f't{n / 8}_left' for n in range(100)],
        [f'clip1.{n}' for n in range(120)],
        [f'{n // 8}.{n % 8 * 62_500_000}' for n in range(20)],
    ],
    ids=['seconds', 'eighths', 'a counter after a point', 'seconds and nanoseconds'],
)
def test_numbers_with_a_point_are_put_in_order(names):
    paths = [Path(f'{name}.png') for name in names]
    assert in_natural_order(sorted(paths, reverse=True)) == paths


@pytest.mark.parametrize('form', ['grey', 'colour', '12 bits'])
def test_a_tiff_stack_gives_each_page_also_in_a_folder_and_when_cut(tmp_path, form):
    pictures = [frame if form == 'colour' else frame[..., 1].copy() for frame in walk(12)]
    pages = [np.uint16(16) * p.astype('u2') for p in pictures] if form == '12 bits' else pictures
    for name in 'a.tif', 'b.tif':
        cv2.imwritemulti(str(tmp_path / name), pages)
    recording = open_recording(tmp_path / 'a.tif', fps=10)
    assert (recording.count, list(recording)[-1].stamp) == (12, 1100 * MS)
    np.testing.assert_array_equal([f.image for f in open_recording(tmp_path)], pictures * 2)
    frames = []
    with pytest.raises(DamageError, match='breaks off'):
        frames.extend(open_recording(cut(tmp_path / 'a.tif', 0.55)))
    np.testing.assert_array_equal([frame.image for frame in frames], pictures[:6])
    with pytest.raises(DamageError, match='after frame 0'):
        list(open_recording(cut(tmp_path / 'b.tif', 0.13)))


@pytest.mark.parametrize(('cos', 'sin', 'turns'), [(0, 1, 1), (-1, 0, 2), (0, -1, 3)])
def test_a_video_with_a_rotation_tag_is_upright(tmp_path, cos, sin, turns):
    (upright,) = walk(1)
    path = write_video(tmp_path / 'clip.mp4', [np.rot90(upright, turns).copy()] * 2)
    data = bytearray(path.read_bytes())
    matrix = np.array([cos, sin, 0, -sin, cos]) << 16  # ISO 14496-12: a clockwise turn
    struct.pack_into('>5i', data, data.rindex(b'tkhd') + 44, *matrix)
    path.write_bytes(data)
    assert cv2.absdiff(next(iter(open_recording(path))).image, upright).mean() < 8


@pytest.mark.parametrize(('stored', 'aspect'), [((80, 120), '2:1'), ((160, 60), '1:2')])
def test_a_video_with_oblong_pixels_is_given_square_ones(tmp_path, stored, aspect):
    (shown,) = walk(1)
    (frame,) = open_recording(write_y4m(tmp_path / 'a.y4m', [cv2.resize(shown, stored)], aspect))
    assert cv2.absdiff(frame.image, shown).mean() < 10


def test_a_bad_file_in_a_folder_is_named_and_keeps_its_number(tmp_path):
    folder, said = write_folder(tmp_path / 'frames', walk(4)), []
    cut(folder / '1.png', 0.5)
    recording = open_recording(folder, warn=said.append)
    assert [number for number, _ in recording.numbered()] == [0, 2, 3]
    assert recording.skipped == len(said) == 1
    assert '1.png' in said[0]


@pytest.mark.parametrize(
    ('name', 'content', 'cause'),
    [
        ('missing.mp4', None, 'No such file'),
        ('empty.mp4', b'', 'is empty'),
        ('text.mp4', b'not a video\n' * 99, 'not a readable video'),
        ('notes.txt', b'not a video\n' * 999, 'not a readable video'),
        ('text.png', b'not a picture', 'no readable frame'),
        ('.', None, 'holds no images'),
    ],
)
def test_an_unusable_input_is_refused_with_its_cause(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        list(open_recording(tmp_path / name))


def test_a_video_past_the_size_limit_is_refused_on_opening(tmp_path):
    path = tmp_path / 'huge.y4m'
    path.write_bytes(b'YUV4MPEG2 W9000 H9000 F25:1 Ip A1:1 Cmono\nFRAME\n')
    with pytest.raises(InputError, match='9000x9000: the limit'):
        open_recording(path)


def test_options_of_another_kind_of_input_are_refused(tmp_path):
    path = write_video(tmp_path / 'clip.mp4', walk(2))
    with pytest.raises(InputError, match='not a bag'):
        open_recording(path, '/image')
    with pytest.raises(InputError, match='its own times'):
        open_recording(path, fps=5)
