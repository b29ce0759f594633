"""Parameter dataclasses as ROS parameters, with their descriptions and ranges."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from rcl_interfaces.msg import (
    FloatingPointRange,
    IntegerRange,
    ParameterDescriptor,
    SetParametersResult,
)
from rclpy.node import Node
from rclpy.parameter import Parameter

from ...errors import InputError
from ...parameters import P, Spec


def given_values(node: Node) -> dict[str, Any]:
    """What the command line and parameter files say to this node, declared or not."""
    return {name: given.value for name, given in node._parameter_overrides.items()}


def declare(
    node: Node, group: type[P], preset: str, on_change: Callable[[P], object] | None = None
) -> P:
    """Declare a group's parameters and return their values. They are read-only without
    `on_change`, which gets the whole group after each valid change."""
    values = group.from_preset(preset, given_values(node))
    specs = group.specs()
    declarations: list[Any] = [
        (name, _plain(getattr(values, name)), _descriptor(spec, on_change is None))
        for name, spec in specs.items()
    ]
    # The overrides are already in `values`, in their proper types.
    node.declare_parameters('', declarations, ignore_override=True)

    def change(parameters: list[Parameter]) -> SetParametersResult:
        nonlocal values
        if on_change and (changes := {p.name: p.value for p in parameters if p.name in specs}):
            try:
                changed = replace(values, **changes)
                on_change(changed)
            except InputError as error:
                return SetParametersResult(successful=False, reason=str(error))
            values = changed
        return SetParametersResult(successful=True)

    if on_change:
        node.add_on_set_parameters_callback(change)
    return values


def _plain(value: Any) -> Any:
    return list(value) if isinstance(value, tuple) else value


def _descriptor(spec: Spec, read_only: bool) -> ParameterDescriptor:
    descriptor = ParameterDescriptor(
        description=f'{spec.description} [{spec.unit}]' if spec.unit else spec.description,
        read_only=read_only,
        # So that `ros2 param set NAME 1` works where 1.0 is meant; `Spec.check` guards the type.
        dynamic_typing=not read_only,
    )
    if spec.choices:
        descriptor.additional_constraints = f'one of {", ".join(map(str, spec.choices))}'
    elif spec.limits:
        low, high = spec.limits
        if isinstance(spec.default, float):
            span = FloatingPointRange(from_value=float(low), to_value=float(high))
            descriptor.floating_point_range = [span]
        elif isinstance(spec.default, int):
            descriptor.integer_range = [IntegerRange(from_value=int(low), to_value=int(high))]
        else:
            descriptor.additional_constraints = f'each from {low} to {high}'
    return descriptor
