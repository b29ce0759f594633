"""The report's figures, each as a data URI. No user's text enters one."""

from __future__ import annotations

import base64
import io
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import cv2
import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from ..scoring.measures import fit_alpha
from ..signals import Regime
from .digest import Digest, Still
from .overlay import Overlay
from .palette import NAMES, REGIMES
from .scene import Scene

MAX_DRAWN_SHIFTS = 300

_INK, _FAINT = '#27303c', '#e3e7ec'
_BINS = 500  # along the time axis
_STYLE: dict[Any, Any] = {
    'font.size': 9,
    'font.sans-serif': ['DejaVu Sans', 'Helvetica', 'Arial', 'sans-serif'],
    'text.color': _INK,
    'axes.labelcolor': _INK,
    'axes.edgecolor': '#aab2bd',
    'axes.spines.top': False,
    'axes.spines.right': False,
    'axes.axisbelow': True,
    'xtick.color': '#66707d',
    'ytick.color': '#66707d',
    'grid.color': _FAINT,
    'legend.frameon': False,
    'svg.fonttype': 'none',
    'svg.hashsalt': 'gaze',  # or equal runs would give different files
}


@contextmanager
def style() -> Iterator[None]:
    """The report's look, whatever the user's matplotlibrc says. Draw every figure within it."""
    with mpl.rc_context():
        mpl.rcdefaults()
        mpl.rcParams.update(_STYLE)
        yield


