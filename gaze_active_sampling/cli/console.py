"""What the subcommands show while they work through frames."""

from __future__ import annotations

import sys
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from typing import Generic, TypeVar

from tqdm import tqdm

from ..allocator import reuse_freed_memory
from ..errors import InputError
from ..media.source import DamageError

T = TypeVar('T')

_READ_AHEAD = 2  # frames


def warn(text: str) -> None:
    """Print a line without breaking the progress bar."""
    tqdm.write(f'gaze: {text}', sys.stderr)


def read_ahead(frames: Iterator[T]) -> Iterator[T]:
    """The same frames, decoded on a second core while the caller works on the earlier ones."""
    reuse_freed_memory()
    with ThreadPoolExecutor(1) as reader:
        coming = deque(reader.submit(list, islice(frames, 1)) for _ in range(_READ_AHEAD))
        while batch := coming.popleft().result():
            coming.append(reader.submit(list, islice(frames, 1)))
            yield batch[0]


class Pass(Generic[T]):
    """One pass through frames, with a progress bar. It ends at any damage, and keeps it.

    An input without one good frame fails on entering, before anything has been written.
    """

    def __init__(self, frames: Iterator[T], total: int | None) -> None:
        self._frames, self._total = frames, total
        self.damage: DamageError | None = None

    def __enter__(self) -> Pass[T]:
        first = list(islice(self._frames, 1))
        if not first:
            raise InputError('there is no frame to look at')
        interval = 0.1 if sys.stderr.isatty() else 5  # few lines in a log
        frames = chain(first, self._frames)
        self._bar = tqdm(frames, total=self._total, unit=' frames', mininterval=interval)
        return self

    def __iter__(self) -> Iterator[T]:
        try:
            yield from self._bar
        except DamageError as error:
            self.damage = error

    def __exit__(self, *_: object) -> None:
        self._bar.close()

    def raise_damage(self) -> None:
        """Fail, now that the results up to the damage are safe."""
        if self.damage:
            raise self.damage
