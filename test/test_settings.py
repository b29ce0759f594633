import pytest

from gaze_active_sampling import GazeSampler, InputError
from gaze_active_sampling.settings import Settings


def test_no_two_groups_share_a_name():
    names = [name for group in Settings.groups().values() for name in group.specs()]
    assert sorted(names) == sorted(Settings.load().values())


def test_the_paper_preset_has_the_papers_constants():
    paper = {
        'interest_points': 50,
        'windows_per_side': 4,
        'brownian_alpha': 2,
        'levy_alpha': 1.3,
        'brownian_scale': 1,
        'levy_scale': 1,
    }
    assert paper.items() <= Settings.load('paper').values().items()


def test_values_override_the_preset_and_whole_numbers_are_numbers():
    settings = Settings.load('paper', {'levy_scale': 3, 'pan_limits': [-1, 0.5]})
    assert (settings.shift.levy_scale, settings.shift.candidates) == (3.0, 1)
    assert repr(settings.limits.pan_limits) == '(-1.0, 0.5)'


@pytest.mark.parametrize(
    ('values', 'message'),
    [
        ({'preset': 'fast'}, "unknown preset 'fast'"),
        ({'seed': -1}, 'seed must be'),
        ({'max_sped': 1}, 'did you mean max_speed'),
        ({'max_speed': 0}, 'max_speed must be from'),
        ({'max_speed': float('nan')}, 'max_speed must be from'),
        ({'max_speed': True}, 'max_speed must be a number'),
        ({'candidates': 2.5}, 'candidates must be a whole number'),
        ({'pan_limits': [1, -1]}, r'pan_limits must be \[min, max\]'),
        ({'tilt_limits': [1]}, 'tilt_limits must hold 2'),
        ({'joint_names': 'pan'}, 'joint_names must be a list'),
        ({'joint_names': ['a', 'a']}, 'two different names'),
        ({'joint_signs': [1, 0]}, 'joint_signs must be one of'),
    ],
)
def test_a_bad_value_is_refused_by_name(values, message):
    with pytest.raises(InputError, match=message):
        GazeSampler(**values)
