"""Time, memory and report size of the `gaze` command. It needs ffmpeg to make its inputs."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from gaze_active_sampling.media.bag import message_types
from gaze_active_sampling.media.libraries import require

from .clips import CLIPS, print_table

_DECODE = 'import cv2, sys\nvideo = cv2.VideoCapture(sys.argv[1])\nwhile video.read()[0]: pass'
_READ = (
    'import sys\nfrom gaze_active_sampling.media.recording import open_recording\n'
    'for _ in open_recording(sys.argv[1]): pass'
)
_VIDEO = 'foxglove_msgs/msg/CompressedVideo'
_PETS = CLIPS / 'pets2009' / 's2l1.mp4'
_FACES = CLIPS / 'find' / '011.mp4'
_FRAMES = 250  # in the ten seconds that every longer input repeats


class Cost(NamedTuple):
    """What one process took."""

    cpu: float  # s
    wall: float  # s
    memory: float  # peak resident MB


def cost_of(*arguments: object) -> Cost:
    """Run a program to its end, with one thread in each numerical library."""
    threads = dict.fromkeys(('OPENBLAS_NUM_THREADS', 'OPENCV_FOR_THREADS_NUM'), '1')
    start = time.perf_counter()
    with subprocess.Popen(
        list(map(str, arguments)),
        env=os.environ | threads,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f'failed: {arguments}')
    return Cost(
        usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / 1024
    )


def gaze(*arguments: object) -> Cost:
    """Run the command."""
    return cost_of(sys.executable, '-m', 'gaze_active_sampling.cli', *arguments)


def replay(path: Path) -> float | str:
    """CPU seconds of a replay through the nodes in lock step, their start included."""
    if not shutil.which('ros2'):
        return 'no ros2'
    launch = 'ros2', 'launch', 'gaze_active_sampling', 'replay.launch.py'
    return cost_of(*launch, f'input:={path}', 'lockstep:=true').cpu


def ffmpeg(*arguments: object) -> Path:
    """Make the file that the last argument names."""
    subprocess.run(['ffmpeg', '-v', 'error', '-y', *map(str, arguments)], check=True)
    return Path(str(arguments[-1]))


def encode(size: str, rate: str, folder: Path) -> Path:
    """Ten seconds of H.264."""
    options = '-frames:v', _FRAMES, '-s', size, '-c:v', 'libx264', '-preset', 'veryfast'
    return ffmpeg('-i', _FACES, *options, '-b:v', rate, folder / f'{size}.mp4')


def repeat(clip: Path, seconds: int, folder: Path) -> Path:
    """A clip, round and round."""
    return ffmpeg('-stream_loop', -1, '-i', clip, '-t', seconds, '-c', 'copy', folder / 'long.mp4')


def video_bag(clip: Path, bag: Path) -> Path:
    """A clip's H.264 packets as Foxglove's messages, without encoding them again."""
    from rosbags.rosbag2 import StoragePlugin, Writer

    store, stream = message_types(), ffmpeg('-i', clip, '-c:v', 'copy', bag.with_suffix('.h264'))
    with (
        require('av', 'this benchmark').open(str(stream)) as video,
        Writer(bag, version=8, storage_plugin=StoragePlugin.MCAP) as writer,
    ):
        topic = writer.add_connection('/video', _VIDEO, typestore=store)
        for number, packet in enumerate(packet for packet in video.demux() if packet.size):
            stamp = (number + 1) * 10**9 // 25
            moment = store.types['builtin_interfaces/msg/Time'](*divmod(stamp, 10**9))
            data = np.frombuffer(bytes(packet), np.uint8)
            message = store.types[_VIDEO](moment, 'camera', data, 'h264')
            writer.write(topic, stamp, store.serialize_cdr(message, _VIDEO))
    return bag


def figures(large: Path, folder: Path) -> Iterator[tuple[object, ...]]:
    """The headline figures."""
    video, out = repeat(large, 300, folder), folder / 'out'
    alone, ours = cost_of(sys.executable, '-c', _DECODE, video), gaze('run', video, '--out', out)
    for clock, mine, theirs in ('CPU', ours.cpu, alone.cpu), ('wall', ours.wall, alone.wall):
        measure = f'`gaze run` on five minutes of 1080p over decoding alone, {clock} time'
        yield measure, f'{mine / theirs:.2f} ({mine:.0f} s over {theirs:.0f} s)'
    usual, long = (gaze('run', repeat(_PETS, s, folder), '--out', out).memory for s in (360, 3600))
    measured = f'{long / usual:.2f} ({long:.0f} MB over {usual:.0f} MB)'
    yield 'Peak memory on an hour over six minutes', measured
    size = (out / 'report.html').stat().st_size / 1e6
    yield "The report's size for an hour", f'{size:.1f} MB'
    seconds = median(gaze('--help').wall for _ in range(9))
    yield '`gaze --help`', f'{seconds:.2f} s'


def inputs(clip: Path, folder: Path) -> Iterator[tuple[object, ...]]:
    """Each kind of input: CPU seconds for reading it, and for the whole command."""
    with TemporaryDirectory(dir=folder) as name:
        frames, raw, packed = (Path(name, kind) for kind in ('frames', 'raw', 'packed'))
        frames.mkdir()
        ffmpeg('-i', clip, '-q:v', 3, frames / '%d.jpg')
        gaze('convert', clip, '--out', raw)
        gaze('convert', clip, '--out', packed, '--jpeg')
        kinds = {'H.264': clip, 'JPEG folder': frames, 'raw bag': raw, 'JPEG bag': packed}
        kinds['H.264 bag'] = video_bag(clip, Path(name, 'video'))
        for kind, path in kinds.items():
            read, run = (
                cost_of(sys.executable, '-c', _READ, path),
                gaze('run', path, '--out', folder / 'out'),
            )
            yield f'{kind}, {clip.stem}', read.cpu, run.cpu, round(run.memory), replay(path)


def commands(folder: Path) -> Iterator[tuple[object, ...]]:
    """The other things that a user calls."""
    out = folder / 'out'
    lines = {
        '`run` on `pets2009` (795 frames)': ('run', _PETS, '--out', out),
        'The same with `--video`': ('run', _PETS, '--out', out, '--video'),
        'The same with `--observers 5`': ('run', _PETS, '--out', out, '--observers', 5),
        '`score --boxes` on that': ('score', out, '--boxes', _PETS.with_suffix('.boxes.csv')),
        '`run` on `find/011` (523 frames)': ('run', _FACES, '--out', out),
        '`score --fixations` on that': (
            'score',
            out,
            '--fixations',
            _FACES.with_suffix('.gaze.csv'),
        ),
        '`convert --jpeg` of `pets2009`': ('convert', _PETS, '--jpeg', '--out', folder / 'bag'),
        '`sim`, the generated scene': ('sim', '--out', out),
    }
    for name, line in lines.items():
        cost = gaze(*line)
        yield name, cost.cpu, round(cost.memory)


def main() -> None:
    """Print the tables."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        small, large = encode('320x180', '300k', folder), encode('1920x1080', '6M', folder)
        print_table(('Measure', 'Measured'), figures(large, folder))
        header = f'{_FRAMES} frames', 'Reading alone, CPU s', '`gaze run`, CPU s', 'Peak MB'
        header += ('Replay, CPU s',)
        print_table(header, (row for clip in (small, large) for row in inputs(clip, folder)))
        print_table(('Command', 'CPU s', 'Peak MB'), commands(folder))


if __name__ == '__main__':
    main()
