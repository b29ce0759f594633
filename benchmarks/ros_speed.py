"""Latency, CPU and lost frames of the real executables: `python -m benchmarks.ros_speed`.

This process plays the camera and the head, with the middleware's default settings.
"""

from __future__ import annotations

import argparse
import sys
import time
from collections.abc import Iterable, Iterator
from typing import Any

import cv2
import numpy as np
from gaze_active_sampling.srv import FindEyes
from sensor_msgs.msg import CameraInfo, Image, JointState
from trajectory_msgs.msg import JointTrajectory

from gaze_active_sampling import EyeSearch, msg
from gaze_active_sampling.nodes.support.camera_output import camera_info, header_at
from gaze_active_sampling.nodes.support.convert import image_message, nanoseconds
from gaze_active_sampling.signals import SECOND
from harness.session import Process, Session

from .clips import frames, print_table
from .search import LIMITS, Scenario

_PERIOD = 1 / 30
_WARM_UP = 45  # frames


def cpu_seconds(processes: Iterable[Process]) -> float:
    """User and system time so far, of all threads."""
    # Linux's number for the CPU clock of another process, as clock_getcpuclockid gives it.
    return sum(time.clock_gettime(~process.pid << 3 | 2) for process in processes)


def start_peer(session: Session, role: object, executor: str = 'events') -> Process:
    """One of the empty nodes."""
    return session.run(sys.executable, '-m', 'benchmarks.ros_peers', str(role), executor)


class Chain:
    """Times frames from their publication to the command that follows, in one namespace."""

    def __init__(self, session: Session, namespace: str, processes: Iterable[Process]) -> None:
        self._session, self.processes = session, list(processes)
        self._images = session.node.create_publisher(Image, f'{namespace}/image_raw', 10)
        topic = f'{namespace}/joint_trajectory'
        session.node.create_subscription(JointTrajectory, topic, self._on_command, 10)
        session.wait(lambda: self._images.get_subscription_count())
        self.command: JointTrajectory | None = None
        self.reset()

    def reset(self) -> None:
        """Start measuring afresh."""
        self.latencies: list[float] = []
        self._cpu = cpu_seconds(self.processes)

    def cpu(self) -> float:
        """Seconds of CPU time since the start."""
        return cpu_seconds(self.processes) - self._cpu

    def _on_command(self, command: JointTrajectory) -> None:
        self.command, self._answered = command, time.perf_counter()

    def send(self, image: Image) -> None:
        """Publish a frame, and wait for its command."""
        self.command, sent = None, time.perf_counter()
        self._images.publish(image)
        self._session.wait(lambda: self.command or time.perf_counter() > sent + 0.5)
        if self.command:
            self.latencies.append(self._answered - sent)


def latency(seconds: float, single_process: bool, executor: str) -> Iterator[list[object]]:
    """Our nodes steer a head that looks into PETS; four empty relays get each frame after them."""
    head = Scenario('people', {'image_size': (640, 480), 'frame_rate': 30.0}).head(0)
    with Session() as session:
        joints = session.node.create_publisher(JointState, 'joint_states', 10)
        info = session.node.create_publisher(CameraInfo, 'camera_info', 10)
        if single_process:
            ours = Chain(session, '', [session.start('pipeline', **LIMITS)])
        else:
            ours = Chain(session, '', session.start_stages(**LIMITS).values())
        relays = [start_peer(session, hop, executor) for hop in range(4)]
        chains = ours, Chain(session, f'/{executor}', relays)
        session.spin(3)
        for number in range(_WARM_UP + round(seconds / _PERIOD)):
            due = time.perf_counter()
            if number == _WARM_UP:
                began = due
                for chain in chains:
                    chain.reset()
            header = header_at(stamp := time.time_ns())
            head.advance(stamp)
            image = image_message(head.picture(), header)
            image.encoding = 'rgb8'  # as most cameras; the swapped colours do not matter here
            joints.publish(JointState(header=header, name=['pan', 'tilt'], position=head.joints()))
            info.publish(camera_info(head.camera, header))
            ours.send(image)
            if ours.command:
                points = ours.command.points
                head.follow(
                    [(nanoseconds(p.time_from_start) / SECOND, p.positions) for p in points]
                )
            time.sleep(max(due + _PERIOD / 2 - time.perf_counter(), 0))
            chains[1].send(image)
            time.sleep(max(due + _PERIOD - time.perf_counter(), 0))
        elapsed = time.perf_counter() - began
        cores = [chain.cpu() / elapsed for chain in chains]
    yield ['Frames a second', *(len(chain.latencies) / elapsed for chain in chains), '']
    for title, share in ('median', 50), ('99th percentile', 99):
        times = [1e3 * np.percentile(chain.latencies, share) for chain in chains]
        yield [f'Image to command, {title} (ms)', *times, times[0] / times[1]]
    yield ['CPU (% of a core)', *(100 * each for each in cores), cores[0] / cores[1]]


