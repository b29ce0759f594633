"""The subcommands, called in this process."""

import csv
import json
import shlex
from importlib import resources

import cv2
import numpy as np
import pytest
from samples import (
    MS,
    START,
    BagBuilder,
    cut,
    read_video,
    texture,
    walk,
    walker_at,
    write_bag,
    write_folder,
    write_video,
    write_y4m,
)

from gaze_active_sampling import GazeSampler
from gaze_active_sampling.media.recording import open_recording


@pytest.fixture
def clip(tmp_path):
    return write_video(tmp_path / 'clip.mp4', walk(40))


def scanpath(folder='out'):
    with open(f'{folder}/scanpath.csv') as file:  # noqa: PTH123
        return list(csv.DictReader(file))


def points(rows):
    return [(float(row['x']), float(row['y'])) for row in rows]


def test_run_writes_the_librarys_gazes_a_report_and_the_overlay(gaze, clip, tmp_path):
    output = gaze('run clip.mp4 --out out --seed 3 --video --set fixation_time=0.2')
    sampler = GazeSampler(seed=3, fixation_time=0.2)
    gazes = [sampler.step(image, number / 10) for number, image in enumerate(read_video(clip))]
    rows = scanpath()
    assert list(rows[0])[:6] == ['frame', 'time', 'x', 'y', 'regime', 'disorder']
    assert [(int(r['frame']), float(r['time'])) for r in rows] == [(n, n / 10) for n in range(40)]
    assert points(rows) == [(g.x, g.y) for g in gazes]
    assert [(r['regime'], float(r['disorder'])) for r in rows] == [
        (g.regime, g.disorder) for g in gazes
    ]
    assert '40/40' in output.err
    assert len(read_video('out/overlay.mp4')) == 40
    names = {path.name for path in (tmp_path / 'out').iterdir()}
    assert names == {'scanpath.csv', 'report.html', 'run.json', 'priority.npz', 'overlay.mp4'}


def test_the_recorded_command_repeats_the_run_byte_for_byte(gaze, tmp_path):
    write_folder(tmp_path / "it's 映像", walk(12))
    gaze(
        'run "it\'s 映像" --out out --preset paper --seed 2 --fps 5 '
        '--set pan_limits=-1,1 --set cascade=false'
    )
    first = {
        path: path.read_bytes() for path in (tmp_path / 'out').iterdir() if path.suffix != '.npz'
    }
    gaze(json.loads(first[tmp_path / 'out' / 'run.json'])['command'].removeprefix('gaze '))
    assert {path: path.read_bytes() for path in first} == first


def test_the_recorded_command_survives_names_that_start_with_a_dash(gaze, clip, tmp_path):
    clip.rename(tmp_path / '-a.mp4')
    gaze('run --out ./-o -- -a.mp4')
    first = scanpath('-o')
    gaze(json.loads((tmp_path / '-o' / 'run.json').read_text())['command'].removeprefix('gaze '))
    assert scanpath('-o') == first


def test_the_overlay_is_what_browsers_play_and_never_replaces_its_own_input(gaze, clip, tmp_path):
    gaze('run clip.mp4 --out out --video')
    film = (tmp_path / 'out' / 'overlay.mp4').read_bytes()
    assert film.index(b'moov') < film.index(b'avcC') < film.index(b'mdat')
    assert film[film.index(b'avcC') + 5] in (66, 77, 100)  # H.264's profiles with 8 bits in 4:2:0
    for command in 'run', 'sim':
        output = gaze(f'{command} out/overlay.mp4 --out out/../out --video', status=1)
        assert 'would replace the input' in output.err
    assert (tmp_path / 'out' / 'overlay.mp4').read_bytes() == film


def test_the_scanpath_of_an_anamorphic_video_is_in_its_stored_pixels(gaze, tmp_path):
    write_y4m(tmp_path / 'a.y4m', [cv2.resize(frame, (80, 120)) for frame in walk(40)], '2:1')
    gaze('run a.y4m --out out')
    walker = [walker_at(number, (80, 120)) for number in range(40)]
    assert np.median(np.abs(np.subtract(points(scanpath()), walker))) < 8
    assert json.loads((tmp_path / 'out' / 'run.json').read_text())['width'] == 80


def test_the_recorded_command_of_a_simulation_keeps_its_requests(gaze, tmp_path):
    gaze(
        'sim --out out --duration 1 --set image_size=64,48 --set ignore_zones=[] '
        "--at 0 'look_at 0.5 0'"
    )
    first = scanpath()
    assert first[-1]['mode'] == 'directed'
    gaze(json.loads((tmp_path / 'out' / 'run.json').read_text())['command'].removeprefix('gaze '))
    assert scanpath() == first


