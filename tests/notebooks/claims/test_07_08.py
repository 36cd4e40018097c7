from types import SimpleNamespace

import numpy as np
import pytest

from mlcourse_lib import datasets, models
from mlcourse_lib.demos.lesson_code import lesson_functions
from tests.notebooks.rerun import reruns, run


def test_a_few_components_predict_best_and_all_ten_worst():
    for r in reruns("07_pca", "regression_code"):
        assert r.validation_r2.argmax() + 1 in (4, 5) and r.validation_r2.argmin() == 9
        assert r.validation_r2.max() == pytest.approx(1 / 3, abs=0.04)


@pytest.mark.parametrize("seed", range(11))
def test_new_patients_have_larger_scores_on_the_last_component(seed):
    X, rng, ratios = datasets.load_diabetes().X, np.random.default_rng(seed), []
    for _ in range(60):
        train, new = np.split(rng.permutation(X), [25])
        scaler = models.StandardScaler().fit(train)
        last = np.linalg.svd(scaler.transform(train)).Vh[-1]
        on_train, on_new = (np.mean((scaler.transform(rows) @ last) ** 2) for rows in (train, new))
        ratios.append(on_new / on_train)
    assert np.mean(ratios) > 3


def test_ica_separates_the_voices_and_laplace_noise_but_not_gaussian_noise():
    for r in reruns("07_pca", "ica_code ica_gaussian", setup="opening mix"):
        assert (abs(np.corrcoef(r.separated.T, r.voices.T)[:2, 2:]).max(axis=0) > 0.99).all()
        assert min(r.rows[0]) >= 99 and min(r.rows[1]) < 90


def test_no_blend_is_burstier_than_the_burstiest_voice_but_some_beat_the_other():
    voices = models.StandardScaler().fit_transform(run("07_pca", "opening mix").voices)
    angles = np.linspace(0, np.pi, 37)
    blends = models.StandardScaler().fit_transform(voices @ [np.cos(angles), np.sin(angles)])
    pure, blended = np.mean(voices**4, axis=0), np.mean(blends**4, axis=0)
    assert blended.max() < 1.01 * pure.max() and blended[[2, 16]].max() > pure.min()


def test_word_arrows_are_far_from_parallel_and_far_from_random():
    for r in reruns("07_pca", "arrows", setup="opening neighbours word_plot"):
        capitals, verbs, at_random = (row[0] for row in r.rows)
        assert 55 < verbs < capitals == 69 and at_random == pytest.approx(90, abs=1)


def test_the_niles_cut_survives_a_price_that_shuffles_do_not():
    draws = reruns("08_further", "change_points nile_cuts")
    _, real, alarms, tries = np.mean([r.rows[-3:] for r in draws], axis=0).T
    half, rule, fourfold = alarms / tries
    assert (real == 1).all() and half > 0.7 and rule < 0.1 and fourfold == 0


def test_the_table_of_cuts_worked_by_hand():
    change_points = run("08_further", "opening change_points").change_points
    y = np.array([1.0, 3, 8])
    assert change_points(y, 1) == [2]
    ways = [np.split(y, cuts) for cuts in ([], [1], [2], [1, 2])]
    costs = [sum(len(part) * part.var() for part in way) / 3 + len(way) for way in ways]
    assert costs == pytest.approx([9.67, 6.17, 2.67, 3], abs=0.005)


def test_the_right_factorisation_nears_the_noise_and_an_unpenalised_one_fails():
    for r in reruns("08_further", "factorise ratings choose_ratings"):
        means, unpenalised, _, _, test = (row[-1] for row in r.rows)
        assert r.chosen.startswith("k = 2") and test < 0.4 and unpenalised > means


def test_copied_columns_make_naive_bayes_surer_and_no_better():
    for r in reruns("08_further", "naive_bayes_code spam copies"):
        (_, right, sure), (_, right_after, sure_after) = r.rows
        assert abs(right - right_after) <= 1 and right + 5 < sure < sure_after


def test_the_interval_from_30_houses_misses_about_one_time_in_seven():
    draws = reruns("08_further", "posterior", seeds=400)
    assert 0.1 < np.mean([abs(r.rows[2][1] - 112) > r.rows[2][2] for r in draws]) < 0.19


