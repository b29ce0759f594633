"""Run the real nodes with the virtual head, and leave a video and a summary."""

from __future__ import annotations

import argparse
import math
import signal
import sys
from collections import Counter
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from statistics import mean, median

from cv_bridge import CvBridge
from sensor_msgs.msg import Image
from tqdm import tqdm
from trajectory_msgs.msg import JointTrajectory

from gaze_active_sampling import msg
from gaze_active_sampling.cli.sim import ON_TARGET
from gaze_active_sampling.errors import InputError
from gaze_active_sampling.files import replacing
from gaze_active_sampling.media.streams import stamp_of
from gaze_active_sampling.nodes.support.inputs import profile
from gaze_active_sampling.report.film import filming
from gaze_active_sampling.sim.scenes import open_scene
from harness.robot import cue, towards
from harness.session import Session

_CUE_TIME = 59.0  # s into the generated scene, by which the head has come to rest


def run(args: argparse.Namespace) -> str:
    """Film the overlay until the virtual head ends; the summary."""
    duration = args.duration or open_scene(args.input).duration
    with Session() as session, filming(args.out / 'demo.mp4') as film:
        node, bridge = session.node, CvBridge()
        gazes = session.record(msg.Gaze, 'gaze')
        truths = session.record(msg.GroundTruth, 'ground_truth', profile(1000, kept=True))
        commands = session.record(JointTrajectory, 'joint_trajectory')
        node.create_subscription(
            Image,
            'overlay',
            lambda image: film.add(bridge.imgmsg_to_cv2(image), stamp_of(image)),
            30,
        )
        print(f'Starting the nodes on this machine, with ROS_DOMAIN_ID={session.domain}')
        cues = node.create_publisher(msg.Cue, 'cue', 1)
        session.start_stages(faces=True)
        links = 'motion', 'salience', 'choice', 'tracks', 'annotations', 'cue'
        session.wait(
            lambda: (
                ended(session)
                or all(node.count_publishers(t) and node.count_subscribers(t) for t in links)
            ),
            what='the nodes to start',
        )
        if find_spec('tf2_ros'):
            session.start('head_frames')
        session.start('virtual_head', duration=duration, input=args.input or '')
        cue_due = math.inf if args.input else _CUE_TIME
        bar = '{desc:16}{bar} {n:.0f}/{total:.0f} s'
        with tqdm(total=duration, bar_format=bar, disable=None, leave=False) as progress:
            while not ended(session):
                session.spin(0.2)
                if truths:
                    progress.n = truths[-1].time
                    progress.set_description_str(truths[-1].phase)
                    if truths[-1].time > cue_due:
                        cue_due = math.inf
                        # Like a sound from the side that the head is not facing.
                        side = -math.copysign(0.8, truths[-1].pan)
                        cues.publish(cue(towards(side, 0.0), duration=3.0))
        session.spin(0.2)
    return summary(gazes, truths, len(commands))


def ended(session: Session) -> bool:
    """Whether a node has finished; an error if it failed."""
    for process in session.processes:
        if process.poll():
            raise InputError(f'a node failed:\n{process.output}')
    return any(process.returncode == 0 for process in session.processes)


def summary(gazes: list[msg.Gaze], truths: list[msg.GroundTruth], commands: int) -> str:
    """For each phase of the scene, what the gaze did and how well the head aimed."""
    answers = {stamp_of(gaze): gaze for gaze in gazes}
    lines = [f'{"Scene":17}{"Levy":>5}{"Disorder":>10}{"On target":>11}  Mostly']
    for phase in dict.fromkeys(truth.phase for truth in truths):
        ticks = [truth for truth in truths if truth.phase == phase]
        seen = [answers[stamp] for stamp in map(stamp_of, ticks) if stamp in answers]
        if not seen:
            continue
        hits = [truth.error <= ON_TARGET for truth in ticks if not math.isnan(truth.error)]
        levy = mean(gaze.regime == gaze.LEVY for gaze in seen)
        disorder, aim = median(gaze.disorder for gaze in seen), f'{mean(hits):.0%}' if hits else '-'
        modes = Counter(gaze.mode.replace('_', ' ') for gaze in seen).most_common(2)
        mostly = ', '.join(f'{mode} {count / len(seen):.0%}' for mode, count in modes)
        lines.append(f'{phase:17}{levy:5.0%}{disorder:10.2f}{aim:>11}  {mostly}')
    pans = [math.degrees(truth.pan) for truth in truths]
    lines.append(
        f'{len(truths)} frames, {len(gazes)} gazes and {commands} commands; '
        f'the head panned from {min(pans):.0f}° to {max(pans):.0f}°.'
    )
    return '\n'.join(lines)


def main() -> None:
    """The command."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('input', nargs='?', help='a recording to look into instead')
    parser.add_argument('--out', type=Path, default=Path('out/demo'), help='folder for the results')
    parser.add_argument('--duration', type=float, help="seconds (default: the scene's length)")
    args = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        text = run(args)
        with replacing(args.out / 'summary.txt') as path:
            path.write_text(text + '\n', encoding='utf-8')
    except InputError as error:
        sys.exit(f'demo: {error}')
    print(f'{text}\nThe video is {args.out / "demo.mp4"}')


if __name__ == '__main__':
    with suppress(KeyboardInterrupt):
        main()
