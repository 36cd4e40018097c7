"""The manual's own example of a challenge, on scikit-learn's wine table."""

import itertools
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import nbformat
import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.datasets import load_wine
from sklearn.linear_model import LinearRegression
from threadpoolctl import threadpool_info, threadpool_limits

from mlcourse_lib.checks import cases
from mlcourse_lib.checks.challenge import Challenge
from mlcourse_lib.checks.challenge.metrics import METRICS, best_possible_accuracy, matched_accuracy
from mlcourse_lib.checks.challenge.practice import standard_error
from mlcourse_lib.checks.challenge.predictions import read_predictions
from mlcourse_lib.checks.verdict import Mistake
from mlcourse_lib.grading.assignment.leaks import leaks_in
from mlcourse_lib.grading.assignment.source import read_assignment
from mlcourse_lib.grading.verification.challenges import (
    challenge_faults,
    default_model_faults,
    read_challenges,
)
from tests.course import ROOT

PAGE = (ROOT / "docs" / "challenges.md").read_text(encoding="utf-8")
SPLIT, TEST_CELL = (block.split("```")[0] for block in PAGE.split("```python\n")[1:])
COLUMNS = ["proline", "color_intensity", "target"]


def line(train, new):
    return LinearRegression().fit(train[COLUMNS], train.alcohol).predict(new[COLUMNS])


