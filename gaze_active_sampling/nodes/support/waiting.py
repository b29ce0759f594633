"""Requests that come a moment before the transform or the frame that places them."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable

from ...errors import InputError
from ...signals import SECOND

_PATIENCE = 2 * SECOND
_MOST_WAITING = 20

Attempt = Callable[[], object]
Refusal = Callable[[str], object]


class NotYetError(InputError):
    """A request cannot be served now, but it may be once more messages have come."""


class WaitingRoom:
    """Tries requests again, in their order, for a short while."""

    def __init__(self) -> None:
        self._waiting: deque[tuple[Attempt, Refusal, int, str]] = deque()

    def submit(self, attempt: Attempt, refuse: Refusal) -> None:
        """Call `attempt` now or later. If it never succeeds, `refuse` gets the reason."""
        self._try(attempt, refuse, time.monotonic_ns() + _PATIENCE)
        if len(self._waiting) > _MOST_WAITING:
            _, refuse, _, reason = self._waiting.popleft()
            refuse(reason)

    def retry(self) -> None:
        """Give each waiting request another try."""
        for _ in range(len(self._waiting)):
            self._try(*self._waiting.popleft()[:3])

    def _try(self, attempt: Attempt, refuse: Refusal, deadline: int) -> None:
        try:
            attempt()
        except InputError as error:
            if isinstance(error, NotYetError) and time.monotonic_ns() < deadline:
                self._waiting.append((attempt, refuse, deadline, str(error)))
            else:
                refuse(str(error))
