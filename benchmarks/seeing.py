"""Whether the gaze finds what moves, from any camera: `python -m benchmarks.seeing`."""

from __future__ import annotations

import argparse
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import cv2
import numpy as np

from gaze_active_sampling import GazeSampler
from gaze_active_sampling.control.parameters import LimitParameters
from gaze_active_sampling.scoring import paths
from gaze_active_sampling.scoring.labels import read_boxes
from gaze_active_sampling.signals import SECOND, Frame, Mode
from gaze_active_sampling.sim.actors import draw_figure
from gaze_active_sampling.sim.loop import closed_loop
from gaze_active_sampling.sim.scene import Scene
from gaze_active_sampling.sim.scenes import RecordedScene
from gaze_active_sampling.sim.virtual_head import VirtualHead, VirtualHeadParameters

from .attention import PRESETS, watch
from .clips import CLIPS, frames, print_table
from .peers import PEERS
from .search import ON_TARGET

KINDS = {
    'Steady': ('cdnet/highway', 'cdnet/fall'),
    'Hand-held': ('davis/*',),
    'Restless background': ('cdnet/canoe', 'ucsd/*'),
    'Small movers': ('halmstad/*',),
    'Driving': ('kitti/*',),
    'A zoom without `camera_info`': ('cdnet/zoomInZoomOut',),
    'From a pram': ('eth/*',),
}
STILL = 'still/kitchen', 'still/tsukuba'
OURS = {'Ours': PRESETS['`default`']}
SKIPPED = 10  # frames
FIGURE = 44, 128  # px


def clips(*patterns: str) -> list[str]:
    """The names of the clips that match."""
    found = (path for pattern in patterns for path in sorted(CLIPS.glob(f'{pattern}.mp4')))
    return [f'{path.parent.name}/{path.stem}' for path in found]


def on_mover(clip: str, seeds: int) -> list[float]:
    """The share of frames with the gaze on a labelled mover: ours, then each peer's."""
    run, boxes = watch(clip, OURS, seeds), read_boxes(CLIPS / f'{clip}.boxes.csv')
    return run.mean(lambda path: paths.on_mover(path, boxes, run.size))


def on_pasted_figure(clip: str, seeds: int) -> list[float]:
    """The same for a walker who is cut from PETS and moved about a clip of 640×480."""
    walker = cv2.resize(next(frames('pets2009/s2l1')).image[219:307, 260:290], FIGURE)
    boxes = {}

    def pasted() -> Iterator[Frame]:
        for number, frame in enumerate(frames(clip)):
            time, image = frame.stamp / SECOND, frame.image.copy()
            x = round(298 + 200 * math.sin(0.7 * time))
            y = round(200 + 60 * math.sin(1.1 * time + 1))
            image[y : y + FIGURE[1], x : x + FIGURE[0]] = walker
            boxes[number] = np.array([[x, y, *FIGURE]], float)
            yield replace(frame, image=image)

    run = watch(pasted(), OURS, seeds)
    return run.mean(lambda path: paths.on_mover(path, boxes, run.size))


def false_claims(clip: str, seeds: int) -> float:
    """The share of frames whose mode is anything but exploring."""
    runs = watch(clip, OURS, seeds, peers=False).gazes['Ours']
    return float(np.mean([g.mode is not Mode.EXPLORING for run in runs for g in run[SKIPPED:]]))


class Stroll(Scene):
    """One figure that walks to the left through the first picture of `stage`, at `speed` rad/s."""

    duration = math.inf

    def __init__(self, stage: Scene, speed: float, height: float) -> None:
        self._stage, self._speed, self._height, self.wraps = stage, speed, height, stage.wraps

    def locate(self, angles: np.ndarray) -> np.ndarray:
        return self._stage.locate(angles)

    def picture(self, time: float) -> np.ndarray:
        picture = self._stage.picture(0.0).copy()
        ends = np.array([[self._speed * time, side * self._height / 2] for side in (-1, 1)])
        (x, top), (_, bottom) = self.locate(ends).tolist()
        columns = picture.shape[1]
        for turn in (-columns, 0, columns) if self.wraps else (0,):
            place = x % columns + turn, (top + bottom) / 2
            draw_figure(picture, place, bottom - top, time, (40, 40, 200))
        return picture

    def targets(self, time: float) -> np.ndarray:
        place = np.array([math.remainder(self._speed * time, math.tau), 0.0])
        half = self._height * np.array([0.2, 0.5])
        return np.hstack([place - half, place + half])[None]


def following(scene: Scene, seconds: float, seed: int, **lens: Any) -> float:
    """The share of time, after the first second, with a head's axis within 4° of the walker."""
    params = VirtualHeadParameters(image_size=(320, 240), frame_rate=15.0, lens_fov=1.05, **lens)
    head = VirtualHead(scene, params, LimitParameters(continuous_pan=True), seed)
    sampler = GazeSampler(seed=seed, drive=True, continuous_pan=True)
    errors = [head.error() for _ in closed_loop(head, sampler, seconds) if head.time > 1]
    return float(np.mean(np.less_equal(errors, ON_TARGET)))


def head_rows(seeds: int) -> Iterator[list[object]]:
    """Zooms in and out again, and a circle and a quarter."""
    zoom = {'zoom_fov': math.radians(15), 'zoom_pause': 4.0}
    yard = Stroll(RecordedScene(CLIPS / 'pets2009' / 's2l1.mp4'), 0.035, 0.15)
    room = Stroll(RecordedScene(CLIPS / 'panorama' / 'room.png', math.tau), 0.3, 0.3)
    for title, scene, seconds, lens in (
        ('A zoom from 60° to 15° and back', yard, 16, zoom),
        ('The same without `camera_info`', yard, 16, zoom | {'calibrated': False}),
        ('Round a full circle', room, 26, {}),
    ):
        yield [title, np.mean([following(scene, seconds, seed, **lens) for seed in range(seeds)])]


def mover_rows(seeds: int) -> Iterator[list[object]]:
    """Each clip, and after them the mean of their kind."""
    for kind, patterns in KINDS.items():
        scores = []
        for clip in clips(*patterns):
            scores.append(on_mover(clip, seeds))
            yield [f'`{clip}`', *scores[-1]]
        yield [f'**{kind}**', *np.mean(scores, axis=0)]
    for clip in STILL:
        yield [f'A figure pasted into `{clip}`', *on_pasted_figure(clip, seeds)]


def main() -> None:
    """Print the tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--seeds', type=int, default=3)
    parser.add_argument('--only', choices=('movers', 'still', 'head'))
    args = parser.parse_args()
    cv2.setNumThreads(1)
    if args.only in (None, 'movers'):
        print_table(['On a mover', *OURS, *PEERS], mover_rows(args.seeds))
    if args.only in (None, 'still'):
        rows = ([f'`{clip}`', false_claims(clip, args.seeds)] for clip in STILL)
        print_table(['Nothing moves', 'Frames that claim something'], rows)
    if args.only in (None, 'head'):
        print_table(['A head follows a walker', 'Time within 4°'], head_rows(args.seeds))


if __name__ == '__main__':
    main()
