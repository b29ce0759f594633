"""Imports point one way, and only the nodes know of ROS."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

PACKAGE = Path(__file__).resolve().parents[1] / 'gaze_active_sampling'
# A module may import from its own folder and from the layers before its own.
LAYERS = [
    {'allocator', 'errors', 'units', '__version__'},
    {'parameters', 'files'},
    {'geometry'},
    {'signals'},
    {'stage'},
    {'media'},
    {'motion'},
    {'people'},
    {'control'},
    {'attention'},
    {'settings'},
    {'sampler'},
    {'sim'},
    {'scoring'},
    {'report'},
    {'msg', 'srv'},
    {'cli', 'nodes'},
]
RANK = {name: rank for rank, names in enumerate(LAYERS) for name in names}
MODULES = [path for path in sorted(PACKAGE.rglob('*.py')) if path != PACKAGE / '__init__.py']


def imports(path):
    home = '.'.join(path.parent.relative_to(PACKAGE.parent).parts)
    for node in ast.walk(ast.parse(path.read_text(encoding='utf-8'))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split('.') for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name('.' * node.level + (node.module or ''), home)
            yield from ([*module.split('.'), alias.name] for alias in node.names)


@pytest.mark.parametrize('layer', sorted(RANK.keys() - {'__version__', 'msg', 'srv'}))
def test_a_layer_imports_only_from_earlier_ones(layer):
    own = [path for path in MODULES if Path(path.relative_to(PACKAGE).parts[0]).stem == layer]
    assert own
    for path in own:
        for top, *rest in imports(path):
            if top == PACKAGE.name:
                assert rest[0] == layer or RANK[rest[0]] < RANK[layer], f'{path} imports {rest}'
            assert top not in ('harness', 'benchmarks'), f'{path} imports {top}'
            if layer != 'nodes':
                assert top != 'rclpy' and not top.endswith('_msgs'), f'{path} imports {top}'


def test_every_module_is_in_a_layer():
    assert {Path(path.relative_to(PACKAGE).parts[0]).stem for path in MODULES} <= RANK.keys()
