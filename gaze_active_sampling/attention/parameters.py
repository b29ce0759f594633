"""The four stages' parameters. `paper=` gives the value in the `paper` preset where it differs."""

from __future__ import annotations

from dataclasses import dataclass

from ..parameters import Parameters, parameter


@dataclass(frozen=True)
class SurpriseParameters(Parameters):
    """Bayesian surprise and interest points."""

    surprise_memories: tuple[float, ...] = parameter(
        (0.5, 3.0, 15.0),
        'How long each time scale remembers. '
        "The paper's 0.11216 s is Itti and Baldi's ζ = 0.7 at 25 frames a second.",
        's',
        limits=(0.01, 3600),
        any_length=True,
        paper=(0.11216,) * 5,
    )
    surprise_period: float = parameter(
        0.0,
        'Count every frame as this long, which fixes ζ a frame. 0 uses the stamps.',
        's',
        limits=(0, 10),
        paper=0.04,
    )
    cascade: bool = parameter(
        False, 'Feed each time scale with the belief of the one before it.', paper=True
    )
    onsets_only: bool = parameter(
        True, 'Only more motion than expected is surprising, not its end.', paper=False
    )
    motion_saturation: float = parameter(
        0.7,
        'Energy at which the response is half its greatest, so that slow movers count too. '
        '0 is linear.',
        'working px²',
        limits=(0, 100),
        paper=0.0,
    )
    surprise_exponent: float = parameter(
        0.5, 'Power that the surprise is raised to.', limits=(0.1, 4), paper=1.0
    )
    habituation_time: float = parameter(
        9.0,
        'Watching time after which a place that never stops moving is ignored. 0 is never.',
        's',
        limits=(0, 3600),
        paper=0.0,
    )
    surprise_floor: float = parameter(
        0.002,
        'Added to the map before points are drawn, so that a faint map is a flat one.',
        limits=(0, 10),
        paper=0.0,
    )
    interest_points: int = parameter(50, 'Nₛ: points drawn a frame.', limits=(2, 2000))


@dataclass(frozen=True)
class RegimeParameters(Parameters):
    """Order, disorder and the behavioural coin."""

    windows_per_side: int = parameter(
        4, 'The frame is cut into this many windows each way.', limits=(2, 32)
    )
    disorder_threshold: float = parameter(
        0.66, 'A frame with Δ above this counts as disordered.', limits=(0, 1)
    )
    regime_prior: float = parameter(
        0.1,
        "a₀ = b₀: the Beta prior's count of each kind of frame.",
        limits=(0.001, 1e6),
        paper=1.0,
    )
    regime_memory: float = parameter(
        0.45, 'Time in which the counts fade. 0 is never.', 's', limits=(0, 3600), paper=0.0
    )


@dataclass(frozen=True)
class ShiftParameters(Parameters):
    """Gaze shifts, fixations and pursuit. One FOA is an eighth of the view's short side."""

    brownian_alpha: float = parameter(2.0, 'α of the Brownian regime.', limits=(0.5, 2))
    brownian_scale: float = parameter(
        0.3, 'γ of the Brownian regime.', 'FOA', limits=(0.001, 100), paper=1.0
    )
    levy_alpha: float = parameter(1.3, 'α of the Lévy regime.', limits=(0.5, 2))
    levy_scale: float = parameter(
        2.0, 'γ of the Lévy regime.', 'FOA', limits=(0.001, 100), paper=1.0
    )
    isotropic: bool = parameter(
        True, 'Draw shifts with no preferred direction, instead of each axis alone.', paper=False
    )
    candidates: int = parameter(
        48,
        'Shifts drawn to choose from by priority. 1 is a blind walk that follows nothing.',
        limits=(1, 1024),
        paper=1,
    )
    fixation_time: float = parameter(
        0.3, 'Mean time between shifts. 0 shifts on every frame.', 's', limits=(0, 60), paper=0.0
    )
    dwell_time: float = parameter(
        3.0, 'Time on one target after which others get their turn.', 's', limits=(0, 3600)
    )
    boredom_time: float = parameter(
        7.0,
        'Time after which a driven head leaves a target that goes nowhere. 0 is never.',
        's',
        limits=(0, 3600),
    )
    inhibition_time: float = parameter(
        4.0, 'Time in which inhibition of return fades.', 's', limits=(0.01, 3600)
    )
    curiosity: float = parameter(
        0.05,
        'Worth of a place long unseen, in units of surprise; a new mover has about 2.',
        limits=(0, 10),
    )
    face_priority: float = parameter(
        6.0, 'Height of a face in the priority map, in units of surprise.', limits=(0, 1000)
    )
    directed_time: float = parameter(
        3.0, 'How long the gaze stays on a `look_at` point once it is there.', 's', limits=(0, 3600)
    )
