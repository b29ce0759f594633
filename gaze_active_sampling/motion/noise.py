"""How much motion energy still things have, from sensor noise, blur and misalignment."""

from __future__ import annotations

import numpy as np

from .foveation import CELL

FASTEST_CLEAR = 150.0  # px/s of sweep; beyond it, to see no motion is no proof that there is none

_SMEAR = 0.0035  # px of false flow from blur, for each px/s of sweep
_CELL_MARGIN = 6.0  # over the energy of a typical cell
_CORNER_MARGIN = 10.0  # over that of a typical corner of the background
_QUIET_MARGIN = 20.0  # over that of the quietest tenth of the cells
_LIKELY = 0.07  # px²; this much noise is believed without the quietest cells' word


def noise_floor(energy: np.ndarray, anchors: np.ndarray, least: float, sweep: float) -> float:
    """The energy below which a cell of this frame is still.

    `anchors` are the background's corners, `least` is the smallest flow that counts, and `sweep`
    is the speed in px/s at which the head moved the view.
    """
    cells = energy[::3, ::3].flatten()
    cells.sort()
    measured = _CELL_MARGIN * float(cells[len(cells) // 2])
    if len(anchors):
        # Blur and misalignment show only on edges, which most cells have none of.
        index = anchors.imag // CELL * energy.shape[1] + anchors.real // CELL
        corners = energy.take(index.astype(np.intp), mode='clip')
        corners.sort()
        measured += _CORNER_MARGIN * float(corners[len(corners) * 3 // 5])
    # In a crowd the typical cell really moves. Noise would be in the quietest cells too.
    smear = _SMEAR * sweep
    credible = max(_LIKELY + 10 * smear**2, _QUIET_MARGIN * float(cells[len(cells) // 10]))
    return (least + smear) ** 2 + min(measured, credible)