def scanpath(digest: Digest, scene: Scene) -> str:
    """Shifts as lines and their landing points as dots, coloured by regime."""
    figure, axes = _on_scene(scene, cv2.convertScaleAbs(scene.image, alpha=0.8))
    shifts = digest.shifts.records
    shifts = shifts[:: len(shifts) // (MAX_DRAWN_SHIFTS + 1) + 1]
    colours = np.where(shifts['levy'], REGIMES[Regime.LEVY], REGIMES[Regime.BROWNIAN]).tolist()
    starts, ends = scene.place(shifts['start']), scene.place(shifts['end'])
    lines = list(np.stack([starts, ends], axis=1))
    axes.add_collection(LineCollection(lines, colors=colours, linewidths=0.9, alpha=0.75))
    axes.scatter(
        ends[:, 0], ends[:, 1], s=15, c=colours, edgecolors='white', linewidths=0.5, zorder=3
    )
    x, y = scene.place(digest.spots.records['all'][0]).T
    axes.scatter(x, y, s=70, facecolors='none', edgecolors='white', linewidths=1.4, zorder=4)
    return _uri(figure, 'jpeg')


def heat_map(digest: Digest, scene: Scene) -> str:
    """Where the gaze spent its time."""
    height, width = scene.image.shape[:2]
    left, right, bottom, top = scene.extent
    shares = (scene.place(digest.spots.records['all']).reshape(-1, 2) - (left, top)) / (
        right - left,
        bottom - top,
    )
    cells = [max(round(160 * side / max(height, width)), 1) for side in (height, width)]
    counts = np.zeros(cells, np.float32)
    np.add.at(counts, tuple((shares[:, ::-1].clip(0, 0.9999) * cells).astype(int).T), 1)
    density = cv2.resize(cv2.GaussianBlur(counts, (0, 0), 3), (width, height))
    level = np.sqrt(density / density.max())
    colour = mpl.colormaps['inferno'](0.15 + 0.85 * level, bytes=True)[..., :3]
    cover = np.minimum(level * 1.6, 0.85)
    grey = cv2.cvtColor(cv2.cvtColor(scene.image, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB)
    blended = cv2.blendLinear(np.ascontiguousarray(colour), grey, cover, 1 - cover)
    return _uri(_on_scene(scene, blended)[0], 'jpeg')


def key_frame(still: Still) -> str:
    """A frame's overlay."""
    return _jpeg(Overlay().draw(still.image, still.gaze))


def surprise_map(still: Still) -> str:
    """A frame's surprise, from none to its peak."""
    surprise = still.gaze.choice.salience.surprise
    colour = mpl.colormaps['inferno'](surprise / max(surprise.max(), 1e-9), bytes=True)
    size = still.image.shape[1::-1]
    return _jpeg(cv2.resize(colour[..., 2::-1], size, interpolation=cv2.INTER_NEAREST))


def disorder_and_regime(digest: Digest, threshold: float) -> str:
    """The paper's Fig. 3: order and disorder, and under them the regime that was chosen."""
    figure = Figure(figsize=(10.5, 3))
    upper = figure.add_axes((0.065, 0.37, 0.92, 0.53))
    lower = figure.add_axes((0.065, 0.16, 0.92, 0.15), sharex=upper)
    time, (disorder, levy) = _binned(digest, 'disorder', 'levy')
    upper.plot(time, 1 - disorder, color='#aab2bd', linewidth=0.9, label='order 1 − Δ')
    upper.plot(time, disorder, color=_INK, linewidth=1.1, label='disorder Δ')
    upper.axhline(threshold, color=_INK, linewidth=0.7, linestyle=(0, (4, 4)), label='threshold')
    upper.set(ylim=(0, 1.02), yticks=(0, 0.5, 1))
    upper.tick_params(labelbottom=False)
    for regime, low, high in (Regime.BROWNIAN, levy, 1), (Regime.LEVY, 0, levy):
        lower.fill_between(
            time, low, high, step='mid', color=REGIMES[regime], linewidth=0, label=NAMES[regime]
        )
    lower.set(ylim=(0, 1), yticks=(), ylabel='regime')
    return _over_time(figure, lower, digest)


def pan_and_tilt(digest: Digest) -> str:
    """The head's pose, and the direction of the gaze."""
    figure = Figure(figsize=(10.5, 3.3))
    pan = figure.add_axes((0.065, 0.56, 0.92, 0.35))
    tilt = figure.add_axes((0.065, 0.15, 0.92, 0.35), sharex=pan)
    moments = digest.moments.records
    for axes, name, sense in (pan, 'pan', 'left'), (tilt, 'tilt', 'down'):
        for column, label, colour in (name, 'gaze', '#b79cf0'), (f'head_{name}', 'head', _INK):
            legend = label if axes is pan else None
            angles = np.degrees(moments[column])
            axes.plot(moments['time'], angles, color=colour, linewidth=1, label=legend)
        axes.set_ylabel(f'{name} (° {sense})')
        axes.locator_params('y', nbins=4)
        axes.grid(axis='y')
    pan.tick_params(labelbottom=False)
    return _over_time(figure, tilt, digest)


def shift_lengths(digest: Digest) -> str:
    """The share of shifts that are at least so long, on log-log axes, with each regime's α."""
    figure = Figure(figsize=(5.2, 3.5))
    axes = figure.add_axes((0.14, 0.14, 0.83, 0.82), xscale='log', yscale='log')
    longest = 1.0
    for regime, colour in REGIMES.items():
        steps = digest.steps(regime)
        lengths = np.sort(np.hypot(*steps.T))[::-1]
        ranks = np.unique(np.geomspace(1, max(len(lengths), 1), 120).round().astype(int))
        ranks = ranks[: len(lengths)]
        alpha = fit_alpha(steps)
        fit = 'too few to fit α' if alpha is None else f'fitted α = {alpha:.2f}'
        label = f'{NAMES[regime]}, {fit}'
        axes.plot(
            lengths[ranks - 1],
            ranks / max(len(lengths), 1),
            '.-',
            color=colour,
            label=label,
            markersize=4,
            linewidth=1,
        )
        longest = max(longest, lengths.max(initial=0))
    axes.set(
        xlim=(longest / 300, longest * 1.5), ylim=(0.5 / max(len(digest.shifts.records), 10), 1.3)
    )
    axes.set(xlabel='shift length (°)', ylabel='share at least this long')
    for axis in axes.xaxis, axes.yaxis:
        axis.set_major_formatter('{x:g}')
        axis.set_minor_locator(NullLocator())
    axes.grid()
    axes.legend(loc='lower left')
    return _uri(figure, 'svg')


def _binned(digest: Digest, *columns: str) -> tuple[np.ndarray, list[np.ndarray]]:
    moments = digest.moments.records
    starts = np.arange(0, len(moments), len(moments) // (2 * _BINS) + 1)
    counts = np.diff(starts, append=len(moments))
    time, *series = (np.add.reduceat(moments[name], starts) / counts for name in ('time', *columns))
    return time, series


def _over_time(figure: Figure, axes: Axes, digest: Digest) -> str:
    axes.set(xlim=(0, digest.duration or 1), xlabel='time (s)')
    figure.legend(loc='upper right', ncol=5, borderaxespad=0.1)
    return _uri(figure, 'svg')


def _on_scene(scene: Scene, image: np.ndarray) -> tuple[Figure, Axes]:
    left, right, bottom, top = scene.extent
    width, height = 4.6, float(np.clip(4.6 * abs((bottom - top) / (right - left)), 1, 4.6))
    whole = width + 0.7, height + 0.55
    figure = Figure(figsize=whole, dpi=170)
    axes = figure.add_axes((0.6 / whole[0], 0.45 / whole[1], width / whole[0], height / whole[1]))
    axes.imshow(image, extent=scene.extent, interpolation='bilinear')
    names = ('pan (° left)', 'tilt (° down)') if scene.angular else ('x (px)', 'y (px)')
    axes.set(xlabel=names[0], ylabel=names[1], frame_on=False, autoscale_on=False)
    axes.locator_params(nbins=6)
    return figure, axes


def _uri(figure: Figure, kind: str) -> str:
    file = io.BytesIO()
    if kind == 'svg':
        figure.savefig(
            file, format=kind, metadata=dict.fromkeys(('Date', 'Creator', 'Format', 'Type'))
        )
        return _encode('svg+xml', file.getvalue())
    figure.savefig(file, format=kind, pil_kwargs={'quality': 88, 'subsampling': 0})
    return _encode(kind, file.getvalue())


def _jpeg(picture: np.ndarray) -> str:
    return _encode(
        'jpeg', cv2.imencode('.jpg', picture, (cv2.IMWRITE_JPEG_QUALITY, 85))[1].tobytes()
    )


def _encode(kind: str, data: bytes) -> str:
    return f'data:image/{kind};base64,{base64.b64encode(data).decode()}'
