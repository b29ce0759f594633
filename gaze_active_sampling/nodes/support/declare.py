"""Parameter dataclasses as ROS parameters, with their descriptions and ranges."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Mapping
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
from ...parameters import P, Parameters, Spec
from . import arguments

_NOT_GIVEN = '(not given)'


class NodeParameters:
    """A node's parameters. Each is the preset's value unless the user has chosen another.

    A change is applied inside rclpy's on-set callback, since Humble has no later one. `on_set`
    then gets the names and values.
    """

    def __init__(self, node: Node, on_set: Callable[[dict[str, Any]], object] | None) -> None:
        self._node, self._after_set = node, on_set
        self.chosen = _given_values(node)
        self._groups: dict[type[Parameters], Any] = {}
        self._listeners: dict[type[Parameters], list[Callable[[], object]]] = {}
        self._writing = False
        node.add_on_set_parameters_callback(self._on_set)

    def __getitem__(self, group: type[P]) -> P:
        """A declared group's present values."""
        return self._groups[group]

    def declare(self, group: type[P], on_change: Callable[[], object] | None = None) -> P:
        """Declare a group and return its values. They are read-only without `on_change`.

        `on_change` is called when they have changed, and may refuse that with an InputError.
        """
        if on_change:
            self._listeners.setdefault(group, []).append(on_change)
        if group not in self._groups:
            values = group.from_preset(self.chosen.get('preset', 'default'), self.chosen)
            declarations: list[Any] = [
                (name, plain(getattr(values, name)), _descriptor(spec, not on_change))
                for name, spec in group.specs().items()
            ]
            # What was given is already in `values`, in its proper type.
            self._node.declare_parameters('', declarations, ignore_override=True)
            self._groups[group] = values
        return self._groups[group]

    def change(self, changes: Mapping[str, Any]) -> None:
        """Apply all of the changes, or raise InputError and apply none."""
        chosen, before = {**self.chosen, **changes}, self._groups
        after = dict(before)
        for group in self._listeners:
            after[group] = group.from_preset(chosen.get('preset', 'default'), chosen)
            before[group].check_change(after[group])
        changed = [group for group in self._listeners if after[group] != before[group]]
        listeners = list(dict.fromkeys(call for g in changed for call in self._listeners[g]))
        self._groups = after
        for index, listener in enumerate(listeners):
            try:
                listener()
            except InputError:
                self._groups = before
                for told in listeners[:index]:
                    told()
                raise
        self.chosen = chosen
        if self._node.executor:
            self._node.executor.create_task(self._show)

    def _on_set(self, parameters: list[Parameter]) -> SetParametersResult:
        specs = {name: spec for group in self._groups for name, spec in group.specs().items()}
        ours = [each for each in parameters if each.name in specs]
        if ours and not self._writing:
            try:
                changes = {each.name: _checked(each, specs[each.name]) for each in ours}
                self.change(changes)
            except InputError as error:
                return SetParametersResult(successful=False, reason=str(error))
            if self._after_set:
                self._after_set(changes)
        return SetParametersResult(successful=True)

    def _show(self) -> None:
        """Let `ros2 param get` show the values in force: a new preset's, and 1.0 for a 1."""
        stale = [
            Parameter(name, value=value)
            for group, values in self._groups.items()
            for name in group.specs()
            if repr(value := plain(getattr(values, name)))
            != repr(plain(self._node.get_parameter(name).value))
        ]
        if stale:
            self._writing = True
            self._node.set_parameters(stale)
            self._writing = False


def _given_values(node: Node) -> dict[str, Any]:
    """What the command line and parameter files say to this node.

    rclpy tells that only to whoever declares a name, so each is declared for a moment.
    """
    given = {}
    for name in arguments.parameter_names:
        if not node.has_parameter(name):
            descriptor = ParameterDescriptor(dynamic_typing=True)
            value = node.declare_parameter(name, _NOT_GIVEN, descriptor).value
            node.undeclare_parameter(name)
            if value != _NOT_GIVEN:
                given[name] = () if value is None else value  # rcl reads [] as no value
    return given


def _checked(parameter: Parameter, spec: Spec) -> Any:
    value = parameter.value
    # `ros2 param set` sends a list such as [-1, 0.5] as text, because it mixes two types.
    if isinstance(spec.default, tuple) and isinstance(value, str):
        value = arguments.read_list(value)
    return spec.check(parameter.name, value)


def plain(value: Any) -> Any:
    """A value as rclpy takes it: any sequence as a list."""
    return list(value) if isinstance(value, tuple | array) else value


def _descriptor(spec: Spec, read_only: bool) -> ParameterDescriptor:
    read_only = read_only or spec.fixed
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