def test_propagation_beats_the_nearest_label():
    for r in reruns("08_further", "propagate_digits", setup="opening propagate"):
        assert all(spread > nearest for nearest, spread in r.scores)


def test_a_timid_agent_usually_settles_for_the_near_prize():
    r, near = run("08_further", "opening move q_episode"), 0
    for seed in range(20):
        Q, rng = np.zeros((5, 8, 4)), np.random.default_rng(seed)
        for _ in range(200):
            r.q_episode(r.demos.MAZE, Q, 0.1, rng)
        near += r.q_episode(r.demos.MAZE, Q, 0, rng)[-1] == (1, 1)
    assert near >= 16


def test_the_components_of_the_four_rows_worked_by_hand():
    X = np.array([[8.0, 6], [6, 4], [4, 2], [2, 4]])
    centred, pca = X - X.mean(axis=0), models.PCA(1).fit(X)
    assert np.cov(X.T, bias=True).tolist() == [[5, 2], [2, 2]]
    assert np.var(centred @ [0.8, 0.6]) == pytest.approx(5.84)
    assert pytest.approx([6, 1]) == np.linalg.svd(centred).S ** 2 / 4
    assert pca.transform(X)[0] == pytest.approx(3.58, abs=0.005)
    rebuilt = pca.inverse_transform(pca.transform(X))
    assert rebuilt[0] == pytest.approx([8.2, 5.6])
    assert np.sum((X - rebuilt) ** 2, axis=1) == pytest.approx([0.2, 0.2, 1.8, 1.8])
    assert models.PCA(1).fit(X * [1, 10]).components_[0] == pytest.approx([0.1, 0.99], abs=0.006)


def test_the_examples_of_lesson_08_worked_by_hand():
    lesson = SimpleNamespace(**lesson_functions("08_further"))
    density = np.exp(lesson.log_density(np.array([1, 2, 4]), np.array([2]), 1))
    assert density == pytest.approx(0.232, abs=5e-4)
    assert lesson.outlier_scores([[1], [2], [4], [10]], 2).tolist() == [3, 2, 3, 8]

    baskets = [[item in basket for item in "BMEJ"] for basket in ("BM", "BME", "BE", "BM", "EJ")]
    frequent = lesson.apriori(np.array(baskets), 0.4)
    assert frequent == {(0,): 0.8, (1,): 0.6, (2,): 0.6, (0, 1): 0.6, (0, 2): 0.4}
    assert min(lesson.rules(frequent))[0] == pytest.approx(0.83, abs=0.005)
    assert lesson.ridge_rows(np.array([[2, 3, np.nan]]), np.array([[1], [2], [-2]]), 3) == 1

    emails = np.array([[1, 0]] * 3 + [[0, 0]] * 3 + [[1, 0]] + [[0, 1]] * 3)
    fit = lesson.naive_bayes(emails, np.array([1] * 4 + [0] * 6))
    spam = lesson.class_probabilities(np.array([[1, 0]]), *fit)[0, 1]
    assert spam == pytest.approx(0.75, abs=0.005)

    mean, S = lesson.posterior(np.array([[2]]), np.array([5]), sigma=1, tau=1)
    assert (mean.item(), S.item()) == pytest.approx((2, 0.2))
    chain = np.eye(4, k=1) + np.eye(4, k=-1)
    for steps, middle in [(1, [0.5, 0]), (2, [0.5, 0.25]), (50, [2 / 3, 1 / 3])]:
        assert lesson.propagate(chain, [0, 3], np.eye(2), steps)[1:3, 0] == pytest.approx(middle)


def test_the_tables_that_repeat_a_cells_output():
    penalties = run("08_further", "opening change_points nile_cuts").rows[-3:]
    assert [row[1:3] for row in penalties] == [[1, 52], [1, 5], [1, 0]]
    accuracies = run("08_further", "opening propagate propagate_digits").rows
    assert [(min(row), max(row)) for row in accuracies] == [(63, 70), (87, 94)]
