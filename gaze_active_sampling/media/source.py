"""What every kind of recording has in common."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from pathlib import Path

from ..errors import InputError
from ..signals import SECOND, Frame

Warn = Callable[[str], object]

_NAMED_SKIPS = 5  # bad frames that are reported one by one


class DamageError(InputError):
    """The rest of a recording cannot be read. The frames before the damage are good."""


class Recording(ABC):
    """Frames in order, as often as it is iterated, holding only a few in memory.

    A bad frame is skipped and counted. `DamageError` follows the last good frame of a cut file.
    """

    def __init__(self, path: Path, warn: Warn) -> None:
        self.path = path
        self.count: int | None = None  # frames promised by the file; may be an estimate
        self.topic: str | None = None
        self.stretch = 1.0, 1.0  # by which the frames were widened or heightened to square pixels
        self.skipped = 0  # in the latest pass
        self._warn = warn

    def __iter__(self) -> Iterator[Frame]:
        return (frame for _, frame in self.numbered())

    def numbered(self) -> Iterator[tuple[int, Frame]]:
        """Each frame with its place in the recording, from 0; skipped frames keep theirs."""
        self.skipped = 0
        first: int | None = None
        number, elapsed = -1, 0
        faults: list[str] = []  # untold until a frame is good, as one error may say it all
        try:
            for number, frame in enumerate(self._read()):
                if isinstance(frame, InputError):
                    self.skipped += 1
                    if self.skipped <= _NAMED_SKIPS:
                        faults.append(f'frame {number}: {frame}')
                else:
                    first = frame.stamp if first is None else first
                    elapsed = frame.stamp - first
                    yield number, frame
                while faults and first is not None:
                    self._warn(f'skipped {faults.pop(0)}')
        except DamageError as error:
            place = f'after frame {number} ({elapsed / SECOND:.2f} s)'
            place = 'before its first frame' if first is None else place
            raise DamageError(f'{self.path} is damaged {place}: {error}') from None
        if first is None:
            cause = faults[0] if faults else 'it is empty, or its codec is unknown to OpenCV'
            raise InputError(f'{self.path} has no readable frame; {cause}')

    @abstractmethod
    def _read(self) -> Iterator[Frame | InputError]:
        """Each frame, or what is wrong with it."""


def in_natural_order(paths: Iterable[Path]) -> list[Path]:
    """Sorted with 2.jpg before 10.jpg and 1.25.jpg before 1.5.jpg, in any letter case."""
    paths = list(paths)
    fractions = {digits for path in paths for digits in re.findall(r'(?<=\d\.)\d+', path.stem)}
    # After a point, a counter has no leading zero, and a decimal of varying length no trailing one.
    long = [digits for digits in fractions if len(digits) > 1]
    counted = any(d[-1] == '0' for d in long) and not any(d[0] == '0' for d in long)
    number = re.compile(r'(\d+)' if counted else r'(\d+(?:\.\d+)?)')

    def key(path: Path) -> tuple[list[str | Decimal], str]:
        parts = number.split(path.stem.casefold())
        return [Decimal(part) if i % 2 else part for i, part in enumerate(parts)], path.name

    return sorted(paths, key=key)


def files_in(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    """A folder's files of some kinds, in natural order, without the hidden ones."""
    files = (
        path
        for path in folder.iterdir()
        if path.name.lower().endswith(suffixes) and path.name[0] != '.' and not path.is_dir()
    )
    return in_natural_order(files)
