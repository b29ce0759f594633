"""Writing results so that a failure never damages an earlier one."""

from __future__ import annotations

import errno
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from .errors import InputError

_DRAFT = '.gaze-draft-'


def spare_inputs(outputs: Iterable[str | Path], inputs: Iterable[str | Path]) -> None:
    """Refuse outputs that would replace an input, under whatever name or link."""
    existing = {_identity(path): path for path in outputs}
    existing.pop(None, None)
    for path in inputs if existing else ():
        if output := existing.get(_identity(path)):
            raise InputError(f'writing {output} would replace the input {path}: write elsewhere')


def _identity(path: str | Path) -> tuple[int, int] | None:
    try:
        status = Path(path).expanduser().stat()
    except (OSError, ValueError, RuntimeError):
        return None
    return status.st_dev, status.st_ino


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Give a path to write to, which takes the place of `path` if the block ends without error.

    The draft has the same name as `path`, for writers that choose a format by the suffix. Missing
    parent folders are made.
    """
    path = Path(path)
    if path.is_dir():
        raise InputError(f'{path} is a folder, so it cannot be written as a file')
    if path.parent.exists() and not path.parent.is_dir():
        raise InputError(f'{path.parent} is a file, not a folder')
    path.parent.mkdir(parents=True, exist_ok=True)
    if not os.access(path.parent, os.W_OK):
        raise InputError(f'{path.parent} is not writable')
    try:
        with _draft_folder(path.parent) as folder:
            draft = Path(folder, path.name)
            yield draft
            if draft.is_file():
                with draft.open('rb+') as file:
                    os.fsync(file.fileno())  # some file systems report a full disk only now
            draft.replace(path)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise
        raise InputError(f'cannot write in {path.parent}: {error.strerror}') from None


@contextmanager
def _draft_folder(parent: Path) -> Iterator[Path]:
    """A hidden folder that is locked while in use, so that those of killed runs can be removed."""
    for other in parent.glob(f'{_DRAFT}*'):
        with _locked(other) as abandoned, suppress(OSError):
            if abandoned and any(other.iterdir()):  # an empty one may be about to be locked
                shutil.rmtree(other)
    with TemporaryDirectory(prefix=_DRAFT, dir=parent) as name, _locked(Path(name), wait=True):
        yield Path(name)


@contextmanager
def _locked(folder: Path, wait: bool = False) -> Iterator[bool]:
    """Hold a folder's lock, if it is free and the file system has locks."""
    with ExitStack() as stack:
        held = False
        if sys.platform != 'win32':
            import fcntl

            with suppress(OSError):
                stack.callback(os.close, handle := os.open(folder, os.O_RDONLY | os.O_DIRECTORY))
                fcntl.flock(handle, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
                held = True
        yield held
