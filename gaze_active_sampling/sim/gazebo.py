"""Starting Gazebo on a shipped world, and judging a run by Gazebo's own poses."""

from __future__ import annotations

import json
import math
import os
import shutil
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from ..errors import InputError

WORLDS = ('plaza', 'hall', 'empty_hall')
ON_FIGURE = math.radians(5)


@dataclass(frozen=True)
class Gazebo:
    """One installation of Gazebo."""

    resources: Path  # the package's `resource` folder
    prefix: Path | None = None  # a conda environment; None is the `gz` on PATH
    world: str = WORLDS[0]

    def __post_init__(self) -> None:
        if self.world not in WORLDS:
            raise InputError(f'world must be one of {", ".join(WORLDS)}, not {self.world!r}')
        if not shutil.which(self.program('gz')):
            where = f"in '{self.prefix}'" if self.prefix else 'on PATH'
            raise InputError(
                f'no Gazebo {where}: set gazebo_prefix to what scripts/setup_gazebo.sh prints'
            )

    def program(self, name: str) -> str:
        """How to call one of the installation's programs."""
        return str(self.prefix / 'bin' / name) if self.prefix else name

    def server(self) -> list[str]:
        """The command that loads the world, paused; `-r` after it would start it too."""
        return [self.program('gz'), 'sim', '-s', '--headless-rendering', f'{self.world}.sdf']

    def pose_echo(self) -> list[str]:
        """The command that prints the lines that `aim_errors` reads."""
        topic = f'/world/{self.world}/dynamic_pose/info'
        return [self.program('gz'), 'topic', '--echo', '--json-output', '--topic', topic]

    def window(self) -> list[str]:
        """The command that shows it."""
        # Gazebo 10's `gz sim -g` passes no signal on to this program, and would leave it running.
        clients = self.prefix.glob('libexec/gz/sim*/gz-sim-gui-client') if self.prefix else ()
        return [str(client) for client in clients][:1] or [self.program('gz'), 'sim', '-g']

    def environment(self) -> dict[str, str]:
        """What to add to the environment of Gazebo's programs."""
        package = Path(__file__).parents[1]  # the portrait is model://sim/face.jpg
        folders = self.resources / 'gazebo', self.resources / 'head', package
        added = {
            'GZ_SIM_RESOURCE_PATH': os.pathsep.join(map(str, folders)),
            'GZ_IP': os.environ.get('GZ_IP', '127.0.0.1'),
        }
        if self.prefix:
            # What activating the environment would set, with ROS's own Gazebo libraries masked.
            added |= {
                'PATH': f'{self.prefix / "bin"}{os.pathsep}{os.environ["PATH"]}',
                'OGRE2_RESOURCE_PATH': str(self.prefix / 'lib' / 'OGRE-Next'),
                'GZ_CONFIG_PATH': str(self.prefix / 'share' / 'gz'),
                'LD_LIBRARY_PATH': '',
            }
        return added


def aim_errors(poses: Iterable[str]) -> np.ndarray:
    """Rows of simulation time, and radians from the camera's axis to the nearest figure's middle.

    `poses` are the lines of `Gazebo.pose_echo`. The error is π where there is no figure.
    """
    rows = []
    for line in poses:
        message = json.loads(line)
        stamp = message['header'].get('stamp', {})
        # A link's pose is relative to its model, and entities are numbered depth first.
        entities = sorted(message['pose'], key=lambda entity: entity['id'])
        figures = []
        for entity in entities:
            if entity['name'] in ('head', 'rover') or entity['name'].startswith('figure'):
                origin, turn = _pose(entity)
            elif entity['name'] == 'camera_link':
                position, own_turn = _pose(entity)
                eye, axis = origin + turn.apply(position), (turn * own_turn).apply([1, 0, 0])
            elif entity['name'] == 'body':
                figures.append(origin + turn.apply(_pose(entity)[0]))
        rays = np.reshape(figures, (-1, 3)) - eye
        errors = np.arctan2(np.linalg.norm(np.cross(rays, axis), axis=1), rays @ axis)
        rows.append(
            (int(stamp.get('sec', 0)) + stamp.get('nsec', 0) / 1e9, errors.min(initial=math.pi))
        )
    return np.array(rows).reshape(-1, 2)


def share_on_target(errors: np.ndarray) -> float:
    """The share of simulation time in which the error of `aim_errors` is within `ON_FIGURE`."""
    seconds = np.diff(errors[:, 0]).clip(0)  # a reset sends the time back
    return float(np.average(errors[1:, 1] <= ON_FIGURE, weights=seconds))


def _pose(entity: dict[str, Any]) -> tuple[np.ndarray, Rotation]:
    # Protobuf's JSON leaves out fields that are zero.
    position = [entity['position'].get(axis, 0.0) for axis in 'xyz']
    quaternion = [entity['orientation'].get(part, 0.0) for part in 'xyzw']
    return np.array(position), Rotation.from_quat(quaternion)
