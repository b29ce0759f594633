"""The colours of the overlay and the report. They stay apart under colour blindness."""

from __future__ import annotations

from ..signals import Regime

REGIMES = {Regime.BROWNIAN: '#2fa8f0', Regime.LEVY: '#ff9416'}
NAMES = {Regime.BROWNIAN: 'Brownian', Regime.LEVY: 'Lévy'}
SURPRISE = '#ff2d78'
EYES = '#4dffb0'
CUES = '#ffe94d'
ZONES = '#c8c8c8'


def bgr(colour: str) -> tuple[int, ...]:
    """A CSS colour as OpenCV takes it."""
    return tuple(bytes.fromhex(colour[1:])[::-1])
