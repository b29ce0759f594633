"""The command line as users type it. rcl refuses a list such as [-1, 0.5] for mixing types."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import rclpy
import yaml
from rclpy.signals import SignalHandlerOptions

from ...errors import InputError

_WHOLE = re.compile(r'[-+]?\d+')
_NUMBER = re.compile(r'[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?')

# Every parameter that the command line or one of its files names, for any node.
parameter_names: list[str] = []


def init(argv: Sequence[str]) -> None:
    """Initialise rclpy from a command line, leaving signals to the caller."""
    arguments, names = list(argv), []
    with TemporaryDirectory() as folder:
        for index, (flag, value) in enumerate(pairwise(argv), 1):
            if flag in ('-p', '--param'):
                name, assign, text = value.partition(':=')
                names.append(name.rpartition(':')[2])
                if text.startswith('['):
                    arguments[index] = name + assign + widen_lists(text, name)
            elif flag == '--params-file':
                text = _read(value)
                if (widened := widen_lists(text, value)) != text:
                    arguments[index] = f'{folder}/{index}_{Path(value).name}'
                    Path(arguments[index]).write_text(widened, encoding='utf-8')
                names += _names(yaml.compose(text, yaml.SafeLoader))
        try:
            rclpy.init(args=arguments, signal_handler_options=SignalHandlerOptions.NO)
        except RuntimeError as error:
            reason = re.sub(r', at \S+:\d+', '', ' '.join(str(error).split()))
            for used, given in zip(arguments, argv, strict=True):
                reason = reason.replace(used, given)
            raise InputError(reason) from None
    parameter_names[:] = dict.fromkeys(names)


def read_list(text: str) -> Any:
    """The list that a text spells out, or else that text."""
    try:
        return yaml.safe_load(text) if text.startswith('[') else text
    except (yaml.YAMLError, RecursionError):
        return text


def _names(node: yaml.Node | None, inside: bool = False) -> Iterator[str]:
    """The keys under each `ros__parameters` of a parameter file."""
    for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
        if not inside:
            yield from _names(value, key.value == 'ros__parameters')
        elif isinstance(key, yaml.ScalarNode):
            yield key.value


def widen_lists(text: str, source: str) -> str:
    """The same YAML with `.0` after each whole number in a list that also holds fractions."""
    try:
        ends = sorted(set(_whole_number_ends(yaml.compose(text, yaml.SafeLoader))), reverse=True)
    except (yaml.YAMLError, RecursionError) as error:
        raise InputError(f'{source} is not valid YAML: {" ".join(str(error).split())}') from None
    for end in ends:
        text = f'{text[:end]}.0{text[end:]}'
    return text


def _whole_number_ends(node: yaml.Node | None) -> Iterator[int]:
    if isinstance(node, yaml.MappingNode):
        for _, value in node.value:
            yield from _whole_number_ends(value)
    elif isinstance(node, yaml.SequenceNode) and all(map(_is_number, node.value)):
        ends = [item.end_mark.index for item in node.value if _WHOLE.fullmatch(item.value)]
        if len(ends) < len(node.value):
            yield from ends


def _is_number(node: yaml.Node) -> bool:
    return (
        isinstance(node, yaml.ScalarNode) and not node.style and bool(_NUMBER.fullmatch(node.value))
    )


def _read(path: str) -> str:
    try:
        text = Path(path).read_text(encoding='utf-8-sig')
    except OSError as error:
        raise InputError(f'cannot read the parameter file {path}: {error.strerror}') from None
    except UnicodeDecodeError:
        raise InputError(f'the parameter file {path} is not UTF-8 text') from None
    if not text.strip():  # rcl would take it, and the head would run on the default limits
        raise InputError(f'the parameter file {path} is empty')
    return text
