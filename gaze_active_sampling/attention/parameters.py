"""The parameters of the last three stages. `paper=` and `patrol=` give those presets' values."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Real

from ..errors import InputError
from ..geometry.view import Angles
from ..parameters import Parameters, parameter

_MOST_ZONES = 64


@dataclass(frozen=True)
class SurpriseParameters(Parameters):
    """Bayesian surprise and interest points."""

    surprise_memories: tuple[float, ...] = parameter(
        (0.5, 3.0, 15.0),
        'How long the belief about motion remembers, on each of its time scales. Raise them to '
        "keep a steady motion surprising for longer. The paper's 0.11216 s is Itti and Baldi's "
        'ζ = 0.7 at 25 frames a second.',
        's',
        limits=(0.01, 3600),
        any_length=True,
        paper=(0.11216,) * 5,
    )
    surprise_period: float = parameter(
        0.0,
        'Count every frame as this long, which fixes ζ for each frame. Raise it to forget sooner. '
        '0 uses the stamps.',
        's',
        limits=(0, 10),
        paper=0.04,
    )
    cascade: bool = parameter(
        False, 'Feed each time scale with the belief of the one before it.', paper=True
    )
    onsets_only: bool = parameter(
        True, 'Only more motion than expected is surprising, and not its end.', paper=False
    )
    motion_saturation: float = parameter(
        0.7,
        'The motion energy that gives half the greatest response. Raise it to favour fast movers '
        'over slow ones. 0 makes the response linear.',
        'working px²',
        limits=(0, 100),
        paper=0.0,
    )
    surprise_exponent: float = parameter(
        0.5,
        'The power that the surprise is raised to. Raise it to favour the strongest surprise.',
        limits=(0.1, 4),
        paper=1.0,
    )
    surprise_floor: float = parameter(
        0.002,
        'Added to the surprise before interest points are drawn. Raise it to count faint motion '
        'as disorder.',
        limits=(0, 10),
        paper=0.0002,
    )
    interest_points: int = parameter(
        50,
        'Nₛ: the points drawn from each surprise map. Raise it to steady the measure of disorder.',
        limits=(2, 2000),
    )


@dataclass(frozen=True)
class RegimeParameters(Parameters):
    """Order, disorder and the behavioural coin."""

    windows_per_side: int = parameter(
        4,
        'Disorder is measured over this many windows each way. Raise it to tell closer movers '
        'apart.',
        limits=(2, 32),
    )
    disorder_threshold: float = parameter(
        0.66,
        'A frame whose disorder Δ is above this counts as disordered. Raise it for fewer Lévy '
        'flights.',
        limits=(0, 1),
        paper=0.6,
    )
    regime_prior: float = parameter(
        0.1,
        "a₀ = b₀: the Beta prior's count of each kind of frame. Raise it for a fairer coin.",
        limits=(0.001, 1e6),
        paper=1.0,
    )
    regime_memory: float = parameter(
        0.45,
        'The time in which the counts of frames fade. Raise it to change regime more slowly. '
        '0 never forgets.',
        's',
        limits=(0, 3600),
        paper=0.0,
    )


@dataclass(frozen=True)
class ShiftParameters(Parameters):
    """The priority map and the walk over it. One FOA is an eighth of the view's short side."""

    brownian_alpha: float = parameter(
        2.0, 'α of the Brownian law. 2 is Gaussian; lower it for more long shifts.', limits=(0.5, 2)
    )
    brownian_scale: float = parameter(
        0.3,
        'γ of the Brownian law. Raise it for longer shifts about a target.',
        'FOA',
        limits=(0, 100),
        paper=1.0,
    )
    levy_alpha: float = parameter(
        1.3, 'α of the Lévy law. Raise it for fewer very long flights.', limits=(0.5, 2)
    )
    levy_scale: float = parameter(
        4.0,
        'γ of the Lévy law. Raise it for longer flights.',
        'FOA',
        limits=(0, 100),
        paper=1.0,
    )
    isotropic: bool = parameter(
        True, 'Draw shifts with no preferred direction, instead of each axis alone.', paper=False
    )
    candidates: int = parameter(
        512,
        'How many shifts are drawn for the map to choose from. Raise it to find the best place '
        'more surely. 1 is a blind walk that follows nothing.',
        limits=(1, 4096),
        paper=1,
    )
    fixation_time: float = parameter(
        0.3,
        'The mean time between shifts. Raise it for a steadier gaze. A driven head also waits '
        'until it has seen the place, and a fixation ends early when its target vanishes or '
        'something far stronger appears. 0 shifts on every frame.',
        's',
        limits=(0, 60),
        paper=0.0,
    )
    settle_time: float = parameter(
        15.0,
        'After this long with nothing happening, a driven head rests 13 times as long and turns '
        'gently. Raise it to search briskly for longer. 0 never settles.',
        's',
        limits=(0, 3600),
        paper=0.0,
        patrol=0.0,
    )
    dwell_time: float = parameter(
        6.5,
        "A driven head uses up a target's worth in this much watching, and a gaze without a head "
        'in a tenth of it. Raise it to stay longer with one target before turning to others.',
        's',
        limits=(0, 3600),
    )
    patience: float = parameter(
        1.0,
        'The longest that the gaze waits for a mover that has stopped in plain view. Raise it to '
        'stay with someone who pauses.',
        's',
        limits=(0.15, 60),
        patrol=0.25,
    )
    inhibition_time: float = parameter(
        4.0,
        "The time in which a used-up target's worth comes back. Raise it to return later.",
        's',
        limits=(0.01, 3600),
    )
    habituation_time: float = parameter(
        9.0,
        'A place that is seen to move for this long without a break is ignored. Raise it to stay '
        'interested for longer. 0 is never.',
        's',
        limits=(0, 3600),
        paper=0.0,
    )
    boredom_time: float = parameter(
        8.0,
        'A driven head leaves a mover that has gone nowhere for this long, such as a swing. Raise '
        'it to stay for longer. 0 is never.',
        's',
        limits=(0, 3600),
        paper=0.0,
    )
    curiosity: float = parameter(
        0.05,
        'How strongly directions that have not been seen lately attract a driven head, where a '
        'new mover has about 2. Raise it to search more.',
        limits=(0, 10),
    )
    face_priority: float = parameter(
        6.0,
        'The worth of a person who speaks, where a new mover has about 2. Raise it to favour '
        'people over motion.',
        limits=(0, 1000),
    )
    detection_classes: tuple[str, ...] = parameter(
        (),
        'The classes of `detections` that have a weight of their own.',
        any_length=True,
        item=str,
    )
    detection_weights: tuple[float, ...] = parameter(
        (),
        'The strength of each of `detection_classes`, where a new mover has 1. Raise one to look '
        'at that class more. 0 ignores it.',
        limits=(0, 1000),
        any_length=True,
    )
    detection_weight: float = parameter(
        1.0,
        'The strength of every other class. Raise it to favour detections over motion.',
        limits=(0, 1000),
    )
    ignore_zones: tuple[float, ...] = parameter(
        (),
        'Boxes in head-base angles in which motion, people, cues and detections are ignored. Each '
        'takes four numbers: pan from, pan to, tilt from, tilt to.',
        'rad',
        limits=(-7, 7),
        any_length=True,
    )
    directed_time: float = parameter(
        3.0,
        'How long the gaze stays on a `look_at` point once the head is there. Raise it to stay '
        'longer.',
        's',
        limits=(0, 3600),
    )
    home: Angles = parameter(
        (0.0, 0.0), 'The pan and tilt that `park` goes to.', 'rad', limits=(-7, 7)
    )

    @property
    def blind(self) -> bool:
        """Whether the walk ignores the map, as the paper's Eq. 10 does."""
        return self.candidates == 1

    def __post_init__(self) -> None:
        super().__post_init__()
        zones = self.ignore_zones
        if len(zones) % 4 or len(zones) > 4 * _MOST_ZONES:
            raise InputError(
                f'ignore_zones must hold four numbers (pan from, to, tilt from, to) for each of '
                f'up to {_MOST_ZONES} zones, not {len(zones)} numbers'
            )
        for index in range(0, len(zones), 2):
            if zones[index] >= zones[index + 1]:
                raise InputError(
                    f'zone {index // 4 + 1} of ignore_zones must go from a lower '
                    f'{"tilt" if index % 4 else "pan"} to a higher, '
                    f'not from {zones[index]} to {zones[index + 1]}'
                )
        if len(self.detection_classes) != len(self.detection_weights):
            raise InputError(
                f'detection_weights holds {len(self.detection_weights)} weights for '
                f'{len(self.detection_classes)} detection_classes: give one for each'
            )


def checked_number(value: object, name: str, highest: float) -> float:
    """`value` if it is a number from 0 to `highest`, or an error that calls it `name`."""
    if not (isinstance(value, Real) and 0 <= float(value) <= highest):
        raise InputError(f'{name} must be a number from 0 to {highest:g}, not {value!r}')
    return float(value)
