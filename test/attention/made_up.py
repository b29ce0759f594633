"""The last stage on made-up signals, with a head that is always where it was last sent."""

import math
from dataclasses import replace

import numpy as np
from pictures import CAMERA, frame_info

from gaze_active_sampling.attention.controller import EyeballController
from gaze_active_sampling.attention.surprise import draw_points
from gaze_active_sampling.geometry.view import View
from gaze_active_sampling.settings import Settings
from gaze_active_sampling.signals import Choice, Eyes, Face, Person, Regime, Salience

RATE = 25


class Rig:
    """Movers and people are given in the scene's angles, which are the base's at the start."""

    def __init__(self, preset='default', drive=False, seed=0, sources=(), **values):
        s = Settings.load(preset, values)
        self.controller = EyeballController(s.shift, s.joints, s.limits, seed, drive, sources)
        self.pose, self.base, self.camera = (0.0, 0.0), 0.0, CAMERA
        self.number, self.poses, self._random = 0, [], np.random.default_rng(0)
        self._met = {}

    @property
    def time(self):
        return self.number / RATE

    def run(self, seconds, regime=Regime.BROWNIAN, movers=(), people=None, speaker=None):
        """A mover is a direction or a function of time. `people` maps ids to directions."""
        frames = max(round(seconds * RATE), 1)
        return [self._step(regime, movers, people, speaker) for _ in range(frames)]

    def _step(self, regime, movers, people, speaker):
        view = View(self.camera, *self.pose)
        info = replace(frame_info(self.number, base_turn=(self.base, 0.0)), view=view)
        surprise = np.zeros((30, 40), np.float32)
        for mover in movers:
            pan, tilt = mover(self.time) if callable(mover) else mover
            x, y = np.add(view.pixel((pan - self.base, tilt)), 0.5) / 8 - 0.5
            apart = np.hypot(*np.meshgrid(np.arange(40) - x, np.arange(30) - y))
            surprise += np.clip(3 * (2.2 - apart), 0, 3)
        salience = Salience(info, surprise, draw_points(surprise, self.camera, 50, self._random))
        eyes = None if people is None else self._eyes(info, people, speaker)
        self.controller.observe_joints(self.pose, info.stamp)
        gaze = self.controller.step(Choice(salience, 0.5, 0.5, regime), eyes, info.stamp)
        if gaze.command:
            self.pose = gaze.command.position
        self.number += 1
        self.poses.append(self.pose)
        return gaze

    def _eyes(self, info, people, speaker):
        known = []
        for id, (pan, tilt) in people.items():
            x, y = info.view.pixel((pan - self.base, tilt))
            seen = self.camera.contains((x, y))
            if seen or id in self._met:
                person = Person(id, x, y + 3, 36, None, pan - self.base, tilt + 0.007, seen)
                known.append(
                    replace(
                        person,
                        face=Face((x - 8, y), (x + 8, y), 1.0) if seen else None,
                        face_offset=(0.0, 0.01),
                        speaking=float(seen and id == speaker),
                        moving=0.5 * seen * (speaker is not None),
                        age=self.time - self._met.setdefault(id, self.time),
                    )
                )
        return Eyes(info, tuple(p.face for p in known if p.face), tuple(known))


def share_on(gazes, direction, within=0.06):
    return np.mean([math.dist((gaze.pan, gaze.tilt), direction) < within for gaze in gazes])


def share_of(gazes, *modes):
    return np.mean([gaze.mode in modes for gaze in gazes])
