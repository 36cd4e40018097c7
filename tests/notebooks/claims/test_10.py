import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist

from mlcourse_lib import models
from tests.notebooks.rerun import reruns, run

LESSON = "10_attention"
SETUP = "opening encode counting windows fit"


@pytest.fixture(scope="module")
def lesson():
    return vars(run(LESSON, SETUP))


def test_counting_is_best_with_four_characters_and_often_blind_with_eight(lesson):
    r = run(LESSON, "longer_contexts", names=lesson)
    assert r.on_valid.argmin() == 4
    assert np.isclose(r.surprises[8, len(r.seen) :], np.log(35)).mean() == pytest.approx(0.3, 0.05)


def test_order_matters_only_with_positions():
    for r in reruns(LESSON, "order", setup="opening encode windows"):
        assert r.rows[0][0] < 0.002 and r.rows[1][0] > 0.5


@pytest.mark.slow
def test_the_stored_network_beats_simple_counting_and_loses_to_kneser_ney(lesson):
    r = run(LESSON, "final_test", names=lesson | {"net": models.LanguageModel(35, n_blocks=0)})
    *_, gain, error = r.rows[-1]
    assert gain > 0.1 > 10 * error and (r.rows[1][1], r.rows[3][1]) == (1.28, 1.17)
    loss, gain, error = run(LESSON, "kneser_ney_code", names=vars(r)).rows[-1]
    assert loss == 1.13 and gain > 4 * error


def test_the_worked_example_of_attention(lesson):
    r = run(LESSON, "example_code masked", names=lesson)
    assert r.A[2] == pytest.approx([0.786, 0.023, 0.191], abs=5e-4)
    assert r.A[2] @ r.V == pytest.approx([8.8, 6.2], abs=0.05)
    assert r.rows[1] == [0.89, 0.11, 0]


def test_merges_halve_the_text_and_lose_nothing(lesson):
    r = run(LESSON, "byte_pairs", names=lesson)
    assert len(r.text) < 10_000 and r.text.translate(r.spelling) == r.train[:20_000]


@pytest.mark.slow
def test_vowels_gather_away_from_the_marks(lesson):
    for seed in range(1, 11):
        r = run(LESSON, "embed", seed, lesson)
        vowels, marks = (r.table.E.value[r.alphabet.encode(group)] for group in ("aeiou", ".,;!?"))
        assert pdist(vowels).mean() < cdist(vowels, marks).mean() / 2


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(1, 11))
def test_a_third_of_the_text_beats_the_bigram_and_no_mask_only_seems_to(lesson, seed):
    third = {name: lesson[name][:6250] for name in ("X", "y")}
    r = run(LESSON, "train_net", seed, lesson | third)
    assert r.with_mask.mean() < r.bigram_loss - 0.3
    assert r.with_mask[:, 0].mean() > r.bigram_loss - 0.05

    r = run(LESSON, "cheat", seed, vars(r) | lesson)
    assert max(r.cheat_losses[-1], r.no_mask.mean()) < 0.25
    assert r.no_mask[:, -1].mean() > r.bigram_loss - 0.05
