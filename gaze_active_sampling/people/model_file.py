"""Models as .npz files: plain arrays, a kind and a version; never a pickle."""

from __future__ import annotations

import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from tokenize import TokenError
from typing import cast

import numpy as np

from ..errors import InputError
from ..files import replacing
from .cascade import Cascade
from .heads import HeadFinder
from .hebbian import Hebbian

VERSION = 2  # version 1 had no head finder and no cover network
EyeModel = Cascade | Hebbian

_KINDS: dict[str, type[EyeModel]] = {Cascade.kind: Cascade, Hebbian.kind: Hebbian}
_SHIPPED = Path(__file__).parents[1] / 'eyes' / 'weights'
_MOST_BYTES = 256 * 2**20  # unpacked; twenty times the larger shipped model
# What zipfile and NumPy raise for bytes that are not what they claim to be.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    TokenError,
    EOFError,
    MemoryError,
    OSError,
    OverflowError,
    RuntimeError,
    SyntaxError,
    TypeError,
    ValueError,
)


@dataclass(frozen=True)
class Models:
    """What a model file holds: an eye model, a head finder, or both."""

    eyes: EyeModel | None = None
    heads: HeadFinder | None = None


def save_models(models: Models, path: str | Path) -> None:
    """Write a model file. The file at `path` is replaced only by a whole new one."""
    parts = [part for part in (models.eyes, models.heads) if part]
    arrays: dict = {'version': VERSION, 'kind': parts[0].kind}
    for part in parts:
        arrays.update(part.arrays())
    with replacing(path) as draft, draft.open('wb') as file:
        np.savez_compressed(file, **arrays)


def shipped_eyes() -> EyeModel:
    """The default eye model."""
    return cast(EyeModel, load_models(Cascade.kind).eyes)


def shipped_heads() -> HeadFinder:
    """The head finder that serves every model file without one of its own."""
    return cast(HeadFinder, load_models(_SHIPPED / 'heads.npz').heads)


def load_models(model: str | Path) -> Models:
    """A shipped eye model by its name, or the contents of a file."""
    path = _SHIPPED / f'{model}.npz' if model in _KINDS else Path(model).expanduser()
    if not path.is_file():
        raise InputError(f'there is no eye model {model}: give {", ".join(_KINDS)} or a model file')
    try:
        return _build(path, _read(path))
    except InputError:
        raise
    except KeyError as error:
        raise InputError(f'{path} is damaged or not an eye model: it lacks {error}') from None
    except _DAMAGE as error:
        raise InputError(f'{path} is damaged or not an eye model: {error}') from None


def _read(path: Path) -> dict[str, np.ndarray]:
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
            raise InputError(f'{path} unpacks to over {_MOST_BYTES >> 20} MB: not an eye model')
    with np.load(path, allow_pickle=False) as arrays:
        return {name: np.asarray(array) for name, array in arrays.items()}


def _build(path: Path, arrays: dict[str, np.ndarray]) -> Models:
    version = int(arrays.pop('version').item())
    if version > VERSION:
        raise InputError(
            f'{path} is an eye model of version {version}, and this package reads up to version '
            f'{VERSION}: update the package'
        )
    kind = str(arrays.pop('kind'))
    if version < 1 or kind not in (*_KINDS, HeadFinder.kind):
        raise ValueError(f'there is no kind {kind!r} in version {version}')
    if not all(array.dtype.kind in 'fu' and np.isfinite(array).all() for array in arrays.values()):
        raise ValueError('some weights are not finite numbers')
    eyes = _KINDS[kind].from_arrays(arrays) if kind in _KINDS else None
    has_heads = not eyes or 'wide_0' in arrays
    return Models(eyes, HeadFinder.from_arrays(arrays) if has_heads else None)
