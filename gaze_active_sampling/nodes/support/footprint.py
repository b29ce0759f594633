"""Letting go of what only start-up needed."""

from __future__ import annotations

import ctypes
import gc
import mmap
import re
from pathlib import Path

# A read-only mapping of a library, and how much of it the loader has written to.
_LIBRARY = re.compile(
    rb'^(\w+)-(\w+) r-[-x]p [^\n]*\.so[\d.]*\n.*?^Anonymous: +(\d+)', re.MULTILINE | re.DOTALL
)


def settle() -> None:
    """Call once, when the nodes are built."""
    # Sweeping start-up's objects again would now and then delay a frame by tens of ms.
    gc.collect()
    gc.freeze()

    # A distribution's OpenCV links GDAL, VTK and Qt, and loading them makes 80 MB resident that no
    # node reads again. Unmapped, those pages are plain file cache, which the kernel reclaims first.
    # A page that is needed after all is mapped again by its next use.
    mappings = Path('/proc/self/smaps')
    if mappings.exists():
        advise = ctypes.CDLL(None).madvise
        advise.argtypes = ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int
        for start, end, written in _LIBRARY.findall(mappings.read_bytes()):
            if written == b'0':
                advise(int(start, 16), int(end, 16) - int(start, 16), mmap.MADV_DONTNEED)
