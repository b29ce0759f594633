"""The labelled clips beside the checkout, and Markdown tables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from gaze_active_sampling.media.recording import open_recording
from gaze_active_sampling.signals import Frame

CLIPS = Path(__file__).resolve().parents[2] / 'shared' / 'data' / 'clips'


def frames(clip: str, stop: int | None = None) -> Iterator[Frame]:
    """The first `stop` frames of a clip such as 'cdnet/fall'."""
    return islice(open_recording(CLIPS / f'{clip}.mp4'), stop)


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print each row as soon as it is there."""
    print('\n| ' + ' | '.join(header) + ' |\n' + '|---' * len(header) + '|')
    for row in rows:
        cells = (f'{c:.2f}' if isinstance(c, float | np.floating) else str(c) for c in row)
        print('| ' + ' | '.join(cells) + ' |', flush=True)
