"""Memory and start-up times: `python -m benchmarks.ros_footprint`."""

from __future__ import annotations

import argparse
import shutil
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from trajectory_msgs.msg import JointTrajectory

from gaze_active_sampling import msg
from harness.session import Process, Session

from .clips import print_table
from .ros_speed import start_peer


def megabytes(processes: Iterable[Process]) -> list[int]:
    """The kernel's PSS, its anonymous part, and PSS had no other program shared a library.

    The last counts each mapping of a file once, at the largest size that any of the processes has.
    """
    total: Counter[str] = Counter()
    files: Counter[tuple[str, ...]] = Counter()
    for process in processes:
        for line in Path(f'/proc/{process.pid}/smaps').read_text().splitlines():
            key, *words = line.split()
            if not key.endswith(':'):
                mapping = tuple(words[:4])
            elif key == 'Rss:':
                resident = int(words[0])
            elif key in ('Pss:', 'Anonymous:'):
                total[key] += int(words[0])
                if key == 'Anonymous:':
                    files[mapping] = max(files[mapping], resident - int(words[0]))
    sizes = total['Pss:'], total['Anonymous:'], total['Anonymous:'] + files.total()
    return [round(size * 1024 / 1e6) for size in sizes]


def memory(frames: int) -> Iterator[list[object]]:
    """The nodes, with `faces`, steer the virtual head."""
    for title in 'Five nodes', '`pipeline`':
        with Session() as session:
            gazes = session.record(msg.Gaze, 'gaze')
            if title == 'Five nodes':
                nodes = list(session.start_stages(faces=True).values())
            else:
                nodes = [session.start('pipeline', faces=True)]
            session.start('virtual_head')
            session.wait(lambda: len(gazes) > 300)  # noqa: B023
            yield [f'{title}, 640×480', *megabytes(nodes)]
    with Session() as session:
        peers = [start_peer(session, role) for role in (0, 1, 2, 3, 'service')]
        session.wait(lambda: len(session.node.get_node_names()) > len(peers))
        yield ['Five empty rclpy nodes', *megabytes(peers)]
    with Session() as session:
        nodes, latest = session.start_stages(faces=True).values(), [0]
        session.node.create_subscription(
            msg.Gaze, 'gaze', lambda gaze: latest.__setitem__(0, gaze.info.number), 1
        )
        session.start('virtual_head', image_size=[160, 120], frame_rate=240)
        for count in frames // 10, frames // 2, frames:
            while latest[0] < count:
                time.sleep(1)
                session.spin(0.01)
            yield [f'Five nodes, 160×120 at 240 Hz, after {count} frames', *megabytes(nodes)]


def first_command(launched: bool) -> float:
    """Seconds from starting the five nodes and the virtual head to the first command."""
    with Session() as session:
        commands, start = session.record(JointTrajectory, 'joint_trajectory'), time.perf_counter()
        if launched:
            session.run(
                'ros2',
                'launch',
                'gaze_active_sampling',
                'demo.launch.py',
                f'domain_id:={session.domain}',
            )
        else:
            session.start_stages()
            session.start('eye_search')
            session.start('virtual_head')
        session.wait(lambda: commands)
        return time.perf_counter() - start


def start_up() -> Iterator[list[object]]:
    """One row for each thing that a user waits for."""
    yield ['Executables to first command', np.median([first_command(False) for _ in range(3)])]
    if shutil.which('ros2'):
        yield ['`ros2 launch` to first command', np.median([first_command(True) for _ in range(3)])]


def main() -> None:
    """Print the tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--frames', type=int, default=20_000, help='length of the long run')
    parser.add_argument('--only', choices=('memory', 'start'))
    args = parser.parse_args()
    if args.only != 'start':
        print_table(['Memory (MB)', 'PSS', 'Anonymous', 'PSS if alone'], memory(args.frames))
    if args.only != 'memory':
        print_table(['Start-up', 'Seconds'], start_up())


if __name__ == '__main__':
    main()
