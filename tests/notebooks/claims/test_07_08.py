import numpy as np
import pytest

from mlcourse_lib import models
from tests.notebooks.rerun import reruns, run


def test_a_few_components_predict_best_and_all_ten_worst():
    for r in reruns("07_pca", "regression_code"):
        assert r.validation_r2.argmax() + 1 in (4, 5) and r.validation_r2.argmin() == 9
        assert r.validation_r2.max() == pytest.approx(1 / 3, abs=0.04)


def test_ica_separates_the_voices_and_spiky_hiss_but_not_gaussian_hiss():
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
    assert change_points(np.array([0.0, 0, 6]), 1) == [2]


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
