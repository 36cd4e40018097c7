import numpy as np
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

from mlcourse_lib.demos.practice import wins_by_unit
from mlcourse_lib.plots.diagrams.practice import CALIBRATION_ERRORS, POSITIVE, PROBABILITIES
from tests.notebooks.rerun import reruns, run

LESSON, SPLIT = "09_practice", "opening target split never prepare"


@pytest.mark.slow
def test_days_give_wider_intervals_than_flights_and_each_model_still_gains():
    for r in reruns(LESSON, "intervals", setup=f"{SPLIT} fit paired_bootstrap"):
        widths = [high - low for low, high in r.rows]
        assert widths[1] > widths[0] and widths[3] > widths[2]
        assert all(low > 0 for low, _ in r.rows)


def test_intervals_hold_on_random_halves_but_not_across_months_or_hours():
    for r in reruns(LESSON, "coverage residuals", setup=f"{SPLIT} minutes"):
        assert abs(r.rest.covered.mean() - 90) < 2.5
        assert r.groups["mean"]["morning"] > 92 and r.groups["mean"]["evening"] < 88
        july, september = (r.later.residual[r.month == month] for month in (7, 9))
        assert np.mean(july.abs() <= r.half_width(september)) < 0.82


def test_the_report_quotes_the_final_test():
    r = run(LESSON, f"{SPLIT} fit without_weather paired_bootstrap final")
    numbers = np.concatenate(r.rows)
    assert numbers[:5] == pytest.approx([0.6, 0.65, 0.74, 0.09, 0.17], abs=0.011)
    assert numbers[5:] == pytest.approx([14, 26, 44, 11, 8], abs=1.5)

    validation = run(LESSON, "without_weather", names=vars(r))
    assert np.ravel(validation.rows) == pytest.approx([0.8, 0.69], abs=0.011)


@pytest.mark.slow
def test_a_long_run_of_errors_also_occurs_in_training_and_heat_does_not_explain_it():
    r = run(LESSON, f"{SPLIT} fit weekly")
    too_high = r.weekly.predicted > r.weekly.trouble
    assert too_high.iloc[-7:].all() and too_high["2013-05-05":"2013-06-16"].sum() == 7
    assert too_high.iloc[17:24].all()  # the weeks that the figure shades
    months = r.seen.groupby(r.seen.date.dt.month)[["predicted", "trouble", "temp"]].mean()
    assert months.temp.idxmax() == 7 and months.temp[9] < months.temp[6]
    quoted = months.loc[[7, 9], ["predicted", "trouble"]].to_numpy().ravel()
    assert quoted == pytest.approx([0.15, 0.18, 0.12, 0.06], abs=0.006)


def test_the_six_flights_have_the_scores_that_are_worked_by_hand():
    assert roc_auc_score(POSITIVE, PROBABILITIES) == 7 / 8
    assert average_precision_score(POSITIVE, PROBABILITIES) == pytest.approx(5 / 6)


@pytest.mark.slow
def test_the_eighth_of_nine_errors_covers_eight_new_errors_in_ten():
    half_width = run(LESSON, f"{SPLIT} minutes").half_width
    assert half_width(np.array(CALIBRATION_ERRORS), 0.8) == 31
    errors = np.random.default_rng(0).exponential(size=(5000, 10))
    covered = [row[9] <= half_width(row[:9], 0.8) for row in errors]
    assert np.mean(covered) == pytest.approx(0.8, abs=0.02)


def test_the_demos_shortcut_gives_the_auc_of_a_resample():
    rng = np.random.default_rng(0)
    y, p, unit = rng.random(200) < 0.3, rng.integers(9, size=200), rng.integers(6, size=200)
    times = np.array([2, 0, 1, 3, 0, 1])
    pairs = times[unit[y]].sum() * times[unit[~y]].sum()
    expected = roc_auc_score(y, p, sample_weight=times[unit])
    assert times @ wins_by_unit(y, p, unit) @ times / pairs == pytest.approx(expected)
