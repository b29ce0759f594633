"""What every executable does around its nodes: signals, threads, arguments and exit codes."""

from __future__ import annotations

import ctypes
import os
import signal
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

from ..errors import InputError

BAD_INPUT = 2  # the exit code after which starting again cannot help
LAUNCHED = 'GAZE_LAUNCHED'  # set in the environment of a node that must end with its parent
_PR_SET_PDEATHSIG = 1
_THREAD_COUNTS = ('OMP_NUM_THREADS', 'OPENBLAS_NUM_THREADS', 'OPENCV_FOR_THREADS_NUM')
_CAMERAS = ('player', 'virtual_head', 'gazebo_relay')
_PROFILES = ('FASTRTPS_DEFAULT_PROFILES_FILE', 'FASTDDS_DEFAULT_PROFILES_FILE')


def main(name: str) -> int:
    """Run `main()` of the module `name` in this folder, with rclpy initialised."""
    # An exception raised in the middle of an import would surface as some library's traceback.
    _on_signals(lambda *_: os._exit(0))
    # On SIGTERM `ros2 launch` exits and leaves its nodes behind, still steering the head.
    if os.environ.pop(LAUNCHED, '') and sys.platform == 'linux':
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGTERM))
    # The maps are small: a pool of threads in each node only takes cores from the robot.
    for variable in _THREAD_COUNTS:
        os.environ.setdefault(variable, '1')

    if name in _CAMERAS:
        _enlarge_shared_memory()

    import rclpy

    from .support import arguments, spinning

    module = import_module(f'.{name}', __package__)
    if 'cv2' in sys.modules:
        sys.modules['cv2'].setNumThreads(int(os.environ['OPENCV_FOR_THREADS_NUM']))
    _on_signals(lambda *_: spinning.stop())
    try:
        arguments.init(sys.argv)
        return module.main() or 0
    except InputError as error:
        print(f'{name}: {error}', file=sys.stderr)
        return BAD_INPUT
    finally:
        # Ctrl-C reaches a launched node twice: from the terminal, and again from launch.
        _on_signals(signal.SIG_IGN)
        rclpy.try_shutdown()


def _enlarge_shared_memory() -> None:
    """Use config/fastdds.xml, which says why, unless the user has a profile of their own."""
    from ament_index_python import get_package_share_path, get_packages_with_prefixes

    prefix = get_packages_with_prefixes().get('rmw_fastrtps_cpp')
    if prefix and not any(name in os.environ for name in _PROFILES):
        # Fast DDS 3, from Kilted on, has renamed itself and the variable, and complains of the old.
        variable = _PROFILES[Path(prefix, 'share', 'fastdds').is_dir()]
        share = get_package_share_path('gaze_active_sampling')
        os.environ[variable] = str(share / 'config' / 'fastdds.xml')


def _on_signals(handler: Callable[..., object] | signal.Handlers) -> None:
    for number in signal.SIGINT, signal.SIGTERM:
        signal.signal(number, handler)
