"""The code in docs/recipes.md, run as it is printed."""

import math
import re
from pathlib import Path

import numpy as np
import pytest
import yaml

from gaze_active_sampling import GazeSampler
from gaze_active_sampling.geometry.view import View
from gaze_active_sampling.sim.loop import closed_loop
from gaze_active_sampling.sim.square import Square
from gaze_active_sampling.sim.virtual_head import VirtualHead, VirtualHeadParameters
from harness.motion_measures import AT_REST, speeds

PAGE = (Path(__file__).resolve().parents[1] / 'docs' / 'recipes.md').read_text(encoding='utf-8')
RATE = 10


def recipe(title):
    """The names that a recipe defines, `sampler` among them."""
    language, code = re.search(rf'## {title}\n.*?```(\w+)\n(.*?)```', PAGE, re.S).groups()
    if language == 'yaml':
        return {
            'sampler': GazeSampler(drive=True, **yaml.safe_load(code)['/**']['ros__parameters'])
        }
    names = {'GazeSampler': GazeSampler}
    exec(code, names)
    return names


def empty_square(**options):
    scene = Square(**options)
    scene.duration = 1.0
    return scene


def steer(sampler, scene, seconds, each=lambda gaze: None):
    params = VirtualHeadParameters(image_size=(320, 240), frame_rate=RATE)
    head, gazes, poses = VirtualHead(scene, params, sampler.settings.limits), [], []
    for _, gaze in closed_loop(head, sampler, seconds):
        each(gaze)
        gazes.append(gaze)
        poses.append(head.pose)
    return gazes, np.array(poses)


def test_calm_the_head():
    _, poses = steer(recipe('Calm the head')['sampler'], empty_square(), 60)
    assert np.abs(np.diff(poses, axis=0)).max() * RATE < 0.61
    assert np.mean(speeds(poses[7 * RATE :], RATE) < AT_REST) > 0.6


def test_watch_a_yard():
    _, poses = steer(recipe('Watch a yard')['sampler'], empty_square(), 60)
    assert np.ptp(poses[:, 0]) > 4
    assert np.mean(speeds(poses[18 * RATE :], RATE) < AT_REST) < 0.5


def test_ignore_a_screen():
    sampler = recipe('Ignore a screen')['sampler']
    sampler.look_at(*Square().face)
    gazes, _ = steer(sampler, empty_square(), 12)
    assert any(g.info.view.camera.contains(g.info.view.pixel(Square().face)) for g in gazes)
    assert not any(gaze.people or gaze.mode == 'eye_contact' for gaze in gazes)


def test_hold_a_conversation():
    names, scene = recipe('Hold a conversation'), Square(face=(-0.15, -0.15))
    sampler = names['sampler']
    gazes, poses = steer(sampler, scene, 15, lambda gaze: names['greet'](sampler, gaze))
    assert {gaze.attended for gaze in gazes[3 * RATE :]} == {1}  # although a walker passes
    assert np.abs(poses[3 * RATE :] - scene.face).max() < 0.03


def test_feed_in_a_detector():
    names, cat, seen = recipe('Feed in a detector, in Python'), (0.2, 0.1), []

    def slow_detector(gaze):
        seen.append(gaze.info)
        old = seen[max(len(seen) - 4, 0)]
        x, y = View(old.view.camera, *old.view.axis).pixel(cat)
        names['report'](names['sampler'], (x - 10, y - 10, 21, 21), old.stamp / 1e9)

    _, poses = steer(names['sampler'], empty_square(), 4, slow_detector)
    assert np.abs(poses[15:] - cat).max() < math.radians(1)


def test_add_a_source_of_your_own():
    _, poses = steer(recipe('Add a source of your own')['sampler'], empty_square(), 20)
    assert poses[-RATE // 2 :].mean(0) == pytest.approx((0.8, 0), abs=0.06)
