from dataclasses import replace

import numpy as np
import pytest
from pictures import shifted, texture, with_movers

from gaze_active_sampling.motion.foveation_flow import FoveationFlow
from gaze_active_sampling.settings import Settings
from gaze_active_sampling.signals import SECOND, Frame


def stage(preset='default'):
    settings = Settings.load(preset)
    return FoveationFlow(settings.flow, settings.camera)


def motion(earlier, later, preset='default', fixations=(None, None)):
    flow = stage(preset)
    flow.step(Frame(earlier, 0), fixations[0])
    return flow.step(Frame(later, SECOND // 25), fixations[1])


def peak_pixel(energy):
    row, column = np.unravel_index(energy.argmax(), energy.shape)
    return 8 * column + 3.5, 8 * row + 3.5


@pytest.mark.parametrize('preset', ['default', 'paper'])
def test_a_gaze_shift_is_not_motion(preset):
    assert not motion(texture(), texture(), preset, [(20, 20), (300, 200)]).energy.any()


@pytest.mark.parametrize('shake', [(0, 0), (9.3, -6.1), (-40, 25)])
def test_a_mover_is_all_that_remains_of_a_shaken_picture(shake):
    earlier, later = (with_movers(texture(), [(x, 100)]) for x in (200, 203))
    energy = motion(earlier, shifted(later, *shake)).energy
    assert peak_pixel(energy) == pytest.approx(np.add((202, 100), shake), abs=14)
    assert np.count_nonzero(energy > 0.05 * energy.max()) < 30


@pytest.mark.parametrize('preset', ['default', 'paper'])
@pytest.mark.parametrize('shake', [0, 5])
def test_energy_has_the_precision_of_its_message(preset, shake):
    # From NumPy 2 on, one NumPy scalar in a product widens a whole map.
    flow = stage(preset)
    for n in range(8):
        picture = shifted(with_movers(texture(), [(200 + 3 * n, 100)]), shake * n, 0)
        assert flow.step(Frame(picture, n * SECOND // 25), None).energy.dtype == np.float32


def test_a_mover_on_a_blank_wall_is_not_taken_for_the_cameras_motion():
    wall = np.full((240, 320), 128, np.uint8)
    result = motion(*(with_movers(wall, [(x, 100)], radius=40) for x in (200, 204)))
    assert result.info.base_turn == (0, 0)
    assert peak_pixel(result.energy) == pytest.approx((202, 100), abs=48)


@pytest.mark.parametrize('gain', [0.7, 1 + 0.1 * np.sin(np.arange(240) / 15)[:, None]])
def test_exposure_and_flicker_are_not_motion(gain):
    assert motion(texture(), (texture() * gain).clip(0, 255).astype(np.uint8)).energy.max() < 0.01


def test_a_new_size_or_an_earlier_time_resets_and_the_count_goes_on():
    flow, frame = stage(), Frame(texture(), 5 * SECOND)
    frames = frame, frame, replace(frame, stamp=SECOND), replace(frame, image=texture(64, 48))
    infos = [flow.step(each).info for each in frames]
    assert [(i.number, i.resets, i.clear) for i in infos] == [
        (0, 0, False),
        (1, 0, True),
        (2, 1, False),
        (3, 2, False),
    ]