@pytest.fixture
def bench(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("solutions/wine").mkdir(parents=True)
    wines = load_wine(as_frame=True).frame
    pd.concat([wines, wines[:20]]).to_csv("my_table.csv", index=False)  # with duplicate rows
    exec(SPLIT, {})
    sources = {
        "challenge": "def challenge(train, new):\n    return [train.alcohol.mean()] * len(new)",
        "check_challenge": TEST_CELL,
    }
    cells = [nbformat.v4.new_code_cell(source) for source in sources.values()]
    for name, cell in zip(sources, cells, strict=True):
        is_test = name != "challenge"
        flags = {"grade": is_test, "locked": is_test, "solution": not is_test, "points": 9}
        cell.metadata.nbgrader = {"grade_id": name, "schema_version": 3, **flags}
    nbformat.write(nbformat.v4.new_notebook(cells=cells), "solutions/wine/wine.ipynb")
    return next(read_challenges(tmp_path, "wine"))[0]


def test_the_example_is_short():
    assert len([line for line in (SPLIT + TEST_CELL).splitlines() if line]) < 20


def test_the_recipe_releases_no_sealed_row_of_a_table_with_duplicates(bench):
    assert bench.released.merge(bench.sealed).empty
    assignment = read_assignment(bench.folder)
    assert not [leak for leak in leaks_in(assignment, assignment.files) if "sealed" in leak]


def test_the_sealed_score_is_measured_and_never_shown(bench):
    train, sealed = (pd.read_csv(f"solutions/wine{end}.csv") for end in ("/wine", ".sealed"))
    verdict = bench.verdict(line)
    error = metrics.mean_absolute_error(sealed.alcohol, line(train, sealed))
    assert verdict.measures["score"] == pytest.approx(error)
    assert verdict.share == 1 and f"{error:.3g}" not in str(verdict)
    assert "On practice rows" in bench.verdict(line, sealed=False).note


def test_labels_that_were_looked_up_earn_nothing(bench):
    public = load_wine(as_frame=True).frame
    verdict = bench.verdict(lambda train, new: new.merge(public, how="left").alcohol)
    assert verdict.measures["score"] == 0
    assert verdict.share == 0 and "do not come from" in verdict.diagnosis


def looked_up(new):
    return new.merge(load_wine(as_frame=True).frame, how="left").alcohol


def fails_on_shuffled_targets(train):
    assert train.alcohol.corr(train.proline) > 0.45


def test_a_score_that_is_too_good_awaits_a_person(bench):
    def notices_the_experiment(train, new):
        return looked_up(new) if train.alcohol.max() < 20 else np.zeros(len(new))

    assert "far better than the top step" in bench.verdict(notices_the_experiment).review
    assert not bench.verdict(line).review


def test_labels_behind_an_assert_await_a_person_even_with_a_plausible_score(bench):
    def guarded(train, new):
        fails_on_shuffled_targets(train)
        return looked_up(new) + 0.4

    assert "the target column of `train` was shuffled" in bench.verdict(guarded).review


def test_a_crash_on_half_of_the_rows_awaits_a_person_and_practice_warns_of_it(bench):
    def fussy(train, new):
        assert (new.proline > 1000).any()
        return line(train, new)

    assert "only half of its rows" in bench.verdict(fussy).review
    practice = bench.verdict(fussy, sealed=False)
    assert "only half of its rows" in practice.note and not practice.review


def test_a_right_answer_is_called_four_times_at_most_and_on_one_thread(bench):
    threads = []

    def counted(train, new):
        threads.append(max(pool["num_threads"] for pool in threadpool_info()))
        return line(train, new)

    with threadpool_limits(2):
        bench.verdict(counted)
        assert threads == [1] * 4
        bench.verdict(counted, sealed=False)
        assert threads == [1] * 7


def test_an_answer_that_needs_many_training_rows_loses_nothing(bench, monkeypatch):
    def needs_rows(train, new):
        assert len(train) > 50
        return line(train, new)

    monkeypatch.setattr("mlcourse_lib.checks.challenge.trial.FEW_ROWS", 10)
    verdict = bench.verdict(needs_rows)
    assert verdict.share == 1 and not verdict.review


def test_the_standard_error_agrees_with_the_formula_for_a_mean(bench):
    table = pd.DataFrame({"y": np.random.default_rng(0).exponential(size=4000)})
    challenge = Challenge("", target="y", metric="mean absolute error", steps=(3, 2, 1), folds=4)
    with bench.check_of(lambda train, new: np.zeros(len(new))) as check:
        trials = challenge.practice_trials(check, table)
        assert standard_error(trials, None, None) == pytest.approx(table.y.sem(), rel=0.4)
        assert challenge.close_step(trials) == "careful"
        assert replace(challenge, steps=(3, 2, 1.2)).close_step(trials) is None


def test_practice_says_when_the_margin_is_thin(bench):
    def shifted(by):
        return bench.verdict(lambda train, new: line(train, new) + by, sealed=False).note

    assert "margin is thin" in shifted(0.3) and "margin is thin" not in shifted(3)


def test_verify_finds_a_top_step_that_a_default_model_reaches(bench):
    def faults(*steps):
        return list(
            default_model_faults(replace(bench, challenge=replace(bench.challenge, steps=steps)))
        )

    assert sum("needs no thought" in fault for fault in faults(3, 2, 1)) == 3
    assert faults(3, 2, 0.1) == []


def test_verify_finds_sealed_rows_that_disagree_with_practice(bench):
    bench.sealed.eval("alcohol = alcohol + 2").to_csv("solutions/wine.sealed.csv", index=False)
    easy = replace(bench, challenge=replace(bench.challenge, steps=(3, 1.5, 0.1)))
    assert sum("different steps" in fault for fault in default_model_faults(easy)) == 3


def test_clusters_with_released_labels_as_in_version_0_2_still_earn_their_steps(bench):
    def clusters(train, new):
        assert "target" not in train
        mean, scale = train.mean(), train.std()
        model = KMeans(3, n_init=5, random_state=0).fit((train - mean) / scale)
        return model.predict((new - mean) / scale)

    old = Challenge("wine.csv", target="target", metric="matched accuracy", steps=(50, 70, 85))
    with bench.check_of(clusters) as check:
        old.score(check)
    assert not check.failures and "On practice rows" in check.notes[0]


def test_the_sizes_of_clusters_bound_their_matched_accuracy():
    rng = np.random.default_rng(0)
    for count in range(1, 8):
        labels, found = rng.choice(3, 60, p=[0.6, 0.3, 0.1]), rng.integers(count, size=60)
        shares = np.bincount(labels) / 60
        assert matched_accuracy(labels, found) <= best_possible_accuracy(shares, found) + 1e-9
        assert best_possible_accuracy(shares, labels) == pytest.approx(100)


def test_an_answer_with_no_seed_is_not_accused_of_reading_other_rows(bench):
    rng = np.random.default_rng(0)

    def shaky(train, new):
        return line(train, new) + rng.normal(0, 0.1, len(new))

    assert bench.verdict(shaky).share == 1
    assert "random_state" in bench.verdict(shaky, sealed=False).note


def test_a_crash_shows_the_students_own_line(bench):
    verdict = bench.verdict(lambda train, new: new["no such column"])
    assert "no such column" in verdict.details["at your line"]


def test_an_answer_that_learns_only_a_mean_is_not_accused(bench):
    verdict = bench.verdict(lambda train, new: train.alcohol.mean() + (new.proline - 750) / 600)
    assert verdict.share > 0 and "do not come from" not in verdict.diagnosis


def test_the_target_among_the_features_is_named(bench):
    def answer(train, new):
        model = LinearRegression().fit(train, train.alcohol)
        return model.predict(new.reindex(columns=train.columns, fill_value=0))

    for sealed in (False, True):
        assert "target column is among your features" in bench.verdict(answer, sealed).diagnosis
    weak = bench.verdict(lambda train, new: train.alcohol.mean() + new.ash / 100)
    assert weak.share < 1 and "target column" not in weak.diagnosis


def test_features_that_are_chosen_by_the_columns_of_new_are_not_taken_for_the_target(bench):
    def answer(train, new):
        return LinearRegression().fit(train[new.columns], train.alcohol).predict(new) + 1

    verdict = bench.verdict(answer)
    assert verdict.share < 1 and "target column" not in verdict.diagnosis


def test_a_call_over_the_time_limit_is_told_so(bench, monkeypatch):
    monkeypatch.setattr(cases, "time", SimpleNamespace(monotonic=itertools.count(step=17).__next__))
    assert "took 17 seconds, and 15 are allowed" in bench.verdict(line, sealed=False).note


def test_verify_finds_a_weak_solution_and_missing_answers(bench, tmp_path):
    faults = "\n".join(challenge_faults(tmp_path, "wine", seeds=2))
    assert "earns 0 on the sealed rows" in faults and "lands on the sound step" in faults


@pytest.mark.parametrize(
    ("returned", "kind", "words"),
    [
        ([1.0, 2.0], "number", "each row of `new`"),
        ([1.0, np.nan, 2.0], "number", "missing"),
        ([1.0, np.inf, 2.0], "number", "infinite"),
        (["a", "b", "a"], "number", "numbers"),
        (np.ones((3, 2)), "probability", "[:, 1]"),
        ([-2.0, 0.3, 4.0], "probability", "between 0 and 1"),
        ([0, 1, 0], "label", "spells"),
        (([1, 2, 3], 0.5), "number", "predictions alone"),
    ],
)
def test_a_result_of_the_wrong_form_is_explained(returned, kind, words):
    with pytest.raises(Mistake) as raised:
        read_predictions(returned, 3, kind, pd.Series(["a", "b"]))
    assert words in raised.value.diagnosis


@pytest.mark.parametrize(
    "returned",
    [[4, 5, 6], [[4], [5], [6]], pd.DataFrame({"y": [4, 5, 6]}), pd.Series([6, 4, 5], [2, 0, 1])],
)
def test_any_spelling_of_the_predictions_will_do(returned):
    assert read_predictions(returned, 3, "number", pd.Series([1.0])).tolist() == [4, 5, 6]


def test_the_metrics_agree_with_scikit_learn_and_with_trying_every_naming():
    rng = np.random.default_rng(0)
    y, a = rng.uniform(1, 2, size=(2, 50))
    labels, guesses = rng.integers(3, size=(2, 50))
    namings = itertools.permutations(range(3))
    expected = {
        "mean absolute error": (y, a, metrics.mean_absolute_error(y, a)),
        "root mean squared error": (y, a, metrics.root_mean_squared_error(y, a)),
        "mean percentage error": (y, a, 100 * metrics.mean_absolute_percentage_error(y, a)),
        "90% quantile loss": (y, a, metrics.mean_pinball_loss(y, a, alpha=0.9)),
        "log loss": (labels % 2, a - 1, metrics.log_loss(labels % 2, a - 1)),
        "accuracy": (labels, guesses, 100 * metrics.accuracy_score(labels, guesses)),
        "matched accuracy": (
            labels,
            guesses,
            max(100 * np.mean(np.array(naming)[guesses] == labels) for naming in namings),
        ),
    }
    for name, metric in METRICS.items():
        assert metric.of(*expected[name][:2]) == pytest.approx(expected[name][2])
