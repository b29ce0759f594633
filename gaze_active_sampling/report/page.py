"""report.html: one file, with no script and nothing to fetch."""

from __future__ import annotations

import json
from collections.abc import Mapping
from html import escape
from importlib.resources import files
from pathlib import PurePath
from string import Template
from typing import Any

import numpy as np

from ..signals import Regime
from .digest import Digest, Still
from .palette import NAMES, REGIMES
from .scene import scene_of

_KEY_FRAMES = 4


def render(run: Mapping[str, Any], digest: Digest) -> str:
    """The page for a run; `run` is the content of run.json."""
    from . import plots  # Matplotlib's memory is not needed while frames are being decoded

    scene, head = scene_of(digest), ''
    with plots.style():
        figures = {
            'scanpath': plots.scanpath(digest, scene),
            'heat_map': plots.heat_map(digest, scene),
            'regime': plots.disorder_and_regime(digest, run['parameters']['disorder_threshold']),
            'shifts': plots.shift_lengths(digest),
        }
        if digest.has_head:
            head = (
                '<section><h2>Pan and tilt</h2>'
                f'<img alt="Pan and tilt over time" src="{plots.pan_and_tilt(digest)}"></section>'
            )
    key_frames = ''.join(
        f'<figure><img alt="Frame {still.number}" src="{plots.key_frame(still)}">'
        f'<img alt="Surprise in frame {still.number}" src="{plots.surprise_map(still)}">'
        f'<figcaption>Frame {still.number}, at {clock(still.time)}</figcaption></figure>'
        for still in _key_frames(digest.stills)
    )
    shifts = digest.shifts.seen
    drawn = 'An even sample of the' if shifts > plots.MAX_DRAWN_SHIFTS else 'All'
    facts = [run['topic'], f'{run["width"]} × {run["height"]}', f'preset {run["preset"]}']
    facts += [f'seed {run["seed"]}', 'with faces' if run['faces'] else None]
    template = Template(files(__package__).joinpath('page.html').read_text(encoding='utf-8'))
    return template.substitute(
        figures,
        title=escape(PurePath(run['input']).name or run['input']),
        facts=escape('  ·  '.join(filter(None, facts))),
        notes=''.join(
            f'<p class="note">{escape(n)}</p>' for n in [run['damage'], *run['notes']] if n
        ),
        tiles=_tiles(run, digest),
        drawn=f'{drawn} {shifts:,} shifts',
        head=head,
        key_frames=key_frames,
        modes=_modes(digest),
        regimes=_regimes(run, digest),
        command=escape(run['command']),
        version=escape(run['version']),
        parameters=_parameters(run),
        brownian=REGIMES[Regime.BROWNIAN],
        levy=REGIMES[Regime.LEVY],
    )


def clock(seconds: float) -> str:
    """A duration as a person would say it."""
    minutes, rest = divmod(round(seconds), 60)
    return f'{seconds:.1f} s' if seconds < 120 else f'{minutes} min {rest} s'


def _key_frames(stills: list[Still]) -> list[Still]:
    stretches = np.array_split(np.arange(len(stills)), min(_KEY_FRAMES, len(stills)))
    return [max((stills[i] for i in stretch), key=lambda s: s.sharpness) for stretch in stretches]


def _tiles(run: Mapping[str, Any], digest: Digest) -> str:
    tiles = {
        'frames': f'{digest.frames:,}',
        'duration': clock(digest.duration),
        'shifts': f'{digest.shifts.seen:,}',
        'in the Lévy regime': f'{digest.levy_share:.0%}',
        'mean disorder': f'{digest.mean_disorder:.2f}',
    }
    if digest.observers > 1:
        tiles['observers'] = str(digest.observers)
    if run['skipped']:
        tiles['frames skipped'] = f'{run["skipped"]:,}'
    if run['on_target'] is not None:
        tiles['on target'] = f'{run["on_target"]:.0%}'
    return ''.join(f'<div><b>{value}</b>{name}</div>' for name, value in tiles.items())


def _regimes(run: Mapping[str, Any], digest: Digest) -> str:
    rows = []
    for regime, name in NAMES.items():
        lengths = np.hypot(*digest.steps(regime).T)
        cells = [
            f'{digest.regimes[regime] / digest.regimes.total():.0%}',
            *(f'{np.percentile(lengths, q):.1f}°' if len(lengths) else '–' for q in (50, 90)),
            f'{run["parameters"][f"{regime}_alpha"]:g}',
        ]
        figures = ''.join(f'<td>{cell}</td>' for cell in cells)
        rows.append(f'<tr><th><span class="key {regime}">{name}</span></th>{figures}</tr>')
    return ''.join(rows)


def _modes(digest: Digest) -> str:
    shares = {mode: count / digest.modes.total() for mode, count in digest.modes.most_common()}
    return ''.join(
        f'<tr><th>{str(mode).replace("_", " ")}</th>'
        f'<td><i style="width:{share:.1%}"></i></td><td>{share:.0%}</td></tr>'
        for mode, share in shares.items()
    )


def _parameters(run: Mapping[str, Any]) -> str:
    return ''.join(
        f'<div class="{"set" if name in run["changed"] else ""}"><dt>{name}</dt>'
        f'<dd>{escape(json.dumps(value, ensure_ascii=False))}</dd></div>'
        for name, value in run['parameters'].items()
    )
