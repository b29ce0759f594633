"""The paper's cells, its competition and its learning."""

import numpy as np
import pytest
from portraits import error, scene

from gaze_active_sampling.people import cells
from gaze_active_sampling.people.hebbian import Hebbian, even_starts, vote
from gaze_active_sampling.people.memory import INPUTS, Memory, as_printed, corrected
from gaze_active_sampling.people.retina import Retina

RNG = np.random.default_rng


def test_the_cell_counts_are_the_papers():
    retina = Retina(RNG(0).integers(256, size=(300, 300), dtype=np.uint8))
    gaze = np.array([150 + 150j])
    views = np.concatenate([cells.visual_fields(retina, gaze, size) for size in cells.CELL_SIZES])
    simple = cells.simple_cells(views)
    responses = cells.complex_cells(simple)
    assert views.shape == (5, 16, 16)
    assert [16 * size for size in cells.CELL_SIZES] == [256, 128, 64, 32, 16]
    assert (simple.size, responses.size, cells.winning(responses).sum()) == (16875, 3675, 2450)


@pytest.mark.parametrize('printed', [(1, 1, 1, 1), (-3, 1, 1, 1), (-1, -1, 1, 1), (3, -1, -1, -1)])
def test_the_patterns_that_the_paper_prints_are_there(printed):
    distances = np.abs(cells.PATTERNS - printed / np.linalg.norm(printed)).max(axis=1)
    assert (distances < 1e-6).sum() == 1


def test_complex_cells_sum_nine_rectified_simple_cells_and_the_ten_largest_pass():
    picture = RNG(1).integers(256, size=(16, 16), dtype=np.uint8)
    passed = cells.perceive(Retina(picture), np.array([7.5 + 7.5j]), 1).reshape(7, 7, 15)
    squares = [picture[y : y + 2, x : x + 2].ravel() for y in (4, 5, 6) for x in (10, 11, 12)]
    sums = np.array([sum(max(f @ x, 0) for x in squares) for f in cells.PATTERNS])
    np.testing.assert_allclose(passed[2, 5], sums * (sums >= np.sort(sums)[5]), rtol=1e-4)


def test_a_neuron_is_added_only_where_perception_was_wrong_and_by_hebbs_rule():
    first, second = RNG(2).uniform(0, 50, (2, INPUTS)).astype(np.float32)
    memory = Memory()
    seen = np.array([first, first, second, second])
    memory.learn(seen, np.array([3 - 4j, 3.5 - 4j, -20 + 1j, -20 + 1j]), tolerance=1)
    np.testing.assert_allclose(memory.synapses, [0.01 * first, 0.01 * second])
    np.testing.assert_allclose(memory.muscles, [[0.03, 0, 0, 0.04], [0, 0.2, 0.01, 0]], atol=1e-7)
    np.testing.assert_allclose(memory.recall(seen[1:3])[0], [3 - 4j, -20 + 1j], atol=1e-5)


def test_learning_in_blocks_is_learning_one_example_at_a_time():
    rng = RNG(3)
    seen = rng.uniform(0, 50, (600, INPUTS)).astype(np.float32)
    shifts = rng.normal(0, 1, (600, 2)) @ (1, 1j)
    together, singly = Memory(), Memory()
    together.learn(seen, shifts, 2)
    for index in range(600):
        singly.learn(seen[index : index + 1], shifts[index : index + 1], 2)
    assert 50 < len(singly) < 550
    np.testing.assert_array_equal(together.synapses, singly.synapses)


@pytest.mark.parametrize(('competition', 'winner'), [(as_printed, -10), (corrected, 10)])
def test_as_printed_the_brightest_memory_wins_and_corrected_the_most_similar(competition, winner):
    dim, bright = RNG(4).uniform(0, 1, (2, INPUTS)).astype(np.float32) * np.float32([[10], [100]])
    memory = Memory(competition)
    memory.learn(np.array([dim, bright]), np.array([10, -10], complex), 1)
    assert memory.recall(dim[None])[0][0] == pytest.approx(winner)


@pytest.mark.parametrize('count', [48, 368, 1944])
def test_even_starts_are_as_many_as_asked_and_cover_the_picture(count):
    starts = even_starts(Retina(np.zeros((238, 320), np.uint8)), count)
    assert len(set(starts.tolist())) == count
    assert starts.mean() == pytest.approx(159.5 + 118.5j)
    assert np.ptp(starts.real) > 270 and np.ptp(starts.imag) > 190


def test_a_few_starts_with_familiar_views_outvote_more_that_are_lost():
    answers = np.array([[10, 50]] * 3 + [[200, 240]] * 5, complex)
    eyes, voters = vote(answers, np.array([0.9] * 3 + [0.7] * 5))
    assert eyes.tolist() == [10, 50] and voters.sum() == 3


def test_one_picture_is_enough_to_find_the_same_face_elsewhere():
    image, (eyes,) = scene((320, 240), (150, 100, 45, 0))
    network = Hebbian()
    network.learn(Retina(image), eyes, even_starts(Retina(image), 368), RNG(5))
    image, (eyes,) = scene((320, 240), (171, 93, 45, 0))
    (face,) = Hebbian.from_arrays(network.arrays()).find(Retina(image)).faces()
    assert error(face, eyes) < 0.06