def test_run_names_the_people_that_the_library_sees_with_a_given_eye_model(gaze, tmp_path):
    package = resources.files('gaze_active_sampling')
    (tmp_path / '1,2').write_bytes(next(package.glob('*/weights/default.npz')).read_bytes())
    portrait = cv2.resize(cv2.imread(str(package / 'sim/face.jpg')), (160, 184))
    frames = [np.roll(np.hstack([portrait] * 2), number, axis=1) for number in range(20)]
    write_folder(tmp_path / 'frames', frames)
    gaze('run frames --fps 10 --faces --set eye_model=1,2 --out out')
    sampler = GazeSampler(faces=True)
    gazes = [sampler.step(frame, number / 10) for number, frame in enumerate(frames)]
    assert len(gazes[-1].people) == 2
    assert any(each.attended for each in gazes)
    for row, each in zip(scanpath(), gazes, strict=True):
        assert [int(id) for id in row['people'].split()] == [person.id for person in each.people]
        assert row['attended'] == str(each.attended or '')
    assert 'none.npz' in gaze('run frames --faces --set eye_model=none.npz --out out', 1).err


def test_each_observer_is_the_run_of_its_own_seed(gaze, clip):
    gaze('run clip.mp4 --out many --seed 4 --observers 3')
    gaze('run clip.mp4 --out out --seed 6')
    paths = [points(scanpath('many')[observer::3]) for observer in range(3)]
    assert paths[2] == points(scanpath())
    assert paths[0] != paths[1] != paths[2]


def test_a_cut_video_gives_its_results_and_fails(gaze, tmp_path):
    cut(write_video(tmp_path / 'clip.avi', walk(40), codec='MJPG'), 0.6)
    output = gaze('run clip.avi --out out', status=1)
    assert 15 < len(scanpath()) < 26
    place = f'damaged after frame {len(scanpath()) - 1}'
    assert place in output.err.splitlines()[-1]
    assert place in (tmp_path / 'out' / 'report.html').read_text(encoding='utf-8')


def test_a_bad_frame_is_counted_and_a_change_of_size_is_survived(gaze, tmp_path):
    cut(write_folder(tmp_path / 'frames', [*walk(4), *walk(3, (60, 90))]) / '2.png', 0.5)
    assert '6 frames, 1 skipped' in gaze('run frames --out out --video').out
    assert [row['frame'] for row in scanpath()] == list('013456')


@pytest.mark.parametrize(
    ('line', 'cause'),
    [
        ('run missing.mp4', 'missing.mp4: No such file'),
        ('run clip.mp4 --preset best', "unknown preset 'best'"),
        ('run clip.mp4 --set levy_alpha=3', 'levy_alpha must be from'),
        ('run clip.mp4 --set levy_alpha=nan', 'levy_alpha must be from'),
        ('run clip.mp4 --set levy_alfa=1', 'did you mean levy_alpha'),
        ('run clip.mp4 --set seed=1', "unknown parameter 'seed'"),
        ('run clip.mp4 --set levy_alpha', 'NAME=VALUE'),
        ('run clip.mp4 --observers 0', 'whole number from 1'),
        ('sim --set backlash=9', 'backlash must be from'),
        ('sim --duration nan', '--duration must be'),
        ('sim --duration 1 --set drop_share=1', 'no frame'),
        ('sim --topic /image', 'none is given'),
        ('sim missing.mp4', 'No such file'),
    ],
)
def test_bad_input_gives_one_line_and_leaves_earlier_results(gaze, clip, tmp_path, line, cause):
    earlier = tmp_path / 'out' / 'scanpath.csv'
    earlier.parent.mkdir()
    earlier.write_text('earlier')
    usage = 'NAME=' in cause or 'observers' in line
    (message,) = gaze(f'{line} --out out', status=2 if usage else 1).err.splitlines()
    assert cause in message
    assert [path.read_text() for path in earlier.parent.iterdir()] == ['earlier']


