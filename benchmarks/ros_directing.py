"""Aim and cost of the controller's interfaces: `python -m benchmarks.ros_directing`.

The rows about tf need tf2_ros.
"""

from __future__ import annotations

import argparse
import math
import time
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from typing import Any

import numpy as np
from gaze_active_sampling.srv import Attend
from std_msgs.msg import Header
from std_srvs.srv import SetBool, Trigger

from gaze_active_sampling import msg
from gaze_active_sampling.nodes.support import convert
from gaze_active_sampling.signals import Eyes, Face, Person
from harness.base import Base, link
from harness.robot import Robot, cue, detections, set_parameter, stamped, towards
from harness.session import Session

from .clips import print_table
from .ros_speed import cpu_seconds

_HEAD = {'image_size': [320, 240], 'frame_rate': 30}
_PLACE = 1.4, 1.0, 1.2  # in odom: 1 m beside the base's path, at the height of the head
_DRIVE = 2.4  # m; the place goes by at the side after half of it
_DETECTION_AGE = 0.3  # s


def _robot(session: Session, lockstep: bool, **parameters: Any) -> Robot:
    parameters['lockstep'] = lockstep
    return Robot(session, _HEAD | parameters, **parameters)


def _errors(title: str, errors: list[float], bound: float) -> list[object]:
    degrees = np.degrees(errors)
    return [title, *np.percentile(degrees, (50, 90)), f'{np.mean(degrees < bound):.0%} in {bound}°']


def driving_past(lockstep: bool) -> Iterator[list[object]]:
    """One `look_at` in odom, and then the base drives past the point."""
    with Session() as session:
        robot = _robot(session, lockstep, directed_time=60, pan_limits=[-2.5, 2.5])
        base = Base(robot)
        session.meet('eyeball_controller')
        for speed in 0.25, 0.5, 1.0:
            base.drive(lambda _: (0, 0, 0))
            robot.let_pass(0.5)
            robot.send('look_at', stamped('odom', _PLACE))
            robot.rests_at(lambda: base.bearing(_PLACE))
            base.drive(lambda seconds, speed=speed: (speed * seconds, 0, 0))
            since = len(robot.truths)
            robot.let_pass(_DRIVE / speed)
            truths = robot.truths[since:]
            errors = [math.dist((t.pan, t.tilt), base.bearing(_PLACE, t)) for t in truths]
            yield _errors(f'A point in `odom`, 1 m from the path, at {speed} m/s', errors, 3)


def late_detections(lockstep: bool) -> Iterator[list[object]]:
    """A box from the middle of a turn, sent late. The head is then left to go to it."""
    random, placed, aimed = np.random.default_rng(0), [], []
    with Session() as session:
        robot = _robot(session, lockstep, directed_time=0.1, detection_weight=5)
        drawn = session.record(msg.Annotations, 'annotations')
        for trial in range(6):
            side = (-1) ** trial
            robot.send('detections', detections(Header()))
            robot.send('look_at', towards(-0.7 * side, 0))
            session.wait(lambda s=side: robot.pose[0] * s < -0.65)
            robot.send('look_at', towards(0.7 * side, 0))
            session.wait(lambda s=side: robot.pose[0] * s > -0.2)
            then, pixel = robot.truths[-1], tuple(random.uniform((60, 60), (260, 180)))
            true = robot.view().direction(pixel)
            robot.let_pass(_DETECTION_AGE)
            drawn.clear()
            robot.send('detections', detections(then.header, (*pixel, 'cup')))
            session.wait(lambda: drawn and drawn[-1].cues)
            placed.append(math.dist(drawn[-1].cues, true))
            since = len(robot.truths)
            robot.let_pass(3.5)
            looks = [math.dist((t.pan, t.tilt), true) for t in robot.truths[since:]]
            aimed.append(np.lib.stride_tricks.sliding_window_view(looks, 10).max(1).min())
    yield _errors('A detection 0.3 s old, sent in a turn: its place on the map', placed, 2)
    yield _errors("The same: the head's aim, in its best third of a second", aimed, 2)


