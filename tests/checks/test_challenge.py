"""The manual's own example of a challenge, on scikit-learn's wine table."""

import itertools
from pathlib import Path
from types import SimpleNamespace

import nbformat
import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.datasets import load_wine
from sklearn.linear_model import LinearRegression

from mlcourse_lib.checks import cases
from mlcourse_lib.checks.challenge.metrics import METRICS
from mlcourse_lib.checks.challenge.predictions import read_predictions
from mlcourse_lib.checks.verdict import Mistake
from mlcourse_lib.grading.verification.challenges import challenge_faults, read_challenges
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
    load_wine(as_frame=True).frame.to_csv("my_table.csv", index=False)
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
