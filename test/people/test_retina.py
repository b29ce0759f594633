"""Sampling, and the networks' arithmetic."""

import cmath

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import correlate

from gaze_active_sampling.people.network import Layer, Network, weight_shapes
from gaze_active_sampling.people.retina import Retina
from gaze_active_sampling.people.sightings import distinct


@given(st.floats(100, 150), st.floats(100, 150), st.floats(0.3, 9), st.floats(-3.1, 3.1))
def test_a_ramp_is_read_where_the_cells_lie_at_any_zoom_and_roll(x, y, zoom, roll):
    ramp = np.tile(np.arange(255, dtype=np.uint8), (255, 1))
    step = cmath.rect(zoom, roll)
    rows, columns = np.indices((8, 8)) - 3.5
    places = complex(x, y) + step * (columns + 1j * rows)
    for picture, expected in (ramp, places.real), (ramp.T, places.imag):
        view = Retina(picture).sample(complex(x, y), step, 1j * step, 8)
        assert np.abs(view - expected).max() <= 1.5  # each octave rounds to whole greys


def test_a_wide_field_averages_fine_stripes_instead_of_aliasing_them():
    stripes = np.tile(np.array([0, 200], np.uint8), (128, 64))
    assert (Retina(stripes).sample(64 + 64j, 4, 4j, 8) == 100).all()


@pytest.mark.parametrize('size', [(9, 9), (14, 21)])
def test_a_network_is_scipys_correlations_with_rectifiers_between(size):
    rng = np.random.default_rng(0)
    layers = Layer(4, 2, 3), Layer(3, 1, 4), Layer(1, 1, 2)
    weights = [rng.normal(size=shape) for shape in weight_shapes(layers)]
    views = rng.normal(size=(2, *size))
    for view, answer in zip(views, Network(layers, weights)(views), strict=True):
        cells = view[..., None]
        for number, (layer, matrix) in enumerate(zip(layers, weights, strict=True)):
            cells = np.maximum(cells, 0) if number else cells
            kernels = matrix[:-1].T.reshape(layer.channels, layer.kernel, layer.kernel, -1)
            maps = np.dstack([correlate(cells, kernel, 'valid') for kernel in kernels])
            cells = maps[:: layer.stride, :: layer.stride] + matrix[-1]
        np.testing.assert_allclose(answer, cells, atol=1e-3)


def test_of_answers_for_one_face_only_the_best_stays():
    eyes = np.array([[0, 10], [2, 12], [50, 60], [90, 100]], complex)
    assert distinct(eyes, np.array([1.0, 2.0, 3.0, -1.0]), 0, 0.8).tolist() == [2, 1]
