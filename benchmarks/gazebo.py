"""The head on Gazebo's driving base, in the hall and in the empty hall.

The world is paused while the library works on each frame, so the figures do not depend on the
machine's speed. Each command is held back for one frame, as a real loop would delay it.
"""

from __future__ import annotations

import argparse
import os
import queue
import signal
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, suppress
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

import numpy as np
import yaml

from gaze_active_sampling import Camera, GazeSampler
from gaze_active_sampling.nodes.gazebo_link import GazeboLink, bridge_entries
from gaze_active_sampling.report.film import filming
from gaze_active_sampling.report.overlay import Overlay
from gaze_active_sampling.settings import Settings
from gaze_active_sampling.signals import SECOND, Frame, Gaze
from gaze_active_sampling.sim.gazebo import WORLDS, Gazebo, aim_errors, share_on_target

from .clips import print_table

ROOT = Path(__file__).resolve().parents[1]
RATE, STEPS = 25, 4  # frames a second, and steps of the physics in each
_PERIOD = SECOND // RATE
_MOTORS = 'joint_commands/pan', 'joint_commands/tilt'
_INPUTS = 'image_raw', 'camera_info', 'joint_states'
_IDLE = 'exploring', 'holding'
_PATIENCE = 60  # s for one frame


class SteppedWorld:
    """A world that advances one frame at a time."""

    def __init__(self, prefix: Path, world: str) -> None:
        os.environ['GZ_PARTITION'] = f'gaze_benchmark_{os.getpid()}'
        gazebo = Gazebo(ROOT / 'resource', prefix, world)
        self._stack = ExitStack()
        self._poses = Path(self._stack.enter_context(TemporaryDirectory()), 'poses')
        self._start(gazebo, gazebo.server(), subprocess.DEVNULL)
        with self._poses.open('w') as poses:
            self._start(gazebo, gazebo.pose_echo(), poses)
        entries = [e for e in bridge_entries(ROOT) if e['ros_topic_name'] in _INPUTS + _MOTORS]
        self._link = self._stack.enter_context(closing(GazeboLink(gazebo, entries)))
        self._inbox: queue.Queue[Any] = queue.Queue()
        self._latest: dict[str, tuple[int, dict[str, Any]]] = {}
        threading.Thread(target=self._receive, daemon=True).start()

    def _receive(self) -> None:
        for message in self._link:
            self._inbox.put(message)

    def _start(self, gazebo: Gazebo, command: list[str], output: IO[str] | int) -> None:
        environment = os.environ | gazebo.environment()
        process = subprocess.Popen(
            command,
            env=environment,
            stdout=output,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._stack.callback(process.wait)
        self._stack.callback(os.killpg, process.pid, signal.SIGKILL)

    def frames(self) -> Iterator[Frame]:
        """Each frame from the first second on. The world waits until the next one is asked for."""
        self._wait_for('joint_states', 0)
        self._link.step(RATE * STEPS)  # time for the camera to start
        for stamp in count(SECOND + _PERIOD, _PERIOD):
            self._wait_for('joint_states', stamp - _PERIOD)
            self._link.step(STEPS)
            image, joints = (self._wait_for(name, stamp) for name in ('image_raw', 'joint_states'))
            size, k = (image['width'], image['height']), self._wait_for('camera_info', 0)['k']
            rgb = np.frombuffer(image['data'], np.uint8).reshape(*size[::-1], 3)
            pan, tilt = joints['position']
            yield Frame(rgb[..., ::-1].copy(), stamp, (pan, tilt), Camera.from_info(*size, k))

    def _wait_for(self, topic: str, stamp: int) -> dict[str, Any]:
        """The fields of a topic's latest message, once that is at least so late."""
        deadline = time.monotonic() + _PATIENCE
        while topic not in self._latest or self._latest[topic][0] < stamp:
            if time.monotonic() > deadline:
                raise SystemExit(f'Gazebo sent nothing on {topic} for {stamp / SECOND} s')
            with suppress(queue.Empty):
                name, (seconds, nanoseconds), _, fields = self._inbox.get(timeout=1)
                self._latest[name] = seconds * SECOND + nanoseconds, fields
        return self._latest[topic][1]

    def send(self, gaze: Gaze) -> None:
        """Give the motors a gaze's command."""
        for topic, value in zip(
            _MOTORS, gaze.command.setpoint if gaze.command else (), strict=False
        ):
            self._link.send(topic, float(value))

    def aim_errors(self) -> np.ndarray:
        """`sim.gazebo.aim_errors` so far."""
        # A paused world repeats its poses, and the last line may be half written.
        lines = dict.fromkeys(self._poses.read_text().split('\n')[:-1])
        return aim_errors(line for line in lines if line.startswith('{'))

    def close(self) -> None:
        """End Gazebo."""
        self._stack.close()


def steer(world: SteppedWorld, seed: int, seconds: float) -> Iterator[tuple[Frame, Gaze]]:
    """Close the loop with the shipped settings for this head."""
    config = yaml.safe_load((ROOT / 'config' / 'drivers' / 'gazebo.yaml').read_text())
    known = Settings.load().values()
    values = {name: v for name, v in config['/**']['ros__parameters'].items() if name in known}
    sampler, last = GazeSampler(seed=seed, drive=True, **values), None
    for frame in islice(world.frames(), round(seconds * RATE)):
        if last:
            world.send(last)
        last = sampler.process(frame)
        yield frame, last


def measure(args: argparse.Namespace, name: str, seed: int) -> tuple[object, ...]:
    """One run's row of the table."""
    with closing(SteppedWorld(args.prefix, name)) as world, ExitStack() as stack:
        film = args.out and stack.enter_context(filming(args.out / f'{name}_{seed}.mp4'))
        overlay, claims = Overlay(), []
        for frame, gaze in steer(world, seed, args.seconds):
            claims.append(gaze.mode not in _IDLE)
            if film:
                film.add(overlay.draw(frame.image, gaze), frame.stamp)
        errors = world.aim_errors()
    aim = share_on_target(errors[errors[:, 0] >= 1]) if name != 'empty_hall' else '-'
    return name, seed, aim, float(np.mean(claims))


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('prefix', type=Path, help='what scripts/setup_gazebo.sh prints')
    parser.add_argument('--worlds', nargs='+', choices=WORLDS, default=['hall', 'empty_hall'])
    parser.add_argument('--seconds', type=float, default=38, help='of each run (default: one lap)')
    parser.add_argument('--seeds', type=int, default=3)
    parser.add_argument('--out', type=Path, help='a folder for a video of each run')
    args = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that Gazebo is ended too
    header = 'World', 'Seed', 'Axis within 5° of a walker', 'Frames whose mode claims something'
    runs = (measure(args, name, seed) for name in args.worlds for seed in range(args.seeds))
    print_table(header, runs)


if __name__ == '__main__':
    main()
