"""The entry point: choose a subcommand, and end with one line when something is wrong."""

from __future__ import annotations

import argparse
import atexit
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from .. import __version__
from ..errors import InputError

COMMANDS = {
    'run': 'sample a scanpath from a video, a folder of frames or a bag, and write a report',
    'sim': 'steer a virtual head in a generated scene or a recording',
    'eyes': 'find eye centres in images',
    'train': 'train an eye model on labelled images',
    'score': 'compare a run with human fixations or boxes, or an eye model with labels',
    'convert': 'turn a video or a folder of frames into an MCAP bag',
}

# The libraries read these as they load. Their thread pools only cost time on such small arrays,
# and their own warnings would bury the one line that names a fault.
_ENVIRONMENT = {
    'OMP_NUM_THREADS': '1',
    'OPENBLAS_NUM_THREADS': '1',
    'MKL_NUM_THREADS': '1',
    'OPENCV_FOR_THREADS_NUM': '1',
    'OPENCV_LOG_LEVEL': 'OFF',
    'OPENCV_FFMPEG_LOGLEVEL': '-8',
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f'{self.prog}: {message} (see {self.prog} --help)\n')


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(prog='gaze', description='A gaze for a pan-tilt camera, without ROS.')
    parser.add_argument('--version', action='version', version=f'gaze {__version__}')
    commands = parser.add_subparsers(dest='command', metavar='COMMAND', required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(
            name, help=summary, description=f'{summary[0].upper()}{summary[1:]}.'
        )
        if name in arguments[:1]:
            import_module(f'.{name}', __package__).add_arguments(command)
    return parser.parse_args(arguments)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run `gaze` and return its exit status."""
    for name, value in _ENVIRONMENT.items():
        os.environ.setdefault(name, value)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # A closed terminal stops the run too, unless nohup has said to ignore it.
    if hasattr(signal, 'SIGHUP') and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    for number in signal.SIGINT, signal.SIGTERM:  # while Python exits, they would set the status
        atexit.register(signal.signal, number, signal.SIG_IGN)
    try:
        args = _parse(sys.argv[1:] if arguments is None else arguments)
        status: int = import_module(f'.{args.command}', __package__).run(args)
        sys.stdout.flush()
    except BrokenPipeError:  # as under `| head`; Python would complain again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except InputError as error:
        return _end(str(error), 1)
    except OSError as error:
        return _end(f'{error.filename}: {error.strerror}' if error.filename else str(error), 1)
    except MemoryError:
        return _end('there is not enough memory for this input with these parameters', 1)
    except BaseException as error:
        if not _interrupted(error):
            raise
        return _end('stopped', 0)
    return status


def _interrupted(error: BaseException | None) -> bool:
    # An extension module that is interrupted while it loads raises ImportError instead.
    return error is not None and (
        isinstance(error, KeyboardInterrupt) or _interrupted(error.__cause__ or error.__context__)
    )


def _end(message: str, status: int) -> int:
    with suppress(OSError):  # the terminal may be gone
        print('gaze:', ' '.join(message.splitlines()), file=sys.stderr)
    return status