def full_hd(seconds: float) -> Iterator[list[object]]:
    """A 1080p rgb8 camera at 30 Hz."""
    images = [
        image_message(cv2.resize(frame.image, (1920, 1080)), header_at(0))
        for frame in frames('pets2009/s2l1', 30)
    ]
    with Session() as session:
        publisher = session.node.create_publisher(Image, 'image_raw', 10)
        gazes, stages = session.record(msg.Gaze, 'gaze'), session.start_stages().values()
        session.wait(publisher.get_subscription_count)
        session.spin(3)
        count, start, cpu = round(seconds / _PERIOD), time.perf_counter(), cpu_seconds(stages)
        for number in range(count):
            image = images[abs(number % 58 - 29)]
            image.header, image.encoding = header_at(time.time_ns()), 'rgb8'
            publisher.publish(image)
            session.spin(start + (number + 1) * _PERIOD - time.perf_counter())
        rate, cpu = count / (time.perf_counter() - start), cpu_seconds(stages) - cpu
        session.spin(1)
    yield [f'{rate:.1f}', count, f'{len(gazes) / count:.1%}', cpu / seconds]


def round_trips(count: int) -> Iterator[list[object]]:
    """`find_eyes`, the library call and an empty service take turns on the same picture."""
    search, picture = EyeSearch(), next(frames('find/022')).image
    with Session() as session:
        session.start('eye_search')
        start_peer(session, 'service')
        for size in (384, 216), (640, 360), (1920, 1080):
            image = cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
            request = FindEyes.Request(image=image_message(image, header_at(0)))
            times: list[list[float]] = [[], [], []]
            for _ in range(count):
                calls: list[Any] = [
                    (session.call, FindEyes, 'find_eyes', request),
                    (search.find, image),
                    (session.call, FindEyes, 'events/find_eyes', request),
                ]
                for (call, *arguments), taken in zip(calls, times, strict=True):
                    start = time.perf_counter()
                    call(*arguments)
                    taken.append(time.perf_counter() - start)
            ours, library, empty = 1e3 * np.median(times, axis=1)
            yield ['{}×{}'.format(*size), ours, library, empty, ours / (library + empty)]


def main() -> None:
    """Print the tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--seconds', type=float, default=15, help='length of each stream')
    parser.add_argument('--only', choices=('latency', 'pipeline', '1080p', 'service'))
    args = parser.parse_args()
    cv2.setNumThreads(1)
    for part, name in ('latency', 'Four nodes'), ('pipeline', '`pipeline`'):
        for executor in ('default', 'events') if args.only in (None, part) else ():
            header = ['640×480, moving head', name, f'Relays on the {executor} executor', 'Ratio']
            print_table(header, latency(args.seconds, part == 'pipeline', executor))
    if args.only in (None, '1080p'):
        print_table(['1080p (Hz)', 'Frames', 'With a gaze', 'Cores'], full_hd(args.seconds))
    if args.only in (None, 'service'):
        header = ['`find_eyes`, median ms', 'Round trip', 'Library', 'Empty service', 'Ratio']
        print_table(header, round_trips(round(2 * args.seconds)))


if __name__ == '__main__':
    main()
