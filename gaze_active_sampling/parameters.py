"""How a parameter is declared: once, with its default, unit, range and description."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from os import PathLike, fspath
from typing import Any, TypeVar

from .errors import InputError

PRESETS = ('default', 'paper', 'patrol')

T = TypeVar('T')
P = TypeVar('P', bound='Parameters')


@dataclass(frozen=True)
class Spec:
    """What is known of a parameter. Its type is its default's: a scalar, or a tuple of them."""

    default: Any
    description: str
    unit: str = ''
    limits: tuple[float, float] | None = None
    choices: tuple[Any, ...] = ()
    paper: Any = None  # the value in that preset, where it differs
    patrol: Any = None
    any_length: bool = False  # a list; it may be empty if the default is
    item: type = float  # the type of the items of a list whose default is empty
    fixed: bool = False  # it cannot change while running

    def value_in(self, preset: str) -> Any:
        """The value that a preset gives this parameter."""
        if preset not in PRESETS:
            raise InputError(f'unknown preset {preset!r}: choose one of {", ".join(PRESETS)}')
        value = getattr(self, preset)
        return self.default if value is None else value

    def check(self, name: str, value: Any) -> Any:
        """The value in this parameter's own type, or an error that names the parameter."""
        if not isinstance(self.default, tuple):
            return self._check_item(name, value, type(self.default))
        is_list = hasattr(value, '__len__') and not isinstance(value, str | bytes | Mapping)
        if not is_list or (self.default and len(value) == 0):
            example = f' such as {list(self.default)}' if self.default else ''
            raise InputError(f'{name} must be a list{example}, not {value!r}')
        if not self.any_length and len(value) != len(self.default):
            raise InputError(f'{name} must hold {len(self.default)} values, not {len(value)}')
        kind = type(self.default[0]) if self.default else self.item
        return tuple(self._check_item(name, item, kind) for item in value)

    def _check_item(self, name: str, value: Any, kind: type) -> Any:
        accepted, words = _KINDS[kind]
        if kind is int and isinstance(value, float) and value.is_integer():
            value = int(value)
        if kind is str and isinstance(value, PathLike):
            value = fspath(value)
        if not isinstance(value, accepted) or (isinstance(value, bool) and kind is not bool):
            raise InputError(f'{name} must be {words}, not {value!r}')
        value = kind(value)
        if self.choices and value not in self.choices:
            listed = ', '.join(map(str, self.choices))
            raise InputError(f'{name} must be one of {listed}, not {value!r}')
        if self.limits and not self.limits[0] <= value <= self.limits[1]:
            low, high = self.limits
            raise InputError(f'{name} must be from {low} to {high}, not {value}')
        return value


_KINDS: dict[type, tuple[type, str]] = {
    bool: (bool, 'true or false'),
    int: (Integral, 'a whole number'),
    float: (Real, 'a number'),
    str: (str, 'text'),
}


def parameter(default: T, description: str, unit: str = '', **details: Any) -> T:
    """Declare a field of a `Parameters` dataclass; `details` are the other fields of `Spec`."""
    return field(default=default, metadata={'spec': Spec(default, description, unit, **details)})


@dataclass(frozen=True)
class Parameters:
    """Base of every parameter dataclass: an instance holds only valid values."""

    def __post_init__(self) -> None:
        for name, spec in self.specs().items():
            object.__setattr__(self, name, spec.check(name, getattr(self, name)))

    @classmethod
    def specs(cls) -> dict[str, Spec]:
        """Each parameter's declaration, by name."""
        return {item.name: item.metadata['spec'] for item in fields(cls)}

    @classmethod
    def from_preset(
        cls: type[P], preset: str = 'default', values: Mapping[str, Any] | None = None
    ) -> P:
        """A preset's values, overridden by those of `values` that belong to this class."""
        values = values or {}
        specs = cls.specs().items()
        return cls(**{name: values.get(name, spec.value_in(preset)) for name, spec in specs})

    def check_change(self: P, new: P) -> None:
        """Refuse `new` as the successor of these values if a fixed parameter differs."""
        for name, spec in self.specs().items():
            if spec.fixed and getattr(new, name) != getattr(self, name):
                raise InputError(f'{name} cannot change while running: start again to set it')
