"""The libraries that only some inputs need, and that a ROS workspace may lack."""

from __future__ import annotations

import sys
import sysconfig
from importlib import import_module
from pathlib import Path
from typing import Any

from ..errors import InputError

_FOR_A_SYSTEM_PYTHON = {
    'av': 'run sudo apt install python3-av',
    'rosbags': 'rosdep installs it as python3-rosbags-pip; see Libraries in docs/recordings.md',
}
_ELSE = 'install it in a virtual environment; see Libraries in docs/recordings.md'


def require(library: str, purpose: str) -> Any:
    """Import a library, or say how this Python can get it."""
    try:
        return import_module(library)
    except ModuleNotFoundError as error:
        if error.name != library:
            raise
    advice = f'run {sys.executable} -m pip install {library}'
    if _is_managed():
        advice = _FOR_A_SYSTEM_PYTHON.get(library, _ELSE)
    raise InputError(f'{purpose} needs the Python library {library}: {advice}')


def _is_managed() -> bool:
    """Whether the system's package manager owns this Python, so that pip refuses it (PEP 668)."""
    marker = Path(sysconfig.get_path('stdlib'), 'EXTERNALLY-MANAGED')
    return sys.prefix == sys.base_prefix and marker.exists()
