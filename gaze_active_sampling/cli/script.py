"""The requests that `gaze sim --at` makes of the sampler, each at its time."""

from __future__ import annotations

import math
from argparse import ArgumentTypeError
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from .options import assignment

if TYPE_CHECKING:
    from ..sampler import GazeSampler

# Each request as it is written, with the fewest and the most numbers that it takes.
REQUESTS = {
    'look_at PAN TILT [SECONDS]': (2, 3),
    'cue PAN TILT [STRENGTH [SECONDS]]': (2, 4),
    'attend [ID]': (0, 1),
    'park': (0, 0),
    'enable': (0, 0),
    'disable': (0, 0),
    'set NAME=VALUE': (0, 0),
}


class Script:
    """Requests in the order of their times. A malformed one is refused before anything runs."""

    def __init__(self, entries: Sequence[Sequence[str]]) -> None:
        self._waiting = sorted((_parse(*entry) for entry in entries), key=lambda entry: entry[0])

    def run(self, sampler: GazeSampler, time: float) -> Iterator[str]:
        """Make the requests that are due, and give the reason for each that is refused."""
        while self._waiting and self._waiting[0][0] <= time:
            due, name, values = self._waiting.pop(0)
            try:
                if name == 'set':
                    sampler.set(**dict(values))
                elif name == 'attend':
                    sampler.attend(int(values[0]) if values else None)
                elif name in ('enable', 'disable'):
                    sampler.enable(name == 'enable')
                else:
                    getattr(sampler, name)(*values)
            except InputError as error:
                yield f'{name} at {due:g} s was refused: {error}'


def _parse(seconds: str, request: str) -> tuple[float, str, list[Any]]:
    name, _, rest = request.strip().partition(' ')
    form = next((form for form in REQUESTS if form.split()[0] == name), None)
    if form is None:
        raise InputError(f'--at knows no request {name!r}: choose one of {", ".join(REQUESTS)}')
    fewest, most = REQUESTS[form]
    try:
        if name == 'set':
            return _finite(seconds), name, [assignment(rest)]
        if fewest <= len(rest.split()) <= most:
            return _finite(seconds), name, [_finite(word) for word in rest.split()]
    except (ValueError, ArgumentTypeError):
        pass
    raise InputError(f"--at takes a time in seconds and '{form}', not {seconds} {request!r}")


def _finite(word: str) -> float:
    if not math.isfinite(number := float(word)):
        raise ValueError(word)
    return number