def costs(count: int) -> Iterator[list[object]]:
    """Round trips with the head running, then CPU time for each message with the camera off."""
    places = np.random.default_rng(0).uniform(-1, 1, (count, 2)).tolist()
    with Session() as session:
        robot = Robot(session, directed_time=60)
        if find_spec('tf2_ros'):
            base = Base(robot)
        robot.send('look_at', towards(0, 0))
        robot.rests_at((0, 0))
        calls: dict[str, Callable[[], object]] = {
            '`enable`': lambda: session.call(SetBool, 'enable', SetBool.Request(data=True)),
            '`attend`': lambda: session.call(Attend, 'attend', Attend.Request()),
            'Setting `max_speed`': lambda: set_parameter(
                session, 'eyeball_controller', 'max_speed', 1 + time.time() % 1
            ),
            '`point_head`, already there': lambda: robot.point_head(towards(0, 0)).status(),
            '`park`, already there': lambda: session.call(Trigger, 'park', Trigger.Request()),
        }
        for title, call in calls.items():
            yield [f'{title}: median round trip', np.median([_timed(call) for _ in range(20)])]

        robot.head.stop()
        boxes = [(80 + 70 * x, 60 + 50 * y, 'cup') for x, y in places * 300][:300]
        streams: dict[str, tuple[str, list[Any]]] = {
            '`look_at`': ('look_at', [towards(*place) for place in places]),
            '`cue`, one replaced': ('cue', [cue(towards(*p), key='sound') for p in places]),
            '`cue`, a flood': ('cue', [cue(towards(*place)) for place in places]),
            '`detections`, 1 box': ('detections', [detections(Header(), boxes[0])] * count),
            '`detections`, 300 boxes': ('detections', [detections(Header(), *boxes)] * 20),
        }
        if find_spec('tf2_ros'):
            from tf2_msgs.msg import TFMessage

            arm = [link(f'link{n}', f'link{n + 1}') for n in range(30)]
            streams['`look_at` in `map`'] = 'look_at', [stamped('map', base.NECK)] * count
            streams['`/tf`, 30 transforms'] = '/tf', [TFMessage(transforms=arm)] * count
        for title, (topic, messages) in streams.items():
            yield [f'{title}: CPU for a message', _cpu_per_message(robot, topic, messages)]
        info = robot.gazes[-1].info
    for size in 1, 50:
        yield [f'`tracks`, {size} in view: writing and reading', _tracks_time(info, size)]


def _timed(call: Callable[[], object], clock: Callable[[], float] = time.perf_counter) -> float:
    start = clock()
    call()
    return 1e3 * (clock() - start)


def _cpu_per_message(robot: Robot, topic: str, messages: list[Any]) -> float:
    """In ms, less what the idle nodes take in the same time."""

    def spent(sent: list[Any]) -> float:
        before = cpu_seconds([robot.nodes])
        for message in sent:
            if message:
                robot.send(topic, message)
            time.sleep(2 / len(sent))
        return cpu_seconds([robot.nodes]) - before

    robot.send(topic, messages[0])
    return 1e3 * (spent(messages) - spent([None] * len(messages))) / len(messages)


def _tracks_time(info: msg.FrameInfo, size: int) -> float:
    from rclpy.serialization import deserialize_message, serialize_message

    faces = tuple(Face((float(n), 1.0), (n + 9.0, 1.0), 1.0) for n in range(size))
    people = tuple(Person(n + 1, 1.0, 1.0, 9.0, face, 0.0, 0.0) for n, face in enumerate(faces))
    eyes = Eyes(convert.read_info(info), faces, people)

    def there_and_back() -> None:
        data = serialize_message(convert.tracks_message(eyes, Header(), info))
        convert.read_tracks(deserialize_message(data, msg.Tracks))

    return float(np.median([_timed(there_and_back, time.thread_time) for _ in range(50)]))


def main() -> None:
    """Print the tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--only', choices=('odom', 'detections', 'costs'))
    parser.add_argument('--lockstep', action='store_true', help='aim on a busy machine')
    only, lockstep = (args := parser.parse_args()).only, args.lockstep
    header = ['Error of aim (°)', 'Median', '90th percentile', 'Share']
    if only in (None, 'odom') and find_spec('tf2_ros'):
        print_table(header, driving_past(lockstep))
    if only in (None, 'detections'):
        print_table(header, late_detections(lockstep))
    if only in (None, 'costs'):
        print_table(['Interface', 'ms'], costs(200))


if __name__ == '__main__':
    main()
