from dataclasses import replace

import numpy as np
import pytest
from pictures import CAMERA, frame_info
from scipy import integrate, stats

from gaze_active_sampling.attention.parameters import SurpriseParameters
from gaze_active_sampling.attention.surprise import Surprise, draw_points, gamma_surprise
from gaze_active_sampling.geometry.view import View
from gaze_active_sampling.signals import Motion


def patch(column, row=15):
    energy = np.zeros((30, 40), np.float32)
    energy[row - 1 : row + 2, column - 1 : column + 2] = 1
    return energy


def watch(stage, energies, first=0, **info):
    """The greatest surprise of each frame."""
    return [
        stage.step(Motion(frame_info(number, **info), energy)).surprise.max()
        for number, energy in enumerate(energies, first)
    ]


@pytest.mark.parametrize(('a', 'b', 'datum'), [(2, 3, 1), (0.7, 2.3, 4), (30, 20, 0), (5, 1, 0.3)])
def test_the_closed_form_is_the_integral(a, b, datum):
    prior, posterior = stats.gamma(a, scale=1 / b), stats.gamma(a + datum, scale=1 / (b + 1))
    expected, _ = integrate.quad(
        lambda x: posterior.pdf(x) * (posterior.logpdf(x) - prior.logpdf(x)), 0, 60, limit=200
    )
    assert gamma_surprise(np.array(a), np.array(b), np.array(datum)) == pytest.approx(
        expected, 1e-6
    )


def test_the_paper_preset_is_itti_and_baldis_cascade():
    stage = Surprise(SurpriseParameters.from_preset('paper'), 0)
    zeta, resting = 0.7, 0.02
    beta = 1 / (1 - zeta)
    alphas = [resting * beta] * 5
    for number, energy in enumerate([0, 2, 2, 0.5, 0, 0, 3]):
        datum, divergences = energy + resting, []
        for scale, alpha in enumerate(alphas):
            still = gamma_surprise(zeta * resting * beta, zeta * beta, resting)
            divergences.append(gamma_surprise(zeta * alpha, zeta * beta, datum) - still)
            alphas[scale] = zeta * alpha + datum
            datum = alphas[scale] / beta
        motion = Motion(frame_info(number, period=0.1), np.full((30, 40), energy, np.float32))
        expected = max(np.mean(divergences) * zeta * beta, 0)
        assert stage.step(motion).surprise[7, 9] == pytest.approx(expected, rel=1e-3, abs=1e-6)


def test_points_have_the_law_of_rejection_sampling():
    random = np.random.default_rng(0)
    weights = 0.02 + random.random((3, 4)) ** 2
    sites = random.integers(12, size=60000)
    accepted = sites[random.random(len(sites)) < weights.ravel()[sites] / weights.max()]
    x, y = (draw_points(weights, CAMERA, 20000, random).T + 0.5) // 80
    counts = [np.bincount(cells, minlength=12) for cells in (accepted, (4 * y + x).astype(int))]
    assert stats.chi2_contingency(counts)[1] > 0.01


def test_what_always_moves_grows_unsurprising_and_a_walker_never_does():
    fan = watch(Surprise(SurpriseParameters(), 0), [patch(20)] * 400)
    walker = watch(Surprise(SurpriseParameters(), 0), [patch(1 + n // 3 % 38) for n in range(2000)])
    assert fan[-1] < fan[100] / 2 < fan[0] / 4
    assert min(walker) > 1


def test_visitors_to_one_place_do_not_add_up_to_a_habit():
    visit = [patch(20)] * 150 + [0 * patch(20)] * 20
    assert watch(Surprise(SurpriseParameters(), 0), visit * 4)[-21] > 0.05


def test_memory_stays_with_the_scene_when_the_head_turns():
    stage, turned = Surprise(SurpriseParameters(), 0), (0.18, 0.0)
    watch(stage, [patch(20)] * 400)
    # Looking 0.18 rad to the left moves the fan ten cells to the right.
    assert watch(stage, [patch(30)], 400, pose=turned)[0] < 0.3
    assert watch(stage, [patch(20)], 401, pose=turned)[0] > 1


@pytest.mark.parametrize('zoom', [0.5, 1.02, 3])
def test_memory_survives_a_zoom(zoom):
    stage = Surprise(SurpriseParameters(), 0)
    fan = np.maximum.reduce([patch(column, row) for column in (18, 21) for row in (13, 16)])
    watch(stage, [fan] * 400)
    view = View(replace(CAMERA, fx=CAMERA.fx * zoom, fy=CAMERA.fy * zoom))
    centre = np.zeros((30, 40), np.float32)
    centre[14:16, 19:21] = 1
    assert watch(stage, [centre], 400, view=view)[0] < 0.3
    assert watch(stage, [patch(35)], 401, view=view)[0] > 1


def test_a_reset_forgets():
    stage = Surprise(SurpriseParameters(), 0)
    first = watch(stage, [patch(20)] * 400)[0]
    assert watch(stage, [patch(20)], 400, resets=1)[0] == first


@pytest.mark.parametrize('preset', ['default', 'paper'])
def test_long_stillness_leaves_the_beliefs_usable(preset):
    stage = Surprise(SurpriseParameters.from_preset(preset), 0)
    peaks = watch(stage, [np.zeros((30, 40), np.float32)] * 1000 + [patch(5)], period=1.0)
    assert np.isfinite(peaks).all()
    assert peaks[-1] > 10 * peaks[-2]
