"""Cues, ignore zones and `attend` on the virtual head: `python -m benchmarks.directing`."""

from __future__ import annotations

import argparse
import csv
import math

import cv2
import numpy as np

from gaze_active_sampling import GazeSampler
from gaze_active_sampling.control.parameters import LimitParameters
from gaze_active_sampling.geometry.view import Angles
from gaze_active_sampling.media.images import read_image
from gaze_active_sampling.sim.actors import draw_figure
from gaze_active_sampling.sim.loop import closed_loop
from gaze_active_sampling.sim.square import Square
from gaze_active_sampling.sim.virtual_head import VirtualHead, VirtualHeadParameters

from .clips import CLIPS, frames, print_table
from .search import ON_TARGET

POINTING = CLIPS.parent / 'faces' / 'pointing'
PERSON = '5'  # one whom the head finder was not trained on
SCREEN = 0.15, 0.55, -0.25, -0.02  # pan from, to, tilt from, to


class Stage(Square):
    """The empty square. A subclass draws on it."""

    def __init__(self) -> None:
        super().__init__(face=(1.5, -0.8))  # out of sight

    def picture(self, time: float) -> np.ndarray:
        picture = super().picture(0.0).copy()
        self.draw(picture, time)
        return picture

    def draw(self, picture: np.ndarray, time: float) -> None:
        """Add what happens at a time."""

    def paste(self, picture: np.ndarray, image: np.ndarray, box: tuple[float, ...]) -> None:
        """Hang an image in a box of pan and tilt."""
        corners = self.locate(np.array([[box[1], box[2]], [box[0], box[3]]]))
        (left, top), (right, bottom) = corners.astype(int).tolist()
        image = cv2.resize(image, (right - left, bottom - top), interpolation=cv2.INTER_AREA)
        picture[top:bottom, left:right] = np.atleast_3d(image)


class Walker(Stage):
    """Someone who paces up and down."""

    def place(self, time: float) -> Angles:
        """The walker's centre."""
        return 0.3 * math.sin(0.4 * time), 0.08

    def draw(self, picture: np.ndarray, time: float) -> None:
        draw_figure(picture, self.locate(np.array([self.place(time)]))[0], 100, time, (40, 50, 220))

    def targets(self, time: float) -> np.ndarray:
        return np.add(np.tile(self.place(time), 2), (-0.04, -0.1, 0.04, 0.1))[None]


class Television(Stage):
    """A screen on which people talk."""

    def __init__(self) -> None:
        super().__init__()
        self._film = [cv2.resize(frame.image, (416, 234)) for frame in frames('find/022', 250)]

    def draw(self, picture: np.ndarray, time: float) -> None:
        self.paste(picture, self._film[int(25 * time) % len(self._film)], SCREEN)


class Turning(Walker):
    """Photographs of one person who turns to each profile and back, beside the walker."""

    CENTRE = -0.1, -0.18

    def __init__(self) -> None:
        super().__init__()
        with (POINTING / 'heads.csv').open(newline='') as file:
            rows = [row for row in csv.DictReader(file) if row['person'] == PERSON]
        self._poses = {}
        for row in rows:
            if row['tilt'] == '0':
                x, y, w, h = (float(row[name]) for name in 'xywh')
                image = read_image(POINTING / row['image'])
                crop = cv2.getRectSubPix(image, (240, 240), (x + w / 2, y + h / 2))
                self._poses.setdefault(int(row['pan']), crop)

    def draw(self, picture: np.ndarray, time: float) -> None:
        yaw = 15 * round(np.clip(8 * math.sin(0.5 * max(time - 2, 0)), -6, 6))
        pan, tilt = self.CENTRE
        self.paste(picture, self._poses[yaw], (pan - 0.12, pan + 0.12, tilt - 0.12, tilt + 0.12))
        super().draw(picture, time)


def _head(scene: Stage, seed: int, width: int = 320) -> VirtualHead:
    params = VirtualHeadParameters(image_size=(width, width * 3 // 4), frame_rate=15.0)
    return VirtualHead(scene, params, LimitParameters(), seed)


def time_to_a_cue(seed: int) -> float:
    """Seconds until a head that has settled is within 4° of a cue on the far side of its reach."""
    head, sampler, cue = _head(Stage(), seed), GazeSampler(seed=seed, drive=True), None
    for _ in closed_loop(head, sampler, 32 + seed):
        if cue is None and head.time >= 22 + seed:
            cue = -math.copysign(0.8, head.pose[0]), -0.2
            sampler.cue(*cue, 1, 10)
        if cue and math.dist(head.pose, cue) < ON_TARGET:
            return head.time - 22 - seed
    return math.inf


def on_a_walker_beside_a_weak_cue(seed: int) -> float:
    """The share of 30 s."""
    head, sampler = _head(Walker(), seed), GazeSampler(seed=seed, drive=True)
    sampler.cue(-0.7, 0.0, 0.02, 60)
    return np.mean([head.error() <= ON_TARGET for _ in closed_loop(head, sampler, 30)])


def on_the_screen(seed: int, zones: tuple[float, ...]) -> float:
    """The share of 60 s with the camera's axis on the screen."""
    head = _head(Television(), seed, 480)
    loop = closed_loop(head, GazeSampler(seed=seed, faces=True, drive=True, ignore_zones=zones), 60)
    pans, tilts = np.transpose([head.pose for _ in loop])
    return np.mean(
        (pans > SCREEN[0]) & (pans < SCREEN[1]) & (tilts > SCREEN[2]) & (tilts < SCREEN[3])
    )


def on_an_attended_person(seed: int) -> tuple[float, int]:
    """The share of the time from 2 s on, and the number of ids that the person had."""
    head, sampler = _head(Turning(), seed, 480), GazeSampler(seed=seed, faces=True, drive=True)
    hits, ids = [], set()
    for _, gaze in closed_loop(head, sampler, 28):
        them = [p.id for p in gaze.people if math.dist((p.pan, p.tilt), Turning.CENTRE) < 0.1]
        if them and not ids:
            sampler.attend(them[0])
        ids.update(them)
        if head.time > 2:
            hits.append(math.dist(head.pose, Turning.CENTRE) < ON_TARGET)
    return np.mean(hits), len(ids)


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--seeds', type=int, default=3)
    seeds = range(parser.parse_args().seeds)
    cv2.setNumThreads(1)
    zone = tuple(np.add(SCREEN, (-0.02, 0.02, -0.02, 0.02)))
    measures = {
        'Seconds until a cue of strength 1 has drawn a settled head': time_to_a_cue,
        'Share of time on a walker, beside a cue of strength 0.02': on_a_walker_beside_a_weak_cue,
        'Share of time on a screen that shows faces': lambda seed: on_the_screen(seed, ()),
        'The same, inside a zone': lambda seed: on_the_screen(seed, zone),
        'Share of time on an attended person who turns; their ids': on_an_attended_person,
    }
    print_table(
        ['', *(f'Seed {seed}' for seed in seeds)],
        (
            [title, *('; '.join(f'{value:.3g}' for value in np.ravel(measure(s))) for s in seeds)]
            for title, measure in measures.items()
        ),
    )


if __name__ == '__main__':
    main()
