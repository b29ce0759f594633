"""A run's folder: the scanpath, the priority maps, the report and, if wanted, the overlay."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from .. import __version__
from ..files import replacing, spare_inputs
from ..scoring import run_files
from ..signals import SECOND, Frame, Gaze
from .digest import Digest
from .film import filming
from .overlay import Overlay
from .page import render

_COLUMNS = (
    'frame,time,x,y,regime,disorder,observer,mode,pan,tilt,head_pan,head_tilt,people,attended'
)
_REPORT, _FILM = 'report.html', 'overlay.mp4'
_FILES = run_files.DESCRIPTION, run_files.SCANPATH, run_files.PRIORITY, _REPORT


@dataclass
class Run:
    """What reproduces a run, and what went wrong in it."""

    command: str
    input: str
    topic: str | None
    preset: str
    seed: int
    observers: int
    faces: bool
    parameters: dict[str, Any]
    changed: list[str]  # the parameters that the user set
    notes: list[str] = field(default_factory=list)
    damage: str | None = None
    skipped: int = 0
    on_target: float | None = None  # share of a simulation's frames
    stretch: tuple[float, float] = 1.0, 1.0  # that made the input's pixels square


class Results:
    """Takes a run frame by frame, and writes as it goes."""

    def __init__(
        self, folder: Path, run: Run, video: bool, drafts: ExitStack, writers: ExitStack
    ) -> None:
        self.digest = Digest(run.observers)
        self._stretch = run.stretch
        self._drafts = {name: drafts.enter_context(replacing(folder / name)) for name in _FILES}
        self._film = drafts.enter_context(filming(folder / _FILM)) if video else None
        self._overlay = Overlay()
        self._scanpath = writers.enter_context(self._drafts[run_files.SCANPATH].open('w'))
        self._scanpath.write(_COLUMNS + '\n')
        self._maps = writers.enter_context(run_files.MapWriter(self._drafts[run_files.PRIORITY]))

    def add(self, number: int, frame: Frame, gazes: Sequence[Gaze]) -> None:
        """Record each observer's gaze at a frame."""
        time = f'{frame.stamp // SECOND}.{frame.stamp % SECOND:09}'
        for observer, gaze in enumerate(gazes):
            view = gaze.info.view
            # In full, so that a replay can be compared bit for bit.
            x, y, disorder, pan, tilt = map(
                float, (gaze.x, gaze.y, gaze.disorder, gaze.pan, gaze.tilt)
            )
            if self._stretch != (1, 1):  # labels are in the pixels that the file stores
                x, y = (x + 0.5) / self._stretch[0] - 0.5, (y + 0.5) / self._stretch[1] - 0.5
            people = ' '.join(str(person.id) for person in gaze.people)
            attended = '' if gaze.attended is None else gaze.attended
            head = f'{view.pan:.6f},{view.tilt:.6f}' if gaze.info.has_joints else ','
            self._scanpath.write(
                f'{number},{time},{x},{y},{gaze.regime},{disorder},'
                f'{observer},{gaze.mode},{pan},{tilt},{head},{people},{attended}\n'
            )
        self._maps.add(number, gazes[0].priority)
        self.digest.add(number, frame, gazes)
        if self._film:
            self._film.add(self._overlay.draw(frame.image, gazes[0]), frame.stamp)

    def describe(self, run: Run) -> None:
        """Write the description and the report."""
        digest = self.digest
        description = {
            'format': run_files.FORMAT,
            'version': __version__,
            'width': round(digest.size[0] / run.stretch[0]),
            'height': round(digest.size[1] / run.stretch[1]),
            'frames': digest.frames,
            'duration': round(digest.duration, 6),
            'levy_share': digest.levy_share,
            'mean_disorder': digest.mean_disorder,
            **asdict(run),
        }
        self._drafts[run_files.DESCRIPTION].write_text(json.dumps(description, indent=2) + '\n')
        page = render(description, digest)
        self._drafts[_REPORT].write_text(page, encoding='utf-8', errors='replace')


@contextmanager
def writing_results(folder: Path, run: Run, video: bool) -> Iterator[Results]:
    """Results that replace a folder's earlier ones only when every file has been written."""
    names = (*_FILES, _FILM) if video else _FILES
    spare_inputs((folder / name for name in names), [run.input, run.parameters['eye_model']])
    with ExitStack() as drafts, ExitStack() as writers:
        results = Results(folder, run, video, drafts, writers)
        yield results
        results.describe(run)
