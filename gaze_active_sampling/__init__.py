"""A gaze for a pan-tilt camera: it explores, follows surprises, and meets people's eyes."""

from __future__ import annotations

from importlib import import_module
from pkgutil import extend_path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .errors import InputError
    from .geometry.camera import Camera
    from .people.search import EyeSearch
    from .sampler import GazeSampler

# The generated msg and srv live in the build's copy of this package, which a checkout shadows.
__path__ = extend_path(__path__, __name__)
__version__ = '0.2.0'
__all__ = ['Camera', 'EyeSearch', 'GazeSampler', 'InputError']

_HOMES = {
    'Camera': '.geometry.camera',
    'EyeSearch': '.people.search',
    'GazeSampler': '.sampler',
    'InputError': '.errors',
}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `gaze --help` is quick and a node can set its thread count
    # before NumPy loads.
    if name not in _HOMES:
        raise AttributeError(f'module {__name__!r} has no attribute {name!r}')
    return getattr(import_module(_HOMES[name], __name__), name)
