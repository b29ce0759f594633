"""Writing results so that a failure never damages an earlier one."""

from __future__ import annotations

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from .errors import InputError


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
        with TemporaryDirectory(prefix='.draft-', dir=path.parent) as folder:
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
