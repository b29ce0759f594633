"""How a parameter is declared: once, with its default, unit, range and description."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any, TypeVar

from .errors import InputError

PRESETS = ('default', 'paper')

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
    paper: Any = None
    any_length: bool = False

    def value_in(self, preset: str) -> Any:
        """The value that a preset gives this parameter."""
        if preset not in PRESETS:
            raise InputError(f'unknown preset {preset!r}: choose {" or ".join(PRESETS)}')
        return self.paper if preset == 'paper' and self.paper is not None else self.default

    def check(self, name: str, value: Any) -> Any:
        """The value in this parameter's own type, or an error that names the parameter."""
        if not isinstance(self.default, tuple):
            return self._check_item(name, value, type(self.default))
        if isinstance(value, str | bytes) or not hasattr(value, '__len__') or len(value) == 0:
            raise InputError(f'{name} must be a list such as {list(self.default)}, not {value!r}')
        if not self.any_length and len(value) != len(self.default):
            raise InputError(f'{name} must hold {len(self.default)} values, not {len(value)}')
        return tuple(self._check_item(name, item, type(self.default[0])) for item in value)

    def _check_item(self, name: str, value: Any, kind: type) -> Any:
        accepted, words = _KINDS[kind]
        if kind is int and isinstance(value, float) and value.is_integer():
            value = int(value)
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