def test_stamps_that_are_zero_then_jump_back_then_lie_hours_off_give_a_gaze_a_frame(gaze, tmp_path):
    with BagBuilder(tmp_path / 'bag') as bag:
        for number, frame in enumerate(walk(80)):
            time = START + number * 100 * MS
            stamp = [0, time, time - 5000 * MS, time + 3 * 3600_000 * MS][number // 20]
            bag.joints({'pan': 0.25, 'tilt': 0}, time)
            bag.image(frame, time, stamp)
    gaze('run bag --out out')
    rows = scanpath()
    assert len(rows) == 80
    assert {row['head_pan'] for row in rows} == {'0.250000'}
    for end in 19, 39, 59, 79:
        assert np.hypot(*np.subtract(points(rows)[end], walker_at(end))) < 30


def test_12_bit_big_endian_frames_give_the_same_scanpath_as_8_bit_ones(gaze, tmp_path):
    with BagBuilder(tmp_path / 'bag') as bag:
        for number, frame in enumerate(walk(20)):
            grey, time = frame[..., 1] // (8 if number == 9 else 1), START + number * 100 * MS
            bag.image(grey, time, topic='/plain', encoding='mono8')
            bag.image((grey * 16.0).astype('>u2'), time, topic='/deep', encoding='mono16')
    for topic in 'plain', 'deep':
        gaze(f'run bag --topic {topic} --out {topic}')
    assert scanpath('plain') == scanpath('deep')


def test_a_recorded_heads_own_turning_is_not_surprising(gaze, tmp_path):
    wall, focal, pans = texture(900, 300), 200.0, 0.3 * np.sin(np.arange(40) / 6)
    columns, rows = np.meshgrid((np.arange(160) - 79.5) / focal, (np.arange(120) - 59.5) / focal)
    with BagBuilder(tmp_path / 'bag') as bag:
        bag.info((160, 120), focal, START)
        for number, pan in enumerate(pans):  # the wall is a cylinder about the head
            x, y = (
                450 + focal * (np.arctan(columns) - pan),
                150 + focal * rows / np.hypot(columns, 1),
            )
            bag.joints({'pan': pan, 'tilt': 0}, START + number * 100 * MS)
            bag.image(
                cv2.remap(wall, np.float32(x), np.float32(y), cv2.INTER_LINEAR),
                START + number * 100 * MS,
            )
    gaze('run bag --out out')
    np.testing.assert_allclose([float(row['head_pan']) for row in scanpath()], pans, atol=0.02)
    assert np.mean([row['mode'] == 'exploring' for row in scanpath()]) > 0.9


@pytest.mark.parametrize(
    ('bag', 'frames'),
    [
        ('ros1_aruco_images.bag', 1),
        ('ros2_sqlite_images', 3),
        ('ros1_ctu_raw.bag --topic /spot/depth/frontleft/image', 1),
        ('ros1_ctu_compressed.bag --topic /spot/camera/hand_color/image/compressed', 1),
    ],
)
def test_bags_from_other_tools_run(gaze, shared_data, bag, frames):
    pytest.importorskip('rosbags')
    gaze(f'run {shlex.quote(str(shared_data))}/bags/{bag} --out out')
    assert len(scanpath()) == frames


def test_sim_steers_the_head_within_limits_and_takes_the_virtual_heads_parameters(gaze):
    gaze(
        'sim --out out --duration 4 --set image_size=160,120 --set frame_rate=15 '
        '--set pan_limits=[-0.4,0.4] --set lens_fov=0.4'
    )
    pans = [float(row['head_pan']) for row in scanpath()]
    assert len(pans) == 60
    assert np.ptp(pans) > 0.2
    assert np.abs(pans).max() < 0.45
    assert max(x for x, _ in points(scanpath())) < 160


def test_sim_looks_into_one_topic_of_a_bag_for_its_length(gaze, tmp_path):
    write_bag(tmp_path / 'bag', walk(10))
    gaze('sim bag --topic /camera/image_raw --out out --set image_size=64,48')
    assert float(scanpath()[-1]['time']) == pytest.approx(1, abs=0.04)


@pytest.mark.parametrize('name', ['bag', 'bag.mcap'])
def test_convert_keeps_every_pixel_and_time_and_never_overwrites(gaze, clip, name):
    pytest.importorskip('rosbags')
    gaze(f'convert clip.mp4 --out {name}')
    assert 'exists already' in gaze(f'convert clip.mp4 --out {name} --jpeg', status=1).err
    for copy, original in zip(
        open_recording(name, '/image_raw'), open_recording(clip), strict=True
    ):
        assert copy.stamp == original.stamp
        np.testing.assert_array_equal(copy.image, original.image)


def test_convert_can_write_jpeg(gaze, clip):
    pytest.importorskip('rosbags')
    gaze('convert clip.mp4 --out bag --jpeg --topic cam/image')
    recording = open_recording('bag')
    assert recording.topic == '/cam/image/compressed'
    for copy, original in zip(recording, open_recording(clip), strict=True):
        assert cv2.absdiff(copy.image, original.image).mean() < 5


def test_score_puts_a_run_above_its_baselines_however_the_labels_were_saved(gaze, clip, tmp_path):
    gaze('run clip.mp4 --out out --observers 2')
    walker = [(n, *walker_at(n)) for n in range(40)]
    boxes = 'frame,x,y,w,h\n' + ''.join(f'{n},{x - 7.5},{y - 7.5},15,15\n' for n, x, y in walker)
    saved = '\ufeffWalkers\r\n\r\n' + boxes.upper().translate(str.maketrans(',.', ';,'))
    people = 'frame,observer,x,y\n' + ''.join(f'{n},ann,{x},{y}\n' for n, x, y in walker)
    for name, text in ('boxes', boxes), ('saved', saved), ('people', people):
        (tmp_path / name).write_text(text, encoding='utf-8')

    assert gaze('score out --boxes saved').out == gaze('score out --boxes boxes').out
    scores = json.loads(gaze('score out --boxes boxes --skip 5 --json').out)
    assert scores['frames'] == 35
    assert scores['rows']['gaze']['near'] > 0.8 > 0.2 > scores['rows']['random']['near']
    rows = json.loads(gaze('score out --fixations people --json').out)['rows']
    assert min(rows['priority']['nss'], rows['gaze']['nss']) > 2 + max(
        rows['centre']['nss'], rows['random']['nss']
    )
    assert 'NSS' in gaze('score out --fixations people').out
    assert '--fixations CSV or --boxes CSV' in gaze('score out', status=1).err
