"""Run the nodes on the head in Gazebo, and leave a video and the share of time on a figure."""

from __future__ import annotations

import argparse
import signal
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

from cv_bridge import CvBridge
from sensor_msgs.msg import Image
from tqdm import tqdm

from gaze_active_sampling import msg
from gaze_active_sampling.errors import InputError
from gaze_active_sampling.media.streams import stamp_of
from gaze_active_sampling.report.film import filming
from gaze_active_sampling.signals import SECOND
from gaze_active_sampling.sim.gazebo import ON_FIGURE, WORLDS, share_on_target
from harness.gazebo import GazeboWorld
from harness.session import Session


def run(args: argparse.Namespace) -> str:
    """Film the overlay for the duration; the summary."""
    with Session() as session, filming(args.out / 'gazebo.mp4') as film, ExitStack() as end:
        print(f'Starting Gazebo and the nodes, with ROS_DOMAIN_ID={session.domain}')
        bridge, gazes = CvBridge(), session.record(msg.Gaze, 'gaze')
        session.node.create_subscription(
            Image,
            'overlay',
            lambda image: film.add(bridge.imgmsg_to_cv2(image), stamp_of(image)),
            30,
        )
        world = GazeboWorld(session, args.prefix, args.world)
        shown = world.server
        if args.window:
            shown = world.show()
            end.callback(shown.kill)  # it may outlast gentler signals, and has nothing to save
        world.start(seed=args.seed, faces=args.faces)
        bar = '{bar} {n:.0f}/{total:.0f} s'
        with tqdm(total=args.duration, bar_format=bar, disable=None, leave=False) as progress:
            seconds = 0.0
            while seconds < args.duration and shown.poll() != 0:
                session.spin(0.2)
                if failed := next((each for each in session.processes if each.poll()), None):
                    raise InputError(f'a process failed:\n{failed.output}')
                seconds = stamp_of(gazes[-1]) / SECOND if gazes else 0.0
                progress.update(min(seconds, args.duration) - progress.n)
        errors = world.aim_errors()
    found = errors[errors[:, 1] <= ON_FIGURE, 0]
    if not len(found):
        return f'The head found no figure in {seconds:.0f} s.'
    return (
        f'The head found a figure after {found[0]:.1f} s, and its axis was within 5° of one for '
        f'{share_on_target(errors):.0%} of {seconds:.0f} s.'
    )


def main() -> None:
    """The command."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('prefix', type=Path, help='what scripts/setup_gazebo.sh prints')
    parser.add_argument('--world', choices=WORLDS, default=WORLDS[0])
    parser.add_argument('--duration', type=float, default=60, help='simulated seconds')
    parser.add_argument('--window', action='store_true', help="open Gazebo's window")
    parser.add_argument('--faces', action='store_true', help='meet the eyes of the portrait too')
    parser.add_argument('--seed', type=int, default=0)
    parser.add_argument('--out', type=Path, default=Path('out/gazebo'), help='folder for the video')
    args = parser.parse_args()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        print(f'{run(args)}\nThe video is {args.out / "gazebo.mp4"}')
    except (InputError, TimeoutError) as error:
        sys.exit(f'gazebo: {error}')


if __name__ == '__main__':
    with suppress(KeyboardInterrupt):
        main()
