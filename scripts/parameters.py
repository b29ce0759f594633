"""Write docs/parameters.md and config/head.yaml from the parameter dataclasses."""

from __future__ import annotations

import argparse
import json
import sys
import textwrap
from pathlib import Path
from typing import Any

from gaze_active_sampling.nodes.support.catalogue import GROUPS, SOURCES
from gaze_active_sampling.parameters import Spec

ROOT = Path(__file__).resolve().parents[1]

REFERENCE_HEAD = """\
# Parameters

<!-- Written by `make parameters`. Edit the dataclasses, not this page. -->

One name means the same in a parameter file, after `-p`, after `gaze run --set`, and as a keyword
of `GazeSampler`. `preset` chooses the values that the rest start from: the Patrol and Paper
columns show where those presets differ. [config/head.yaml](../config/head.yaml) is a file to copy.

A whole number is accepted for a fraction, also in a list. A value of the wrong type or out of range
stops the node with one line that names it.

`ros2 param set` and `GazeSampler.set` [change a parameter](nodes.md#changing-parameters) while
running, unless it is marked as fixed. The parameters of `player` and `virtual_head` are all fixed.
"""

TEMPLATE_HEAD = """\
# Copy this file, uncomment what differs for your head, and pass it as params_file.
# The values shown are the default preset's. Any that you uncomment overrides the preset.
# Written by `make parameters`.

# `/**` makes the values apply to every node, in any namespace.
/**:
  ros__parameters:
"""


def literal(value: Any) -> str:
    """A value as it is typed in YAML."""
    if isinstance(value, tuple):
        return f'[{", ".join(map(literal, value))}]'
    return (value or "''") if isinstance(value, str) else json.dumps(value)


def allowed(spec: Spec) -> str:
    """A parameter's choices or range, if it has any."""
    if spec.choices:
        return ', '.join(map(str, spec.choices))
    return '{:.16g} to {:.16g}'.format(*spec.limits) if spec.limits else ''


def reference() -> str:
    """The page of tables."""
    lines = [REFERENCE_HEAD]
    for group, (title, nodes) in GROUPS.items():
        lines += [f'## {title}\n', f'Read by {", ".join(f"`{node}`" for node in nodes)}.\n']
        lines += ['| Name | Default | Patrol | Paper | Range | Unit | Meaning |', '|---' * 7 + '|']
        for name, spec in group.specs().items():
            values = spec.default, spec.patrol, spec.paper
            shown = ('' if value is None else f'`{literal(value)}`' for value in values)
            fixed = spec.fixed
            cells = f'`{name}`' + ' (fixed)' * fixed, *shown, allowed(spec), spec.unit
            meaning = spec.description.replace('|', r'\|')
            lines.append(f'| {" | ".join(cells)} | {meaning} |')
        lines.append('')
    return '\n'.join(lines)


def template() -> str:
    """The parameter file, in which only `preset` is set."""
    lines = []
    for group, (title, nodes) in GROUPS.items():
        if set(nodes) <= set(SOURCES):
            continue
        lines += [f'## ---- {title} ----', '']
        for name, spec in group.specs().items():
            facts = '; '.join(filter(None, (allowed(spec), spec.unit)))
            about = spec.description + (f' ({facts})' if facts else '')
            lines += textwrap.wrap(about, 96, initial_indent='## ', subsequent_indent='## ')
            lines += [f'{"" if name == "preset" else "# "}{name}: {literal(spec.default)}', '']
    return TEMPLATE_HEAD + textwrap.indent('\n'.join(lines), '    ')


def main() -> None:
    """The command."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--check', action='store_true', help='only fail if a file is out of date')
    check = parser.parse_args().check
    for name, text in ('docs/parameters.md', reference()), ('config/head.yaml', template()):
        if not check:
            (ROOT / name).write_text(text, encoding='utf-8')
        elif (ROOT / name).read_text(encoding='utf-8') != text:
            sys.exit(f'{name} is out of date: run `make parameters`')


if __name__ == '__main__':
    main()
