"""Models as .npz files: plain arrays, a kind and a version; never a pickle."""

from __future__ import annotations

import zipfile
import zlib
from pathlib import Path
from tokenize import TokenError

import numpy as np

from ..errors import InputError
from ..files import replacing
from .cascade import Cascade
from .hebbian import Hebbian

VERSION = 1
Model = Cascade | Hebbian

_KINDS: dict[str, type[Model]] = {Cascade.kind: Cascade, Hebbian.kind: Hebbian}
_SHIPPED = Path(__file__).parent / 'weights'
_MOST_BYTES = 256 * 2**20  # unpacked; twenty times the larger shipped model
# What zipfile and NumPy raise for bytes that are not what they claim to be.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    TokenError,
    EOFError,
    MemoryError,
    OSError,
    RuntimeError,
    SyntaxError,
    TypeError,
    ValueError,
)


def save_model(model: Model, path: str | Path) -> None:
    """Write a model. The file at `path` is replaced only by a whole new one."""
    arrays: dict = {'version': VERSION, 'kind': model.kind, **model.arrays()}
    with replacing(path) as draft, draft.open('wb') as file:
        np.savez_compressed(file, **arrays)


def load_model(model: str | Path) -> Model:
    """A shipped model by its name, or the model in a file."""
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


def _build(path: Path, arrays: dict[str, np.ndarray]) -> Model:
    version = int(arrays.pop('version').item())
    if version > VERSION:
        raise InputError(
            f'{path} is an eye model of version {version}, and this package reads only version '
            f'{VERSION}: update the package'
        )
    kind = str(arrays.pop('kind'))
    if version != VERSION or kind not in _KINDS:
        raise ValueError(f'there is no kind {kind!r} in version {version}')
    if not all(array.dtype.kind in 'fu' and np.isfinite(array).all() for array in arrays.values()):
        raise ValueError('some weights are not finite numbers')
    return _KINDS[kind].from_arrays(arrays)
