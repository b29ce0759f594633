"""The `calibrate` executable: sweeps the head, writes a parameter file and exits."""

from __future__ import annotations

import math
import time
from dataclasses import dataclass
from pathlib import Path

from ..control.calibration import Calibration, Measurement
from ..control.parameters import LimitParameters
from ..errors import InputError
from ..geometry.joints import JointParameters
from ..geometry.view import Angles
from ..motion.parameters import CameraParameters
from ..parameters import Parameters, parameter
from ..signals import SECOND, Frame
from .support import spinning
from .support.base import GazeNode
from .support.camera_input import CameraInput
from .support.drivers import HeadDriver

_PATIENCE = 30 * SECOND  # a camera's driver may be starting beside this node


@dataclass(frozen=True)
class CalibrateParameters(Parameters):
    """Where the result goes."""

    output: str = parameter('calibration.yaml', 'The parameter file to write.')


class Calibrate(GazeNode):
    """Runs one `Calibration`, and stops spinning at its result or its failure."""

    def __init__(self) -> None:
        super().__init__('calibrate')
        self.path = Path(self.declare(CalibrateParameters).output).expanduser().absolute()
        self.joints = self.declare(JointParameters)
        camera, limits = self.declare(CameraParameters), self.declare(LimitParameters)
        self.calibration = Calibration(camera, self.joints, limits)
        self.failure: InputError | None = None
        self._head = HeadDriver(self, self.calibration.supervisor, self.joints, limits)
        self._camera = CameraInput(self, self.joints, self._step, self._observe)
        self._born = time.monotonic_ns()

    def tick(self) -> None:
        """Give up on an input that never comes, or that stopped, and on a head that is in use."""
        super().tick()
        if self.count_publishers(self.resolve_topic_name('gaze')):
            self._fail(
                InputError('the gaze nodes are running and would steer too: stop them first')
            )
        for source in self._camera.images, self._camera.joints:
            if time.monotonic_ns() - max(source.arrival, self._born) > _PATIENCE:
                self._fail(InputError(f'nothing came on {source.topic} for 30 s'))

    def close(self) -> None:
        """Leave the head at rest."""
        self._head.close()

    def _observe(self, stamp: int, angles: Angles) -> None:
        self.calibration.observe_joints(stamp, angles, time.monotonic_ns())

    def _step(self, frame: Frame, header: object) -> None:
        if self.failure:
            return
        now = time.monotonic_ns()
        try:
            self._head.send(self.calibration.step(frame, now))
        except InputError as error:
            self._fail(error)
        self.health.processed(now, frame.stamp)
        if self.calibration.result:
            spinning.stop()

    def _fail(self, error: InputError) -> None:
        self.failure = self.failure or error
        spinning.stop()


def _summary(found: Measurement, given: JointParameters) -> str:
    fov, roll = math.degrees(found.horizontal_fov), math.degrees(found.camera_roll)
    summary = (
        f'signs {list(found.joint_signs)}, field of view {fov:.1f}°, roll {roll:.1f}°, '
        f'delay {found.picture_delay * 1e3:.0f} ms'
    )
    if all(a != b for a, b in zip(found.joint_signs, given.joint_signs, strict=True)):
        summary += '. If the picture is upside down, add 3.1416 to camera_roll and calibrate again'
    return summary


def main() -> None:
    """Calibrate, and write nothing unless it worked."""
    node = Calibrate()
    print('calibrate: sweeping each joint by 6° to either side, for about 25 s', flush=True)
    spinning.spin(node)
    if node.failure:
        raise InputError(f'{node.failure}. Nothing was written.')
    if not (found := node.calibration.result):
        print('calibrate: stopped early. Nothing was written.')
        return
    print(f'calibrate: {_summary(found, node.joints)}')
    try:
        found.save(node.path)
    except OSError as error:
        raise InputError(f'cannot write {node.path}: {error.strerror}') from None
    print(f'calibrate: wrote {node.path}')
