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


def test_the_stored_network_beats_counting(lesson):
    r = run(LESSON, "final_test", names=lesson | {"net": models.LanguageModel(35, n_blocks=0)})
    *_, gain, error = r.rows[-1]
    assert gain > 0.1 > 10 * error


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
    assert r.honest.mean() < r.bigram_loss - 0.3
    assert r.honest[:, 0].mean() > r.bigram_loss - 0.05

    r = run(LESSON, "cheat", seed, vars(r) | lesson)
    assert max(r.cheat_losses[-1], r.leaky.mean()) < 0.25
    assert r.leaky[:, -1].mean() > r.bigram_loss - 0.05
